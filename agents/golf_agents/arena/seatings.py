"""Plays decks out, with one bot in each seat in turn and copies of another in the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golf_agents.arena.recording import Keep, deck_id
from golf_agents.bot import Bot
from golf_agents.search import SearchBot
from golf_env import GolfError, Record, Rules, State
from golf_env.arrays import Flags, Ints
from golf_env.match import Matches
from golf_env.tables import Tables, checked_seed

MAX_DEALS_PLAYED = 1_000_000_000
TABLES_AT_ONCE = 4096
SLOW_TABLES_AT_ONCE = 32
"""For bots that gain nothing from a batch, so that their progress shows."""


class Outcomes(NamedTuple):
    """How deals ended, by deck and by the bot's seat. Each was the first of a match."""

    scores: Ints
    """With a last axis for the seats."""
    turns: Ints
    """The bot's own."""
    closed: Flags
    """The bot was the closer."""
    lowest: Flags
    """Nobody had a lower sum than the bot; under `closer_ties: wrong`, nor an equal one."""
    hit_limit: Flags

    @property
    def points(self) -> Ints:
        return self.scores.diagonal(axis1=1, axis2=2)

    @property
    def margins(self) -> NDArray[np.float64]:
        """By deck, the mean over its seatings. It is summed in whole numbers, so that level is exactly 0."""
        players = self.scores.shape[1]
        lead = self.scores.sum(axis=(1, 2)) - players * self.points.sum(axis=1)
        return np.asarray(lead / (players * (players - 1)), np.float64)


class Seatings:
    """An endless row of decks, which depends on `seed` alone. Each bot gets a random stream of its own."""

    def __init__(self, bot: Bot, opponent: Bot, rules: Rules, seed: int, keep: Keep | None = None) -> None:
        self._bots, self._rules, self._keep = (bot, opponent), rules, keep
        self._cards = np.random.default_rng(checked_seed(seed))
        for player, stream in zip(self._bots, np.random.SeedSequence(seed).spawn(2), strict=True):
            player.seed(stream)
        slow = any(player.needs_views or isinstance(player, SearchBot) for player in self._bots)
        self._at_once = (SLOW_TABLES_AT_ONCE if slow else TABLES_AT_ONCE) // rules.players

    def play(self, most: int) -> Outcomes:
        """Plays the next decks in all their seatings: as many as make a good batch, and at most `most`."""
        decks, players = min(most, self._at_once), self._rules.players
        tables = Matches(
            self._rules,
            decks * players,
            0,
            episode="deal",
            record=self._keep is not None or any(bot.needs_views for bot in self._bots),
            history_length=max(bot.history_length for bot in self._bots),
        )
        streams = np.repeat(self._cards.integers(0, 2**64, decks, np.uint64), players)
        tables.set_streams(streams)
        tables.start(tables.rows)
        seats = tables.rows % players
        seating = (np.arange(players) != seats[:, None]).astype(np.int64)
        play_out(tables, self._bots, seating)
        for row, stream in enumerate(streams.tolist() if self._keep else ()):
            names = [self._bots[position].name for position in seating[row]]
            self._keep(Record.of(State(tables, row), names, deck_id(stream)))  # type: ignore[misc]

        sums = tables.public["hands"]["known_sum"][:, :players]
        lowest = sums == sums.min(axis=1, keepdims=True)
        is_alone = (lowest.sum(axis=1) == 1) | (self._rules.closer_ties == "right")
        waited = (seats - tables.public["starter"]) % players
        return Outcomes(
            scores=tables.state["scores"][:, :players].astype(np.int64).reshape(decks, players, players),
            turns=((tables.state["turns"] - waited + players - 1) // players).reshape(decks, players),
            closed=(tables.public["closer"] == seats).reshape(decks, players),
            lowest=(lowest[tables.rows, seats] & is_alone).reshape(decks, players),
            hit_limit=tables.state["hit_limit"].reshape(decks, players),
        )


def play_out(tables: Tables, bots: Sequence[Bot], seating: Ints) -> None:
    """Plays the deal at every table to its end. `seating[table, seat]` is a position in `bots`."""
    while len(rows := np.flatnonzero(~tables.public["over"])):
        movers = seating[rows, tables.movers(rows)]
        for position, bot in enumerate(bots):
            if len(own := rows[movers == position]):
                tables.play(own, bot.choose(tables.decisions(own)))


def decks_for(deals: int, rules: Rules) -> int:
    """The decks that give at least that many deals."""
    if not isinstance(deals, int | np.integer) or not 1 <= deals <= MAX_DEALS_PLAYED:
        raise GolfError(f"deals: {deals!r} is not a whole number from 1 to {MAX_DEALS_PLAYED:,}")
    return -(-int(deals) // rules.players)


def wins(points: Ints) -> NDArray[np.float64]:
    """By the bot's seat, its part of the win, from points by its seat and by seat. A tie shares one."""
    lowest = points == points.min(axis=-1, keepdims=True)
    return np.asarray(lowest.diagonal(axis1=-2, axis2=-1) / lowest.sum(axis=-1), np.float64)
