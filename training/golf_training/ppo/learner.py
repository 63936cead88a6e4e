"""Proximal policy optimisation: gather a batch, estimate advantages, take some clipped steps."""

from functools import partial
from statistics import fmean
from typing import TypeVar

import torch
from torch import Tensor

from golf_agents import Bot
from golf_env import Rules
from golf_env.observers import Observer
from golf_training.learner import Average
from golf_training.networks import Network
from golf_training.networks.own import OWN
from golf_training.parallel.crew import Crew
from golf_training.parallel.processes import usable_cores
from golf_training.ppo.experience import Arrays
from golf_training.ppo.first_network import first_network
from golf_training.ppo.gatherer import Task
from golf_training.ppo.optimiser import Optimiser
from golf_training.ppo.part import Part
from golf_training.ppo.settings import PpoSettings
from golf_training.schedules import learning_rate_at
from golf_training.torch_settings import torch_seeded, torch_threads

Value = TypeVar("Value")

MOST_PROCESSES = 8


class PpoLearner:
    """One worker's part of a run.

    `start` is a network to go on from. With an `opponent`, the learner plays against that bot and
    not itself. Worker number `worker` of `workers` plays its part of the tables, and `average`
    keeps all their weights equal. That part has a share for each two threads, or for each set of house rules.
    """

    def __init__(
        self,
        rules: Rules,
        settings: PpoSettings,
        *,
        seed: int,
        device: torch.device,
        start: Network | None = None,
        opponent: Bot | None = None,
        observer: Observer | None = None,
        objective: str = "margin",
        threads: int = 1,
        worker: int = 0,
        workers: int = 1,
        average: Average | None = None,
    ) -> None:
        self.settings, self.steps = settings, 0
        with torch_seeded(seed):
            self.network = first_network(rules, settings, observer, objective, start).to(device)
        # A user's module may keep statistics, or be of a class that another process cannot import.
        is_divisible = device.type == "cpu" and self.network.shape["kind"] != OWN
        threads, self._torch_threads = (threads, 1) if is_divisible else (1, threads)
        is_ahead = threads > 1 and not settings.house_rules
        cores_a_part, self._shares = 1 + is_ahead, settings.house_rules or max(threads // 2, 1)
        self._task = task = Task(
            _as_played(settings, is_ahead),
            (seed, worker),
            opponent,
            objective,
            self._shares * workers,
            is_ahead,
        )
        count = min(max(min(threads, usable_cores(), MOST_PROCESSES) // cores_a_part, 1), self._shares)
        own, *others = (range(index, self._shares, count) for index in range(count))
        self._crew = Crew(
            partial(Part, self.network, task, own),
            [partial(Part.warmed_up, self.network, task, numbers) for numbers in others],
        )
        self._optimiser = Optimiser(
            self._crew.own.weights, average, decay=settings.weight_decay, nesterov=settings.nesterov
        )

    def iterate(self, progress: float) -> dict[str, float]:
        settings, crew, weights = self._task.settings, self._crew, self._optimiser.weights
        step = self.steps + 1
        seed = int(self._task.stream(0, step).generate_state(1)[0])
        with torch_threads(self._torch_threads), torch_seeded(seed):
            steps = sum(_in_order(crew.ask(Part.gather, weights, step)))
            for minibatch in range(settings.epochs * settings.minibatches):
                gradients = torch.stack(_in_order(crew.ask(Part.gradients, weights, minibatch, progress)))
                self._optimiser.step(gradients.mean(0), learning_rate_at(settings, progress))
        self.steps += steps
        figures = _in_order(crew.ask(Part.figures))
        return {name: fmean(each[name] for each in figures) for name in figures[0]}

    def state(self) -> dict[str, Tensor]:
        state = {"steps": torch.tensor(self.steps), **self._live_tensors()}
        for place, arrays in enumerate(_in_order(self._crew.ask(Part.state))):
            state |= {f"rollout{place or ''}.{key}": torch.from_numpy(array) for key, array in arrays.items()}
        return {name: tensor.to("cpu", copy=True) for name, tensor in state.items()}

    def restore(self, state: dict[str, Tensor]) -> None:
        """With another number of shares than before, the deals in progress are dropped."""
        self.steps = int(state["steps"])
        for name, tensor in self._live_tensors().items():
            tensor.copy_(state[name])
        stored: dict[int, Arrays] = {}
        for name, tensor in state.items():
            if name.startswith("rollout"):
                place, _, key = name.removeprefix("rollout").partition(".")
                stored.setdefault(int(place or 0), {})[key] = tensor.numpy()
        if not stored or len(stored) == self._shares:
            self._crew.ask(Part.restore, stored)

    def _live_tensors(self) -> dict[str, Tensor]:
        """The optimiser's, and what else a user's module holds, such as running statistics."""
        tensors = {f"optimiser.{name}": tensor for name, tensor in self._optimiser.state().items()}
        if self.network.shape["kind"] == OWN:
            held = self.network.state_dict(keep_vars=True)
            tensors |= {
                f"network.{name}": tensor for name, tensor in held.items() if not tensor.requires_grad
            }
        return tensors


def _as_played(settings: PpoSettings, is_ahead: bool) -> PpoSettings:
    """Gathered ahead, an update is in halves, or the weights that play would lag too far."""
    if not is_ahead or not (half := settings.minibatches // 2):
        return settings
    batch = settings.batch * half // settings.minibatches
    return settings.model_copy(update={"minibatches": half, "batch": batch})


def _in_order(parts: list[dict[int, Value]]) -> list[Value]:
    by_number = {number: value for part in parts for number, value in part.items()}
    return [by_number[number] for number in sorted(by_number)]
