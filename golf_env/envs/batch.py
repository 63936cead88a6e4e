"""Thousands of tables a call."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from golf_env.arrays import Flags, Floats, Ints, Masks
from golf_env.engine import kernels
from golf_env.engine.chance import streams
from golf_env.engine.structs import NONE
from golf_env.envs import spaces
from golf_env.errors import GolfError
from golf_env.limits import MAX_THREADS
from golf_env.match import Matches
from golf_env.moves import illegal_move, random_actions
from golf_env.observers import observer_for
from golf_env.rules import Rules
from golf_env.tables import Seed

LEAST_SHARE = 512
"""Tables. A thread would spend too much of a smaller share's time in Python."""


class Step(NamedTuple):
    """The state of every table after a call. Each array has a row for each table."""

    observation: Floats
    """Of the seat to move."""
    action_mask: Masks
    seat: Ints
    """The seat to move."""
    rewards: Floats
    """By seat; zero unless this call ended a deal."""
    terminated: Flags
    """This call ended an episode. The observation is already the next episode's first."""
    hit_limit: Flags
    """This call ended a deal at the round limit."""


class RawStep(Step):
    """A step of the raw observation. It unpacks as any other, so `history` is only an attribute."""

    history: Ints


class Batch:
    """Self-play at many tables: each call takes one move at every table, by whichever seat is to move."""

    def __init__(
        self,
        rules: Rules,
        tables: int,
        seed: Seed,
        *,
        reward: str,
        episode: str,
        threads: int,
        shared_buffers: bool,
        observation: str = "features",
        history_length: int | None = None,
    ) -> None:
        if not isinstance(threads, int) or not 1 <= threads <= MAX_THREADS:
            raise GolfError(f"threads: {threads!r} is not a whole number from 1 to {MAX_THREADS}")
        if episode == "match" and rules.deals is None and rules.points_limit is None:
            raise GolfError(
                "a batch keeps no clock, so these matches would not end; set deals or points_limit"
            )
        self.observer = observer = observer_for(rules, observation, history_length)
        self._tables = Matches(
            rules, tables, episode=episode, reward=reward, history_length=observer.history_length
        )
        self.rules, self.tables = rules, tables
        self.observation_space = spaces.observation_space(observer)
        self.action_space = spaces.action_space(rules)
        self._shares = list(_shares(tables, threads))
        self._helpers = min(threads, len(self._shares)) - 1
        self._no_history = np.zeros((tables, 0, 0), np.int64)
        self._shared = self._new_step() if shared_buffers else None
        self._seed(seed)
        self._legal: Ints | None = None

    def reset(self, seed: Seed = None) -> Step:
        """Starts a new episode at every table. Without a seed, the random streams go on."""
        tables = self._tables
        if seed is not None or not self._seeded:  # So that copies of an unseeded batch part ways.
            self._seed(seed)
        tables.start(tables.rows)
        self._legal = tables.public["legal"].copy()
        step = self._shared or self._new_step()
        step.seat[:] = tables.movers(tables.rows)
        step.rewards[:] = step.terminated[:] = step.hit_limit[:] = False
        for key, array in self.observer.of_tables(tables, tables.rows, step.seat).items():
            getattr(step, key)[:] = array
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action at each table. If any is illegal, it raises and no table changes."""
        legal, moves = self._legal_moves(), np.asarray(actions)
        if moves.shape != (self.tables,) or moves.dtype.kind not in "iu":
            raise GolfError(f"actions: give {self.tables} integers, not {moves.dtype} of shape {moves.shape}")
        moves = np.ascontiguousarray(moves, np.int64)
        if (wrong := kernels.first_illegal(legal, moves)) != NONE:
            raise illegal_move(self.rules, int(moves[wrong]), int(legal[wrong]), f" at table {wrong}")
        step = self._shared or self._new_step()
        history = step.history if isinstance(step, RawStep) else self._no_history

        waiting = iter(self._shares)

        def advance() -> None:
            for share in waiting:
                self._tables.step(self.observer, share, moves, legal, *step, history)

        pending = [_threads(os.getpid()).submit(advance) for _ in range(self._helpers)]
        advance()
        for future in pending:
            future.result()
        return step

    def random_actions(self) -> Ints:
        """A random legal action for each table, from a stream apart from the cards'."""
        return random_actions(self._legal_moves(), self._move_stream)

    def _legal_moves(self) -> Ints:
        if self._legal is None:
            raise GolfError("no cards are dealt yet; call reset() first")
        return self._legal

    def _seed(self, seed: Seed) -> None:
        self._tables.seed(seed)
        self._seeded = seed is not None
        given = seed if isinstance(seed, np.random.SeedSequence) else np.random.SeedSequence(seed)
        self._move_stream = streams(np.random.SeedSequence(given.entropy, spawn_key=(*given.spawn_key, 0)), 1)

    def _new_step(self) -> Step:
        seen = self.observer.empty(self.tables)
        step = (RawStep if "history" in seen else Step)(
            seen["observation"],
            seen["action_mask"],
            np.empty(self.tables, np.int64),
            np.empty((self.tables, self.rules.players), np.float32),
            np.empty(self.tables, np.bool_),
            np.empty(self.tables, np.bool_),
        )
        if isinstance(step, RawStep):
            step.history = seen["history"]
        return step


def _shares(tables: int, threads: int) -> Iterator[slice]:
    """Threads take these in turn. They shrink, so that a late or slow thread keeps no other waiting long."""
    start, least = 0, min(LEAST_SHARE, ceil(tables / threads))
    while start < tables:
        size = max((tables - start) // (2 * threads - 1), least)
        yield slice(start, start + size)
        start += size


@cache
def _threads(_process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(MAX_THREADS, "golf-batch")
