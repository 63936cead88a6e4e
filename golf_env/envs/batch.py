"""Thousands of tables a call."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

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
from golf_env.observers.critic import critic_states, write_cards
from golf_env.observers.history import HISTORY_COLUMNS
from golf_env.rules import Rules
from golf_env.tables import Decisions, Seed

LEAST_SHARE = 512
"""Tables. A thread would spend too much of a smaller share's time in Python."""
_NO_MOVES = np.zeros(0, np.int64)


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
    """Self-play at many tables: each call takes one move at every table, by whichever seat is to move.

    Make it with `golf_env.batch`.
    """

    device = "cpu"
    """Where its arrays are, as torch names it."""

    def __init__(
        self,
        rules: Rules,
        tables: int,
        seed: Seed,
        *,
        reward: str = "margin",
        episode: str = "deal",
        threads: int = 1,
        shared_buffers: bool = False,
        observation: str = "features",
        history_length: int | None = None,
        table_sizes: ArrayLike | None = None,
        least_views: ArrayLike | None = None,
        record: bool = False,
    ) -> None:
        if not isinstance(threads, int) or not 1 <= threads <= MAX_THREADS:
            raise GolfError(f"threads: {threads!r} is not a whole number from 1 to {MAX_THREADS}")
        if episode == "match" and rules.deals is None and rules.points_limit is None:
            raise GolfError(
                "a batch keeps no clock, so these matches would not end; set deals or points_limit"
            )
        self.observer = observer = observer_for(rules, observation, history_length)
        self.matches = Matches(
            rules,
            tables,
            episode=episode,
            reward=reward,
            record=record,
            history_length=observer.history_length,
        )
        self.rules, self.tables = rules, tables
        if table_sizes is not None:
            self.matches.public["players"] = _each_table(
                "table_sizes", table_sizes, tables, rules.player_counts
            )
        self.table_sizes = self.matches.public["players"].astype(np.int64)
        self.players = self.matches.seats
        """The seats of the largest table."""
        self._least = np.zeros(tables, np.bool_)
        if least_views is not None:
            self._least[:] = _each_table("least_views", least_views, tables, (False, True))
        self.observation_space = spaces.observation_space(observer)
        self.action_space = spaces.action_space(rules)
        self._shares = list(_shares(tables, threads))
        self._helpers = min(threads, len(self._shares)) - 1
        self._no_history = np.zeros((tables, 0, 0), np.int64)
        self._legal = np.zeros(tables, np.int64)
        self._move_stream = np.zeros(1, np.uint64)
        self._shares_buffers = shared_buffers
        self._shared: Step | None = None
        self._seed(seed)
        self._dealt = False

    def reset(self, seed: Seed = None) -> Step:
        """Starts a new episode at every table. Without a seed, the random streams go on."""
        if seed is not None or not self._seeded:  # So that copies of an unseeded batch part ways.
            self._seed(seed)
        self.matches.start(self.matches.rows)
        self._dealt = True
        return self.observe()

    def observe(self) -> Step:
        """The tables as they stand: no move is made, and the rewards and flags are zero."""
        self._check_dealt()
        return self._advance(_NO_MOVES)

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action at each table. If any is illegal, it raises and no table changes."""
        self._check_dealt()
        moves = self._as_moves(actions)
        self._check_legal(self._legal, moves)
        step = self._advance(moves)
        if self.matches.record:
            self.matches.make_room(int(self.matches.state["events"].max()))
        return step

    def random_actions(self) -> Ints:
        """A random legal action for each table, from a stream apart from the cards'."""
        self._check_dealt()
        return random_actions(self._legal, self._move_stream)

    def rounds(self) -> Ints:
        """The rounds that each table's deal has completed."""
        self._check_dealt()
        return self.matches.public["round"].astype(np.int64)

    def phases(self) -> Ints:
        """Each table's phase, as a position in `golf_env.observers.raw.PHASES`."""
        self._check_dealt()
        return self.matches.public["phase"].astype(np.int64)

    def decisions(self, rows: ArrayLike) -> Decisions:
        """What the seats to move at those tables know, for a bot's `choose`. It holds until the next step."""
        self._check_dealt()
        rows = np.asarray(rows)
        if rows.ndim != 1 or (len(rows) and rows.dtype.kind not in "iu"):
            raise GolfError(f"rows: give a list of table numbers, not {rows.dtype} of shape {rows.shape}")
        if len(wrong := rows[(rows < 0) | (rows >= self.tables)]):
            raise GolfError(f"rows: there is no table {wrong[0]}; they run from 0 to {self.tables - 1}")
        return self.matches.decisions(rows.astype(np.int64))

    def hidden_cards(self) -> NDArray[np.int8]:
        """By table, seat from the one to move, and slot: the true card, as its position in `rules.ranks`.

        It is -1 where a slot is gone or a seat is empty. It holds secrets, so no policy may read it.
        """
        self._check_dealt()
        cards = self._empty((self.players, self.rules.slots), np.int8)
        write_cards(self.matches.state, cards)
        return cards

    def state(self) -> Floats:
        """Each table with its secrets, from seat 0 on, for a centralised critic."""
        self._check_dealt()
        return critic_states(self.observer, self.matches, np.zeros(self.tables, np.int64))

    def state_dict(self) -> dict[str, NDArray[Any]]:
        """All that changes as the tables play, as NumPy arrays by name."""
        self._check_dealt()
        own = {"batch.kind": self._kind(), "batch.move_stream": self._move_stream.view(np.int64).copy()}
        return self.matches.arrays() | own

    def load_state_dict(self, arrays: Mapping[str, ArrayLike]) -> None:
        """Goes on from the `state_dict` of a batch that was made with the same keywords, on any device."""
        given = {name: np.asarray(array) for name, array in arrays.items()}
        sizes = given.get("tables.public.players", _NO_MOVES)
        fits = sizes.shape == (self.tables,) and sizes.max() == self.players
        if not fits or not np.array_equal(given.get("batch.kind", self._kind()), self._kind()):
            raise GolfError(
                "this is not the state_dict of such a batch; make the batch with the same rules and keywords"
            )
        self.matches.restore(given)
        self.matches.make_room(int(self.matches.state["events"].max()))
        self._legal[:] = self.matches.public["legal"]
        if "batch.move_stream" in given:
            self._move_stream[:] = given["batch.move_stream"].view(np.uint64)
        self._dealt = self._seeded = True

    def _kind(self) -> Ints:
        """What a batch must share with another to go on from its tables."""
        rules, matches = self.rules, self.matches
        logs = [matches.record, matches.history_length]
        return np.array([rules.slots, matches.actions, *logs, *rules.copies(self.players)], np.int64)

    def _advance(self, moves: Ints) -> Step:
        """Plays legal moves, if there are any, and observes."""
        step = self._next_step()
        history = step.history if isinstance(step, RawStep) else self._no_history
        waiting = iter(self._shares)

        def advance() -> None:
            for share in waiting:
                self.matches.step(self.observer, share, moves, self._least, self._legal, *step, history)

        pending = [_threads(os.getpid()).submit(advance) for _ in range(self._helpers)]
        advance()
        for future in pending:
            future.result()
        return step

    def _as_moves(self, actions: ArrayLike) -> Ints:
        moves = np.asarray(actions)
        self._check_form(moves)
        return np.ascontiguousarray(moves, np.int64)

    def _check_form(self, moves: NDArray[Any]) -> None:
        if moves.shape != (self.tables,) or moves.dtype.kind not in "iu":
            raise GolfError(f"actions: give {self.tables} integers, not {moves.dtype} of shape {moves.shape}")

    def _check_legal(self, legal: Ints, moves: Ints) -> None:
        if (wrong := kernels.first_illegal(legal, moves)) != NONE:
            raise illegal_move(self.rules, int(moves[wrong]), int(legal[wrong]), f" at table {wrong}")

    def _check_dealt(self) -> None:
        if not self._dealt:
            raise GolfError("no cards are dealt yet; call reset() first")

    def _seed(self, seed: Seed) -> None:
        self.matches.seed(seed)
        self._seeded = seed is not None
        given = seed if isinstance(seed, np.random.SeedSequence) else np.random.SeedSequence(seed)
        self._move_stream = streams(np.random.SeedSequence(given.entropy, spawn_key=(*given.spawn_key, 0)), 1)

    def _next_step(self) -> Step:
        """The arrays that the next call fills."""
        if self._shared:
            return self._shared
        observer = self.observer
        step = (RawStep if observer.is_raw else Step)(
            self._empty((observer.size,), np.float32),
            self._empty((observer.actions,), np.int8),
            self._empty((), np.int64),
            self._empty((self.players,), np.float32),
            self._empty((), np.bool_),
            self._empty((), np.bool_),
        )
        if isinstance(step, RawStep):
            step.history = self._empty((observer.history_length, len(HISTORY_COLUMNS)), np.int64)
        if self._shares_buffers:
            self._shared = step
        return step

    def _empty(self, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
        """An unfilled array with a row of that shape for each table."""
        return np.empty((self.tables, *shape), dtype)


def _each_table(name: str, given: ArrayLike, tables: int, choices: Sequence[int]) -> NDArray[Any]:
    values = np.asarray(given)
    if values.shape != (tables,):
        raise GolfError(f"{name}: give one for each of the {tables} tables, not the shape {values.shape}")
    if wrong := values[~np.isin(values, choices)].tolist():
        raise GolfError(f"{name}: {wrong[0]!r} is not one of {', '.join(map(str, choices))}")
    return values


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
