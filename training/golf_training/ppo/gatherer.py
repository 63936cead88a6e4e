"""Gathers some shares of each batch."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from golf_agents import Bot
from golf_training.networks import Network
from golf_training.ppo.experience import Arrays
from golf_training.ppo.rollout import Rollout
from golf_training.ppo.settings import PpoSettings, for_warming_up
from golf_training.ppo.share import Share, gather_share


@dataclass(frozen=True)
class Task:
    """What all of a worker's shares have in common."""

    settings: PpoSettings
    seed: tuple[int, int]
    opponent: Bot | None
    objective: str
    shares: int
    """Of all workers together."""
    is_ahead: bool = False
    """Whether each batch is gathered while the one before it is learned."""

    def stream(self, share: int, step: int = 0) -> np.random.SeedSequence:
        """Every random choice follows from these numbers, so there is no stream to save."""
        return np.random.SeedSequence([*self.seed, step, share])

    def for_warming_up(self) -> "Task":
        return replace(self, settings=for_warming_up(self.settings), shares=1, is_ahead=False)


class Gatherer:
    """Has a share's tables for each of `networks`, first dealt at `step`. Results are by their numbers."""

    def __init__(self, networks: dict[int, Network], task: Task, step: int = 0) -> None:
        # Once glibc has freed a block this large, it reuses smaller ones instead of mapping new pages.
        np.empty(30 << 20, np.uint8)
        self._task, rollout = task, partial(Rollout, opponent=task.opponent, objective=task.objective)
        self.rollouts = {
            number: rollout(network, task.settings, task.stream(number, step), shares=task.shares)
            for number, network in networks.items()
        }

    def gather(self, step: int) -> dict[int, Share]:
        task = self._task
        return {
            number: gather_share(rollout, task.settings, np.random.default_rng(task.stream(number, step)))
            for number, rollout in self.rollouts.items()
        }

    def state(self) -> dict[int, Arrays]:
        return {number: rollout.state() for number, rollout in self.rollouts.items()}

    def restore(self, states: dict[int, Arrays]) -> None:
        for number, rollout in self.rollouts.items():
            rollout.restore(states[number])
