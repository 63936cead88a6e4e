"""The learner's decisions in the order made, each linked to the same seat's next one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golf_env.arrays import Floats, Ints
from golf_env.observers import Observation, Observer
from golf_training.ppo.advantages import FINAL, NO_DECISION, WAITING

Arrays = dict[str, NDArray[Any]]

_STORED_NAMES = {"observation": "observations", "action_mask": "masks", "log_probs": "log_chances"}


class Experience:
    """`columns` has a row for each: what was `seen`, the action and its log_prob, and what came of it."""

    def __init__(
        self, observer: Observer, batch: int, tables: int, seats: int, *, leads: bool, luck: bool
    ) -> None:
        self.size = 0
        self.latest = np.full((tables, seats), NO_DECISION)
        """By table and seat, the position of the decision that is waiting for its outcome."""
        self.capacity = capacity = batch + tables + self.latest.size
        self._seen = observer.empty(capacity)
        if leads:
            self._seen["leads"] = np.zeros_like(self._seen["action_mask"], np.float32)
        self._columns: Arrays = {
            **self._seen,
            **{name: np.zeros(capacity, np.int64) for name in ("actions", "successors")},
            **{name: np.zeros(capacity, np.float32) for name in ("log_probs", "values", "rewards")},
        }
        if luck:
            self._columns["luck"] = np.zeros(capacity, np.float32)

    @property
    def columns(self) -> Arrays:
        return {name: array[: self.size] for name, array in self._columns.items()}

    @property
    def seen(self) -> Observation:
        return {name: array[: self.size] for name, array in self._seen.items()}

    @property
    def judged(self) -> int:
        """How many decisions have an outcome."""
        return self.size - int(np.count_nonzero(self.latest != NO_DECISION))

    def add(self, rows: Ints, seats: Ints, costs: Floats) -> Arrays:
        """Adds a decision for each of those tables and seats, and returns its columns to be filled.

        The seat's decision before it, which let the deal get this far, is charged the cost.
        """
        new = slice(self.size, self.size + len(rows))
        positions, earlier = np.arange(new.start, new.stop), self.latest[rows, seats]
        successors, has_moved = self._columns["successors"], earlier != NO_DECISION
        successors[new], successors[earlier[has_moved]] = WAITING, positions[has_moved]
        self._columns["rewards"][earlier[has_moved]] = -costs[has_moved]
        self.latest[rows, seats], self.size = positions, new.stop
        return {name: array[new] for name, array in self._columns.items()}

    def pay(self, rows: Ints, rewards: NDArray[np.float64]) -> None:
        """Gives the rewards, by table and seat, to the last decisions of the deals at those tables."""
        latest = self.latest[rows]
        has_moved = latest != NO_DECISION
        self._columns["rewards"][latest[has_moved]] = rewards[has_moved]
        self._columns["successors"][latest[has_moved]] = FINAL
        self.latest[rows] = NO_DECISION

    def keep_waiting_decisions(self) -> None:
        """Drops all but each seat's latest decision, whose outcome the next batch will show."""
        waiting = self.latest != NO_DECISION
        if len(kept := self.latest[waiting]) == self.size:
            return
        for array in self._columns.values():
            array[: len(kept)] = array[kept]
        self.latest[waiting], self.size = np.arange(len(kept)), len(kept)

    def state(self) -> Arrays:
        columns = {_STORED_NAMES.get(name, name): array for name, array in self.columns.items()}
        return {"latest": self.latest, **columns}

    def restore(self, state: Arrays) -> None:
        self.size = len(state["actions"])
        for name, array in self.state().items():
            array[:] = state[name]
