"""The batch on a GPU. It runs the kernels that the CPU runs, on a copy of the tables in the GPU's memory."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from golf_env.engine import kernels
from golf_env.engine.chance import take_numbers
from golf_env.engine.structs import SIGHT
from golf_env.envs.batch import Batch, RawStep, Step
from golf_env.errors import GolfError
from golf_env.match import REWARDS
from golf_env.observers import critic
from golf_env.rules import Rules
from golf_env.tables import Decisions, Seed

if TYPE_CHECKING:
    from golf_env.engine.gpu import DeviceArray, Gpu


class _Copies(NamedTuple):
    """What the batch keeps in the GPU's memory."""

    specs: "DeviceArray"
    tables: "DeviceArray"
    logs: "DeviceArray"
    least: "DeviceArray"
    legal: "DeviceArray"
    moves: "DeviceArray"
    no_moves: "DeviceArray"
    no_history: "DeviceArray"


class GpuBatch(Batch):
    """`reset`, `decisions` and the state dict bring the tables back to `matches`, and do their work there."""

    _copies: _Copies | None
    """None while `matches` has the tables that count."""

    def __init__(self, number: int | None, rules: Rules, tables: int, seed: Seed, **options: Any) -> None:
        if options.get("record"):
            raise GolfError("record: whole logs are kept only on the CPU; leave out record or device")
        super().__init__(rules, tables, seed, **options)
        self._open(number)

    def __getstate__(self) -> dict[str, Any]:
        self._fetch()
        left_out = ("_gpu", "_copies", "_refused", "_seatings")
        kept = {name: value for name, value in vars(self).items() if name not in left_out}
        return kept | {"_shared": None, "number": self._gpu.number}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._open(state.pop("number"))
        vars(self).update(state)

    def reset(self, seed: Seed = None) -> Step:
        self._fetch()
        self._copies = None
        return super().reset(seed)

    def observe(self) -> Step:
        with self._working() as copies:
            return self._run_step(copies, copies.no_moves)

    def step(self, actions: ArrayLike) -> Step:
        gpu = self._gpu
        with self._working() as copies:
            if (given := gpu.borrow(actions)) is None:
                given = gpu.put(self._as_moves(actions), copies.moves)
            self._check_form(given)
            gpu.run(kernels.take_actions, self.tables, copies.legal, given, copies.moves, self._refused)
            gpu.wait()
            if self._refused[0]:
                self._refused[0] = False
                self._check_legal(gpu.get(copies.legal), gpu.get(copies.moves))
            return self._run_step(copies, copies.moves)

    def random_actions(self) -> "DeviceArray":
        with self._working() as copies:
            stream = take_numbers(self._move_stream, self.tables)
            return self._filled((), np.int64, kernels.pick_at_random, copies.legal, stream)

    def rounds(self) -> "DeviceArray":
        with self._working() as copies:
            return self._filled((), np.int64, kernels.read_rounds, copies.tables)

    def phases(self) -> "DeviceArray":
        with self._working() as copies:
            return self._filled((), np.int64, kernels.read_phases, copies.tables)

    def decisions(self, rows: ArrayLike) -> Decisions:
        with self._working():
            if (given := self._gpu.borrow(rows)) is not None:
                rows = self._gpu.get(given)
        self._fetch()
        return super().decisions(rows)

    def hidden_cards(self) -> "DeviceArray":
        with self._working() as copies:
            return self._filled((self.players, self.rules.slots), np.int8, critic.write_cards, copies.tables)

    def state(self) -> "DeviceArray":
        gpu, observer, count = self._gpu, self.observer, self.tables * self.players
        with self._working() as copies:
            rows, seats, no_sights = self._seatings
            at = (copies.specs, copies.tables, rows, seats)
            seen, masks = (
                gpu.empty((count, observer.size), np.float32),
                gpu.empty((count, observer.actions), np.int8),
            )
            gpu.run(observer.kernels.write, count, *at, no_sights, seen, masks)
            size = critic.critic_size(observer, self.players)
            return self._filled((size,), np.float32, critic.write_states, *at, seen)

    def state_dict(self) -> dict[str, NDArray[Any]]:
        self._fetch()
        return super().state_dict()

    def load_state_dict(self, arrays: Mapping[str, ArrayLike]) -> None:
        self._fetch()
        self._copies = None
        super().load_state_dict(arrays)

    def _open(self, number: int | None) -> None:
        self._gpu = open_gpu(number)
        self.device = f"cuda:{self._gpu.number}"
        self._copies = None
        with self._gpu.working():
            self._refused = self._gpu.flag()

    @contextmanager
    def _working(self) -> Iterator[_Copies]:
        self._check_dealt()
        with self._gpu.working():
            if self._copies is None:
                matches, legal = self.matches, self.matches.public["legal"].copy()
                arrays = (matches.specs, matches.state, matches.logs, self._least, legal, legal, legal[:0])
                self._copies = _Copies(*map(self._gpu.put, (*arrays, self._no_history)))
            yield self._copies

    def _fetch(self) -> None:
        if self._copies is not None:
            with self._gpu.working():
                self._gpu.get(self._copies.tables, self.matches.state)
                self._gpu.get(self._copies.logs, self.matches.logs)

    def _run_step(self, copies: _Copies, moves: "DeviceArray") -> Step:
        step = self._next_step()
        history = step.history if isinstance(step, RawStep) else copies.no_history
        tables = (copies.specs, REWARDS[self.matches.reward], copies.tables, copies.logs)
        arrays = (moves, copies.least, copies.legal, *step, history)
        self._gpu.run(self.observer.kernels.step, self.tables, *tables, *arrays)
        return step

    def _filled(self, shape: tuple[int, ...], dtype: DTypeLike, kernel: Any, *given: object) -> "DeviceArray":
        """A new array with a row for each table, which the kernel fills as its last argument."""
        out = self._empty(shape, dtype)
        self._gpu.run(kernel, self.tables, *given, out)
        return out

    def _empty(self, shape: tuple[int, ...], dtype: DTypeLike) -> "DeviceArray":
        return self._gpu.empty((self.tables, *shape), dtype)

    @cached_property
    def _seatings(self) -> list["DeviceArray"]:
        seatings = critic.seatings(self.matches, self.matches.rows, np.zeros(self.tables, np.int64))
        return [self._gpu.put(array) for array in (*seatings, np.zeros(0, SIGHT))]


def open_gpu(number: int | None) -> "Gpu":
    if not find_spec("numba_cuda"):
        raise GolfError("device: a GPU needs the extra `cuda`; run: pip install '.[cuda]'")
    try:
        from golf_env.engine.gpu import Gpu
    except ImportError as error:
        raise GolfError(
            f"device: the extra `cuda` is installed only in part, so install it again: {error}"
        ) from None
    return Gpu(number)
