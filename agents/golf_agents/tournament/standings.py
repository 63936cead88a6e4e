"""Plays every pairing on the same decks, and rates the bots.

Ratings are in points a deal: the least-squares fit of `margin of A against B = A's rating - B's`. They
are linear in the margins, so each deck gives its own ratings, and their spread gives the intervals.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golf_agents.arena.contestants import line_up
from golf_agents.arena.intervals import Mean
from golf_agents.arena.seatings import Seatings, decks_for
from golf_agents.bot import Bot
from golf_agents.loading import BotLike
from golf_agents.runs import CurvePoint
from golf_agents.tournament.entrants import Entrant, curves_of, entrants_of
from golf_env import GolfError, Rules, RulesLike
from golf_env.tables import checked_seed

DEALS = 4000
MAX_RESULTS = 100_000_000
"""Of pairings times decks, because a margin for each may be in memory at once."""

Margins = NDArray[np.float64]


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


@dataclass(frozen=True)
class Standings:
    rules: Rules
    seed: int
    deals: int
    """In each pairing."""
    ratings: list[Rating]
    """The best first. The cross table has the same order."""
    margins: list[list[float]]
    """The row's bot in one seat, against copies of the column's."""
    margins_ci95: list[list[float]]
    curves: dict[str, list[CurvePoint]]
    """By run."""


class Pairing(NamedTuple):
    """All that a worker needs, so that it may be on a machine without the bots' files."""

    bot: Bot
    opponent: Bot
    rules: Rules
    decks: int
    seed: int


def play_tournament(
    bots: Sequence[BotLike],
    rules: RulesLike | None = None,
    *,
    players: int | None = None,
    deals: int = DEALS,
    seed: int = 0,
    checkpoints: bool = False,
    workers: int | None = None,
    address: str | None = None,
    timeout: float | None = None,
    playouts: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Standings:
    """Each bot against each, for `deals` deals. The options are those of `golf tournament`."""
    checked_seed(seed)
    if workers is not None and workers < 1:
        raise GolfError(f"workers: {workers} is not a whole number from 1 up")
    entrants = entrants_of(bots, checkpoints)
    given = [entrant.bot for entrant in entrants]
    with line_up(given, rules, players=players, timeout=timeout, playouts=playouts) as (game, loaded):
        decks, size = decks_for(deals, game), len(loaded)
        pairs = list((combinations if game.players == 2 else permutations)(range(size), 2))
        if len(pairs) * decks > MAX_RESULTS:
            most = MAX_RESULTS // len(pairs) * game.players
            raise GolfError(f"deals: {size} bots can play at most {most:,} in each pairing")
        pairings = [Pairing(loaded[row], loaded[column], game, decks, seed) for row, column in pairs]

        cross = [[Mean() for _ in range(size)] for _ in range(size)]
        by_deck = np.zeros((size, decks))
        results = zip(pairs, _play_all(pairings, workers, address), strict=True)
        for done, ((row, column), margins) in enumerate(results, 1):
            cells = [(row, column, margins), (column, row, -margins)]  # Between two, one implies the other.
            for bot, opponent, lead in cells if game.players == 2 else cells[:1]:
                cross[bot][opponent].add(lead)
                by_deck[bot] += lead / (2 * size)
                by_deck[opponent] -= lead / (2 * size)
            if progress is not None:
                progress(done, len(pairs))

    order = np.argsort(-by_deck.mean(axis=1), kind="stable").tolist()
    return Standings(
        rules=game,
        seed=seed,
        deals=decks * game.players,
        ratings=[_rating(entrants[row], by_deck[row], by_deck[order[0]]) for row in order],
        margins=[[cross[row][column].value for column in order] for row in order],
        margins_ci95=[
            [0.0 if row == column else cross[row][column].ci95 for column in order] for row in order
        ],
        curves=curves_of(entrants),
    )


def play_pairing(pairing: Pairing) -> Margins:
    """The margin on each deck."""
    seatings = Seatings(pairing.bot, pairing.opponent, pairing.rules, pairing.seed)
    margins, played = np.empty(pairing.decks), 0
    while played < pairing.decks:
        new = seatings.play(pairing.decks - played).margins
        margins[played : played + len(new)] = new
        played += len(new)
    return margins


def _play_all(pairings: list[Pairing], workers: int | None, address: str | None) -> Iterable[Margins]:
    if address is None and (workers or 1) == 1:
        return map(play_pairing, pairings)
    map_on_ray = entry_points(group="golf_agents.maps")["ray"].load()
    return list(map_on_ray(play_pairing, pairings, workers, address))


def _rating(entrant: Entrant, own: Margins, leaders: Margins) -> Rating:
    rating, behind = Mean().add(own), Mean().add(leaders - own)
    return Rating(
        entrant.name, rating.value, rating.ci95, behind.value, behind.ci95, entrant.run, entrant.steps
    )
