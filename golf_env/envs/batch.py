"""Thousands of tables a call."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from golf_env.arrays import Flags, Floats, Ints, Masks
from golf_env.engine import kernels
from golf_env.engine.chance import streams
from golf_env.engine.structs import NONE
from golf_env.envs import spaces
from golf_env.errors import GolfError
from golf_env.limits import MAX_THREADS
from golf_env.moves import illegal_move
from golf_env.rules import Rules
from golf_env.tables import Tables, reward_named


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


class Batch:
    """Self-play at many tables: each call takes one move at every table, by whichever seat is to move."""

    def __init__(
        self,
        rules: Rules,
        tables: int,
        seed: int | None,
        *,
        reward: str,
        episode: str,
        threads: int,
        shared_buffers: bool,
    ) -> None:
        if not isinstance(threads, int) or not 1 <= threads <= MAX_THREADS:
            raise GolfError(f"threads: {threads!r} is not a whole number from 1 to {MAX_THREADS}")
        if episode == "match" and rules.deals is None and rules.points_limit is None:
            raise GolfError(
                "a batch keeps no clock, so these matches would not end; set deals or points_limit"
            )
        self._tables = Tables(rules, tables, seed, episode=episode)
        self.rules, self.tables = rules, tables
        self.observation_space = spaces.observation_space(rules)
        self.action_space = spaces.action_space(rules)
        self._reward = int(reward_named(reward))
        cuts = np.linspace(0, tables, min(threads, tables) + 1).astype(int).tolist()
        self._shares = [slice(start, stop) for start, stop in pairwise(cuts)]
        self._shared = self._new_step() if shared_buffers else None
        self._seed_moves(seed)
        self._legal: Ints | None = None

    def reset(self, seed: int | None = None) -> Step:
        """Starts a new episode at every table. Without a seed, the random streams go on."""
        tables = self._tables
        if seed is not None:
            tables.seed(seed)
            self._seed_moves(seed)
        tables.deal(tables.rows)
        self._legal = tables.public["legal"].copy()
        step = self._shared or self._new_step()
        step.seat[:] = tables.movers(tables.rows)
        step.observation[:], step.action_mask[:] = tables.observe(tables.rows, step.seat)
        step.rewards[:] = step.terminated[:] = step.hit_limit[:] = False
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action at each table. If any is illegal, it raises and no table changes."""
        legal, moves = self._legal_moves(), np.asarray(actions)
        if moves.shape != (self.tables,) or moves.dtype.kind not in "iu":
            raise GolfError(f"actions: give {self.tables} integers, not {moves.dtype} of shape {moves.shape}")
        moves = np.ascontiguousarray(moves, np.int64)
        if (wrong := kernels.first_illegal(legal, moves)) != NONE:
            raise illegal_move(self.rules.slots, int(moves[wrong]), int(legal[wrong]), f" at table {wrong}")
        step = self._shared or self._new_step()

        def advance(share: slice) -> None:
            arrays: list[Any] = [array[share] for array in (self._tables.state, moves, legal, *step)]
            kernels.step_tables(self._tables.spec, self._reward, *arrays)

        own, *others = self._shares
        pending = [_threads(os.getpid()).submit(advance, share) for share in others]
        advance(own)
        for future in pending:
            future.result()
        return step

    def random_actions(self) -> Ints:
        """A random legal action for each table, from a stream apart from the cards'."""
        actions = np.empty(self.tables, np.int64)
        kernels.pick_at_random(self._legal_moves(), self._move_stream, actions)
        return actions

    def _legal_moves(self) -> Ints:
        if self._legal is None:
            raise GolfError("no cards are dealt yet; call reset() first")
        return self._legal

    def _seed_moves(self, seed: int | None) -> None:
        self._move_stream = streams(np.random.SeedSequence(seed).spawn(1)[0], 1)

    def _new_step(self) -> Step:
        return Step(
            np.empty((self.tables, self._tables.observation_size), np.float32),
            np.empty((self.tables, self._tables.actions), np.int8),
            np.empty(self.tables, np.int64),
            np.empty((self.tables, self.rules.players), np.float32),
            np.empty(self.tables, np.bool_),
            np.empty(self.tables, np.bool_),
        )


@cache
def _threads(_process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(MAX_THREADS, "golf-batch")
