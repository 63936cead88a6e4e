"""Gathers each batch in a helper's process, while the one before it is learned."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from numpy.lib.format import open_memmap
from torch import Tensor

from golf_training.networks import Network
from golf_training.parallel.crew import Helper
from golf_training.ppo.experience import Arrays
from golf_training.ppo.gatherer import Gatherer, Task
from golf_training.ppo.optimiser import Weights
from golf_training.ppo.share import Share

FOLLOWING = 0.6
"""How far the weights that play move towards the learner's for each batch. Late feedback makes the learner
overshoot, and playing by a running mean damps that."""


class GathererAhead:
    """A `Gatherer` whose shares were played by the weights as they stood before the latest update.

    Its state is that from which the batch under way began, so that a resumed run plays this batch again.
    Observations are too large for a pipe. They cross in two rooms of shared memory, which take turns.
    """

    def __init__(self, network: Network, weights: Weights, numbers: range, task: Task) -> None:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            file = Path(folder, "rooms.npy")
            self._helper = Helper(partial(_InHelper, network, numbers, task, file))
            self._helper.reply()
            self._rooms = np.asarray(np.load(file, mmap_mode="r+"))
        self._weights, self._playing = weights.vector, torch.empty_like(weights.vector)
        self._turn, self._is_under_way = 0, False
        self._gathered: dict[int, Share] = {}

    def gather(self, step: int) -> dict[int, Share]:
        if not self._finished():
            self._begin(self._weights, 0)
        shares = self._finished()
        self._begin(self._playing.lerp(self._weights, FOLLOWING), step)
        return shares

    def state(self) -> dict[int, Arrays]:
        self._finished()
        return self._helper.ask(_InHelper.state)

    def restore(self, states: dict[int, Arrays]) -> None:
        self._finished().clear()
        self._helper.ask(_InHelper.restore, states)
        if "ahead.step" in (state := states[0]):
            self._begin(torch.from_numpy(state["ahead.weights"]), int(state["ahead.step"]))

    def _begin(self, weights: Tensor, step: int) -> None:
        self._turn, self._is_under_way = 1 - self._turn, True
        self._helper.order(_InHelper.gather, self._playing.copy_(weights), step, self._turn)

    def _finished(self) -> dict[int, Share]:
        """Waits for the batch under way, if there is one."""
        if self._is_under_way:
            self._gathered, self._is_under_way = self._helper.reply(), False
            for share, room in zip(self._gathered.values(), self._rooms[self._turn], strict=True):
                share.seen["observation"] = room
        return self._gathered


class _InHelper:
    def __init__(self, network: Network, numbers: range, task: Task, file: Path) -> None:
        Gatherer({0: network}, task.for_warming_up()).gather(0)
        self._weights, self._gatherer = Weights(network), Gatherer(dict.fromkeys(numbers, network), task)
        rows = task.settings.epochs * self._gatherer.rollouts[numbers[0]].experience.capacity
        shape = 2, len(numbers), rows, len(network.observer.names)
        self._rooms = np.asarray(open_memmap(file, "w+", np.float32, shape))
        self._began: dict[int, Arrays] = {}

    def gather(self, weights: Tensor, step: int, turn: int) -> dict[int, Share]:
        self._weights.vector.copy_(weights)
        self._began = {
            number: {key: array.copy() for key, array in state.items()}
            | {"ahead.weights": weights.numpy(), "ahead.step": np.array(step)}
            for number, state in self._gatherer.state().items()
        }
        shares = zip(self._gatherer.gather(step).items(), self._rooms[turn], strict=True)
        return {number: share.packed(room) for (number, share), room in shares}

    def state(self) -> dict[int, Arrays]:
        return self._began or self._gatherer.state()

    def restore(self, states: dict[int, Arrays]) -> None:
        self._gatherer.restore(states)
        self._began = {}
