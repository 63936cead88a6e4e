"""The shares of a batch that one process works out the gradients of."""

from copy import deepcopy
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from golf_env.rules.scoring import points_per_unit
from golf_training.networks import Network, SlotNetwork
from golf_training.networks.adapt import tied
from golf_training.ppo.ahead import GathererAhead
from golf_training.ppo.experience import Arrays
from golf_training.ppo.gatherer import Gatherer, Task
from golf_training.ppo.house_rules import draw_like
from golf_training.ppo.loss import FIGURES, Terms, imitation_slopes, loss_slopes
from golf_training.ppo.optimiser import Weights
from golf_training.ppo.share import Share
from golf_training.ppo.teachers import teacher_for
from golf_training.schedules import entropy_at, imitation_at


class Student(NamedTuple):
    """The network under one share's rules."""

    network: Network
    unit: float
    teacher: Network | None


class Part:
    """It has the shares of those `numbers`, and its results are by number.

    Shares have nothing in common but the network's weights, so each can have a process and its own rules.
    """

    def __init__(self, network: Network, task: Task, numbers: range) -> None:
        self.weights, self._network, self._task, self._numbers = Weights(network), network, task, numbers
        networks = {} if task.settings.house_rules else dict.fromkeys(numbers, network)
        self._students = {number: self._student(each) for number, each in networks.items()}
        self._gatherer = (
            GathererAhead(network, self.weights, numbers, task) if task.is_ahead else Gatherer(networks, task)
        )
        self._shares: dict[int, Share] = {}

    @classmethod
    def warmed_up(cls, network: Network, task: Task, numbers: range) -> "Part":
        """With the kernels loaded, so that a helper does not do that on the run's clock."""
        small = cls(network, task.for_warming_up(), range(1))
        small.gather(small.weights.vector, 0)
        small.gradients(small.weights.vector, 0, 0)
        return cls(network, task, numbers)

    def gather(self, weights: Tensor, step: int) -> dict[int, int]:
        """Takes the next batch, and returns each share's steps. House rules last for one batch."""
        self.weights.vector.copy_(weights)
        self._shares, gatherer = {}, self._gatherer
        if self._task.settings.house_rules:
            networks = {number: self._under_drawn_rules(number, step) for number in self._numbers}
            self._students = {number: self._student(each) for number, each in networks.items()}
            gatherer = Gatherer(networks, self._task, step)
        self._shares = gatherer.gather(step)
        return {number: share.steps for number, share in self._shares.items()}

    def gradients(self, weights: Tensor, minibatch: int, progress: float) -> dict[int, Tensor]:
        """Of the mean loss of that minibatch of each share."""
        self.weights.vector.copy_(weights)
        return {number: self._gradient(number, minibatch, progress) for number in self._numbers}

    def figures(self) -> dict[int, dict[str, float]]:
        """About the latest batch, and the latest minibatch's loss."""
        return {number: share.figures for number, share in self._shares.items()}

    def state(self) -> dict[int, Arrays]:
        return self._gatherer.state()

    def restore(self, states: dict[int, Arrays]) -> None:
        self._gatherer.restore(states)

    def _gradient(self, number: int, minibatch: int, progress: float) -> Tensor:
        settings, device = self._task.settings, self.weights.vector.device
        (network, unit, teacher), share = self._students[number], self._shares[number]
        rows = share.minibatches[minibatch]
        arrays = {name: array[rows] for name, array in share.seen.items()}
        seen = {name: torch.from_numpy(array).to(device) for name, array in arrays.items()}
        outputs = network.read(seen)
        logits, values = (output.detach().cpu().numpy() for output in outputs)
        slopes = np.zeros_like(logits), np.zeros_like(values)
        terms = Terms(settings.clip, entropy_at(settings, progress), settings.value_weight, unit)
        sums = loss_slopes(terms, share.batch.at(rows), arrays["action_mask"], logits, values, *slopes)
        share.figures.update(zip(FIGURES, np.divide(sums, len(values)).tolist(), strict=True))

        by_logit, by_value = (torch.from_numpy(slope).to(device) for slope in slopes)
        if teacher and (weight := imitation_at(settings, progress)):
            with torch.no_grad():
                taught = teacher.read(seen)[0] + seen.get("leads", 0)
                by_logit += weight * imitation_slopes(outputs[0], taught, seen["action_mask"])
        gradient = self.weights.gradient(outputs, [by_logit, by_value])
        if settings.house_rules:  # Each set counts by the points at stake, however large its errors are.
            return torch.nn.functional.normalize(gradient, dim=0).mul_(share.spread)
        return gradient.div_(len(values))

    def _student(self, network: Network) -> Student:
        settings = self._task.settings
        teacher = (
            deepcopy(network) if settings.distil else teacher_for(network) if settings.imitation else None
        )
        return Student(network, points_per_unit(network.rules), teacher)

    def _under_drawn_rules(self, number: int, step: int) -> Network:
        assert isinstance(self._network, SlotNetwork)
        chance = Random(str((*self._task.seed, step, number)))
        return tied(self._network, draw_like(self._network.rules, chance))
