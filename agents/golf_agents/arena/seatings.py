"""Plays decks out, with one bot in each seat in turn and copies of another in the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golf_agents.bot import Bot
from golf_agents.search import SearchBot
from golf_env import GolfError, Rules
from golf_env.arrays import Flags, Ints
from golf_env.tables import Tables, checked_seed

MAX_DEALS_PLAYED = 1_000_000_000
TABLES_AT_ONCE = 4096
SLOW_TABLES_AT_ONCE = 32
"""For bots that gain nothing from a batch, so that their progress shows."""


class Outcomes(NamedTuple):
    """How deals ended, by deck and by the bot's seat. Seat 0 started each of them."""

    scores: Ints
    """With a last axis for the seats."""
    turns: Ints
    """The bot's own."""
    closed: Flags
    """The bot was the closer."""
    lowest: Flags
    """Nobody had a lower sum than the bot."""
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

    def __init__(self, bot: Bot, opponent: Bot, rules: Rules, seed: int) -> None:
        self._bots, self._rules = (bot, opponent), rules
        self._cards = np.random.default_rng(checked_seed(seed))
        for player, stream in zip(self._bots, np.random.SeedSequence(seed).spawn(2), strict=True):
            player.seed(stream)
        self._record = bot.needs_views or opponent.needs_views
        slow = self._record or isinstance(bot, SearchBot) or isinstance(opponent, SearchBot)
        self._at_once = (SLOW_TABLES_AT_ONCE if slow else TABLES_AT_ONCE) // rules.players

    def play(self, most: int) -> Outcomes:
        """Plays the next decks in all their seatings: as many as make a good batch, and at most `most`."""
        decks, players = min(most, self._at_once), self._rules.players
        tables = Tables(self._rules, decks * players, 0, record=self._record)
        tables.state["seed"] = np.repeat(self._cards.integers(0, 2**64, decks, np.uint64), players)
        tables.deal(tables.rows)
        seats = tables.rows % players
        play_out(tables, self._bots, (np.arange(players) != seats[:, None]).astype(np.int64))

        sums = tables.public["hands"]["known_sum"][:, :players]
        return Outcomes(
            scores=tables.state["scores"][:, :players].astype(np.int64).reshape(decks, players, players),
            turns=((tables.state["turns"] - seats + players - 1) // players).reshape(decks, players),
            closed=(tables.public["closer"] == seats).reshape(decks, players),
            lowest=(sums[tables.rows, seats] == sums.min(axis=1)).reshape(decks, players),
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
