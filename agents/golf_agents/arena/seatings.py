"""Plays decks or matches out, with one bot in each seat in turn and copies of another in the rest."""

import warnings
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from golf_agents.arena.endings import Trend
from golf_agents.arena.outcomes import Outcomes, wins
from golf_agents.arena.recording import Recorder, deck_id
from golf_agents.bot import Bot
from golf_agents.search import SearchBot
from golf_env import GolfError, Record, Rules, State
from golf_env.arrays import Ints
from golf_env.match import Matches
from golf_env.tables import Tables, checked_seed

MAX_DEALS_PLAYED, MAX_MATCHES_PLAYED = 1_000_000_000, 1_000_000
TABLES_AT_ONCE = 4096
SLOW_TABLES_AT_ONCE = 32
"""For bots that gain nothing from a batch, so that their progress shows."""

Progress = Callable[[int, int], None]
"""Is told how much has been played so far, and how much there will probably be."""


class Seatings:
    """An endless row of decks, which depends on `seed` alone. Each bot gets a random stream of its own."""

    def __init__(
        self, bot: Bot, opponent: Bot, rules: Rules, seed: int, recorder: Recorder | None = None
    ) -> None:
        self._bots, self._rules, self._recorder = (bot, opponent), rules, recorder
        self._cards = np.random.default_rng(checked_seed(seed))
        for player, stream in zip(self._bots, np.random.SeedSequence(seed).spawn(2), strict=True):
            player.seed(stream)

    def play(self, most: int, episode: str = "deal") -> Outcomes:
        """Plays the next decks or matches in all seatings: a good batch of them, and at most `most`.

        No deal is settled, so a time limit, which would make the result depend on the machine, ends no match.
        """
        sets, players = min(most, sets_at_once(self._bots, self._rules)), self._rules.players
        tables = Matches(
            self._rules,
            sets * players,
            0,
            episode=episode,
            record=self._recorder is not None or any(bot.needs_views for bot in self._bots),
            history_length=max(bot.history_length for bot in self._bots),
        )
        tables.set_streams(np.repeat(self._cards.integers(0, 2**64, sets, np.uint64), players))
        sums, trend = self._play_deal(tables, tables.rows, new_match=True), Trend(tables)
        trend.add(sums)
        while len(rows := np.flatnonzero(~tables.match["over"])):
            trend.add(deal := self._play_deal(tables, rows, new_match=False))
            sums = Outcomes(*map(np.add, sums, deal))
        return sums

    def batches(self, sets: int, episode: str) -> Iterator[Outcomes]:
        """A batch counts only when all of it is over, since what ends soonest is not typical."""
        while sets > 0:
            yield (outcomes := self.play(sets, episode))
            sets -= len(outcomes.deals)

    def _play_deal(self, tables: Tables, rows: Ints, *, new_match: bool) -> Outcomes:
        """One deal at those tables. The others count nothing."""
        players, streams = self._rules.players, tables.state["seed"][rows].tolist()
        tables.deal(rows, new_match=new_match)
        seating = (np.arange(players) != (tables.rows % players)[:, None]).astype(np.int64)
        play_out(tables, self._bots, seating)
        if self._recorder is not None:
            for row, stream in zip(rows.tolist(), streams, strict=True):
                names = [self._bots[position].name for position in seating[row]]
                self._recorder.add(Record.of(State(tables, row), names, deck_id(stream)))
        return _outcomes(tables, rows)


def sets_at_once(bots: Sequence[Bot], rules: Rules) -> int:
    slow = any(bot.needs_views or isinstance(bot, SearchBot) for bot in bots)
    return (SLOW_TABLES_AT_ONCE if slow else TABLES_AT_ONCE) // rules.players


def play_out(tables: Tables, bots: Sequence[Bot], seating: Ints) -> None:
    """Plays the deal at every table to its end. `seating[table, seat]` is a position in `bots`."""
    while len(rows := np.flatnonzero(~tables.public["over"])):
        movers = seating[rows, tables.movers(rows)]
        for position, bot in enumerate(bots):
            if len(own := rows[movers == position]):
                tables.play(own, bot.choose(tables.decisions(own)))


def decks_for(deals: int, rules: Rules) -> int:
    """The decks that give at least that many deals."""
    return _sets_for("deals", deals, MAX_DEALS_PLAYED, rules)


def match_sets_for(matches: int, rules: Rules, deals: int | None = None) -> int:
    """The sets of seatings that give at least that many matches. They take the place of `deals`."""
    if rules.deals is None and rules.points_limit is None:
        raise GolfError(
            "matches: only a clock ends a match of these rules; give them deals or a points_limit"
        )
    if deals is not None:
        warnings.warn("deals is unused: all figures are of the matches' own deals", stacklevel=3)
    return _sets_for("matches", matches, MAX_MATCHES_PLAYED, rules)


def _sets_for(name: str, count: int, limit: int, rules: Rules) -> int:
    if not isinstance(count, int | np.integer) or not 1 <= count <= limit:
        raise GolfError(f"{name}: {count!r} is not a whole number from 1 to {limit:,}")
    return -(-int(count) // rules.players)


def _outcomes(tables: Tables, rows: Ints) -> Outcomes:
    players, public = tables.rules.players, tables.public
    seats, played = tables.rows % players, np.isin(tables.rows, rows).astype(np.int64)
    scores, resets = (
        (tables.state[name][:, :players] * played[:, None]).reshape(-1, players, players)
        for name in ("scores", "reset_by")
    )
    sums = public["hands"]["known_sum"][:, :players]
    sums = sums * (sums != (tables.rules.zero_at or 0))
    lowest = sums == sums.min(axis=1, keepdims=True)
    is_right = lowest[tables.rows, seats] & (
        (lowest.sum(axis=1) == 1) | (tables.rules.closer_ties == "right")
    )
    closed, waited = public["closer"] == seats, (seats - public["starter"]) % players
    by_table = {
        "deals": 1,
        "deals_won": wins(scores).ravel(),
        "turns": (tables.state["turns"] - waited + players - 1) // players,
        "knocks": closed,
        "right_knocks": closed & is_right,
        "at_limit": tables.state["hit_limit"],
    }
    return Outcomes(
        scores,
        resets=resets,
        **{name: (played * value).reshape(-1, players) for name, value in by_table.items()},
    )
