"""Plays every pairing on the same decks, and rates the bots.

Ratings are in points a deal: the least-squares fit of `margin of A against B = A's rating - B's`. They
are linear in the margins, so each deck gives its own ratings, and their spread gives the intervals.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from golf_agents.arena.contestants import line_up
from golf_agents.arena.digests import digests_of
from golf_agents.arena.intervals import Mean
from golf_agents.arena.seatings import Progress, decks_for, match_sets_for
from golf_agents.bot import Bot
from golf_agents.loading import BotLike
from golf_agents.runs import CurvePoint
from golf_agents.stopping import giving
from golf_agents.tournament.entrants import Entrant, curves_of, entrants_of
from golf_agents.tournament.pairings import Pairing, Played, play_pairings
from golf_env import GolfError, Rules, RulesLike
from golf_env.tables import checked_seed

DEALS = 4000
MAX_RESULTS = 100_000_000
"""Of pairings times decks, because a margin for each may be in memory at once."""

Cells = list[list[float]]


@dataclass(frozen=True)
class Rating:
    name: str
    rating: float
    """Its margin over an average bot of this tournament."""
    rating_ci95: float
    behind: float
    """The leader's rating less its own."""
    behind_ci95: float
    run: str | None
    steps: int | None
    match_win_rate: float | None = None
    """Of real matches: the mean of its row in their cross table."""
    match_win_rate_ci95: float | None = None


@dataclass(frozen=True)
class Standings:
    rules: Rules
    seed: int
    deals: int
    """In each pairing; on average, if their matches differ in length."""
    ratings: list[Rating]
    """The best first. The cross table has the same order."""
    margins: Cells
    """The row's bot in one seat, against copies of the column's."""
    margins_ci95: Cells
    curves: dict[str, list[CurvePoint]]
    """By run."""
    matches: int
    """Real ones in each pairing. Without any, the two tables of them are empty."""
    match_win_rate: Cells
    match_win_rate_ci95: Cells
    sha256: dict[str, str]
    """Of each trained bot, by its name."""
    partial: bool = False
    """Whether play was stopped early. Bots that had not yet met all those before them are then left out."""

    @property
    def real_matches(self) -> bool:
        return self.matches > 0


def play_tournament(
    bots: Sequence[BotLike],
    rules: RulesLike | None = None,
    *,
    players: int | None = None,
    deals: int | None = None,
    matches: int | None = None,
    seed: int = 0,
    checkpoints: bool = False,
    workers: int | None = None,
    address: str | None = None,
    timeout: float | None = None,
    playouts: int | None = None,
    progress: Progress | None = None,
) -> Standings:
    """Each bot against each, for `deals` deals or `matches` real matches, as `golf tournament` does.

    A `KeyboardInterrupt` has the standings so far, or None, as its attribute `partial`.
    """
    checked_seed(seed)
    if workers is not None and workers < 1:
        raise GolfError(f"workers: {workers} is not a whole number from 1 up")
    entrants = entrants_of(bots, checkpoints)
    given = [entrant.bot for entrant in entrants]
    with line_up(given, rules, players=players, timeout=timeout, playouts=playouts) as (game, loaded):
        entrants = [entrant._replace(bot=bot) for entrant, bot in zip(entrants, loaded, strict=True)]
        real, size = matches is not None, len(loaded)
        if matches is None:
            sets = decks_for(DEALS if deals is None else deals, game)
        else:
            sets = match_sets_for(matches, game, deals)
        pairs = sorted((combinations if game.players == 2 else permutations)(range(size), 2), key=max)
        if len(pairs) * sets > MAX_RESULTS:
            name, most = "matches" if real else "deals", MAX_RESULTS // len(pairs) * game.players
            raise GolfError(f"{name}: {size} bots can play at most {most:,} in each pairing")
        pairings = [Pairing(loaded[row], loaded[column], game, sets, seed, real) for row, column in pairs]
        parts: dict[tuple[int, int], list[Played]] = {pair: [] for pair in pairs}

        def so_far() -> Standings | None:
            """Of the first bots, who have all met each other."""
            met = next((max(pair) for pair in pairs if not parts[pair]), size)
            among = {pair: parts[pair] for pair in pairs if max(pair) < met}
            return _standings(entrants[:met], among, game, seed, partial=True) if among else None

        with giving(so_far):
            done = 0
            for place, played in play_pairings(pairings, workers, address):
                parts[pairs[place]].append(played)
                done += len(played.deals)
                if progress is not None:
                    progress(done, len(pairs) * sets)
    return _standings(entrants, parts, game, seed)


def _standings(
    entrants: list[Entrant],
    parts: dict[tuple[int, int], list[Played]],
    rules: Rules,
    seed: int,
    *,
    partial: bool = False,
) -> Standings:
    """From the decks that all the pairings have played."""
    sets = min(sum(len(part.deals) for part in own) for own in parts.values())
    tally = _Tally(len(entrants), sets, any(own[0].matches_won.size for own in parts.values()))
    for (row, column), own in parts.items():
        tally.add(row, column, played := Played.joined(own, sets))
        if rules.players == 2:
            tally.add(column, row, played.reversed())
    return tally.standings(entrants, rules, seed, partial)


class _Tally:
    def __init__(self, size: int, sets: int, real_matches: bool) -> None:
        self._size, self._deals, self._real = size, 0, real_matches
        self._margins: dict[tuple[int, int], Mean] = {}
        self._wins: dict[tuple[int, int], Mean] = {}
        self._ratings, self._won = np.zeros((size, sets)), np.zeros((size, sets if real_matches else 0))

    def add(self, bot: int, opponent: int, played: Played) -> None:
        margins = played.margins
        self._margins[bot, opponent] = Mean().add(margins)
        self._wins[bot, opponent] = Mean().add(played.matches_won)
        self._ratings[bot] += margins / (2 * self._size)
        self._ratings[opponent] -= margins / (2 * self._size)
        self._won[bot] += played.matches_won / (self._size - 1)
        self._deals += int(played.deals.sum())

    def standings(self, entrants: list[Entrant], rules: Rules, seed: int, partial: bool) -> Standings:
        order = np.argsort(-self._ratings.mean(axis=1), kind="stable").tolist()

        def cells(means: dict[tuple[int, int], Mean], figure: str, level: float = 0.0) -> Cells:
            return [[level if a == b else getattr(means[a, b], figure) for b in order] for a in order]

        return Standings(
            rules=rules,
            seed=seed,
            deals=round(self._deals / len(self._margins)),
            ratings=[self._rating(entrants[row], row, order[0]) for row in order],
            margins=cells(self._margins, "value"),
            margins_ci95=cells(self._margins, "ci95"),
            curves=curves_of(entrants),
            matches=self._won.shape[1] * rules.players,
            match_win_rate=cells(self._wins, "value", 1 / rules.players) if self._real else [],
            match_win_rate_ci95=cells(self._wins, "rate_ci95") if self._real else [],
            sha256=digests_of({each.name: each.bot for each in entrants if isinstance(each.bot, Bot)}),
            partial=partial,
        )

    def _rating(self, entrant: Entrant, row: int, leader: int) -> Rating:
        own, won = self._ratings[row], Mean().add(self._won[row])
        rating, behind = Mean().add(own), Mean().add(self._ratings[leader] - own)
        figures = (rating.value, rating.ci95, behind.value, behind.ci95)
        share = (won.value, won.rate_ci95) if self._real else (None, None)
        return Rating(entrant.name, *figures, entrant.run, entrant.steps, *share)
