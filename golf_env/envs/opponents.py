"""The bots in the other seats of a single-seat environment. They come from a higher layer."""

import os
from collections.abc import Sequence
from importlib.metadata import entry_points
from typing import Protocol

import numpy as np

from golf_env.arrays import Ints
from golf_env.errors import GolfError
from golf_env.rules import Rules
from golf_env.tables import Decisions, Seed, Tables


class Opponent(Protocol):
    """What an environment needs of a `golf_agents.Bot`."""

    needs_views: bool
    history_length: int

    def choose(self, decisions: Decisions) -> Ints: ...

    def seed(self, seed: Seed) -> None: ...

    def close(self) -> None: ...


OpponentLike = str | os.PathLike[str] | Opponent
PoolLike = OpponentLike | Sequence[OpponentLike]


class Pool:
    """One or more bots, each given by name, by path or as an object."""

    def __init__(self, opponents: PoolLike, rules: Rules) -> None:
        listed = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
        if not listed:
            raise GolfError("opponent: the pool is empty; list at least one bot, such as 'heuristic'")
        self.bots = [_load(opponent, rules) for opponent in listed]
        self.needs_views = any(bot.needs_views for bot in self.bots)
        self._opened = [bot for bot, given in zip(self.bots, listed, strict=True) if _is_name(given)]

    def seed(self, seed: int | None) -> None:
        """Gives each bot a stream of its own, apart from the cards that the same seed deals."""
        for bot, stream in zip(self.bots, np.random.SeedSequence(seed).spawn(len(self.bots)), strict=True):
            bot.seed(stream)

    def move(self, tables: Tables, rows: Ints, movers: Ints) -> None:
        """Makes a move at each of those tables. `movers` are positions in the pool."""
        for position, bot in enumerate(self.bots):
            if len(own := rows[movers == position]):
                tables.play(own, bot.choose(tables.decisions(own)))

    def close(self) -> None:
        """Closes the bots that were loaded here. Those given as objects stay their owner's."""
        while self._opened:
            self._opened.pop().close()


def _is_name(opponent: object) -> bool:
    return isinstance(opponent, str | os.PathLike)


def _load(opponent: object, rules: Rules) -> Opponent:
    if not _is_name(opponent) and not hasattr(opponent, "choose"):
        raise GolfError(f"opponent: {opponent!r} is no bot; give a name, a path, a Bot or a list of those")
    for loader in entry_points(group="golf_env.opponents"):
        bot: Opponent = loader.load()(opponent, rules)
        return bot
    raise GolfError("opponent: bots are found through golf-env's metadata, so install it with pip")
