"""The shares of a batch that one process plays, and works out the gradients of."""

from dataclasses import dataclass
from random import Random

import numpy as np
from torch import Tensor

from golf_agents import Bot
from golf_env.arrays import Ints
from golf_training.networks import Network, SlotNetwork
from golf_training.networks.adapt import tied
from golf_training.ppo.experience import Arrays
from golf_training.ppo.house_rules import draw_like
from golf_training.ppo.optimiser import Weights
from golf_training.ppo.rollout import Rollout
from golf_training.ppo.settings import PpoSettings
from golf_training.ppo.share import Share
from golf_training.ppo.teachers import teacher_for


@dataclass(frozen=True)
class Task:
    """What all of a worker's shares have in common."""

    settings: PpoSettings
    seed: tuple[int, int]
    opponent: Bot | None
    objective: str
    shares: int
    """Of all workers together."""

    def stream(self, share: int, step: int = 0) -> np.random.SeedSequence:
        """Every random choice follows from these numbers, so there is no stream to save."""
        return np.random.SeedSequence([*self.seed, step, share])


class Part:
    """Part `index` of `count` has each share whose number leaves that remainder. Results are by number."""

    def __init__(self, network: Network, task: Task, index: int, count: int) -> None:
        # Once glibc has freed a block this large, it reuses smaller ones instead of mapping new pages.
        np.empty(30 << 20, np.uint8)
        self.weights, self._network, self._task = Weights(network), network, task
        self._index, self._count = index, count
        self._shares: dict[int, Share] = {}
        self._minibatches: dict[int, list[Ints]] = {}

    def hold(self, numbers: range) -> None:
        """Makes those of these shares that it lacks, and drops all others."""
        own = [number for number in numbers if number % self._count == self._index]
        self._shares = {number: self._shares.get(number) or self._new_share(number) for number in own}

    def gather(self, weights: Tensor, first: int, step: int) -> None:
        """`first` is the lowest number in play."""
        self.weights.vector.copy_(weights)
        self._minibatches = {
            number: share.gather(np.random.default_rng(self._task.stream(number - first, step)))
            for number, share in self._shares.items()
        }

    def gradients(self, weights: Tensor, minibatch: int, progress: float) -> dict[int, Tensor]:
        self.weights.vector.copy_(weights)
        return {
            number: share.gradient(self._minibatches[number][minibatch], progress)
            for number, share in self._shares.items()
        }

    def finish(self) -> dict[int, tuple[int, dict[str, float]]]:
        """Drops the decisions that were learned from. Returns their number, and the figures to log."""
        learned = {}
        for number, share in self._shares.items():
            learned[number] = share.rollout.experience.judged, share.figures
            share.rollout.experience.keep_waiting_decisions()
        return learned

    def state(self) -> dict[int, Arrays]:
        return {number: share.rollout.state() for number, share in self._shares.items()}

    def restore(self, states: dict[int, Arrays]) -> None:
        for number, share in self._shares.items():
            share.rollout.restore(states[number])

    def _new_share(self, number: int) -> Share:
        task, settings, network = self._task, self._task.settings, self._network
        if settings.house_rules:
            assert isinstance(network, SlotNetwork)
            network = tied(network, draw_like(network.rules, Random(str((*task.seed, number)))))
        rollout = Rollout(
            network,
            settings,
            task.stream(number),
            opponent=task.opponent,
            objective=task.objective,
            shares=task.shares,
        )
        return Share(rollout, settings, self.weights, teacher_for(network) if settings.imitation else None)
