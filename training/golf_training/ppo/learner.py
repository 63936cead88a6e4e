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
from golf_training.parallel.crew import Crew
from golf_training.parallel.processes import usable_cores
from golf_training.ppo.experience import Arrays
from golf_training.ppo.first_network import first_network
from golf_training.ppo.optimiser import Optimiser
from golf_training.ppo.part import Part, Task
from golf_training.ppo.settings import PpoSettings
from golf_training.ppo.torch_settings import torch_seeded, torch_threads
from golf_training.schedules import learning_rate_at

Value = TypeVar("Value")

MOST_PROCESSES = 8
WARM_UP = PpoSettings(tables=8, batch=256, minibatches=1)
"""One update with these runs every kernel."""


class PpoLearner:
    """One worker's part of a run.

    `start` is a network to go on from. With an `opponent`, the learner plays against that bot and
    not itself. Worker number `worker` of `workers` plays its part of the tables, and `average`
    keeps all their weights equal. That part has a share for each thread, or for each set of house rules.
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
        is_divisible = device.type == "cpu" and self.network.shape["kind"] != "own"
        threads, self._torch_threads = (threads, 1) if is_divisible else (1, threads)
        self._numbers = range(settings.house_rules or threads)
        """Of the shares in play. Under house rules, each update retires the oldest and adds the next."""
        self._task = task = Task(settings, (seed, worker), opponent, objective, len(self._numbers) * workers)
        count = min(threads, len(self._numbers), usable_cores(), MOST_PROCESSES)
        own = Part(self.network, task, 0, count)
        self._crew = Crew(own, [partial(_warm_part, self.network, task, n, count) for n in range(1, count)])
        self._crew.ask(Part.hold, self._numbers)
        self._optimiser = Optimiser(own.weights, average)

    def iterate(self, progress: float) -> dict[str, float]:
        settings, crew, weights, step = self.settings, self._crew, self._optimiser.weights, self.steps + 1
        seed = int(self._task.stream(0, step).generate_state(1)[0])
        with torch_threads(self._torch_threads), torch_seeded(seed):
            crew.ask(Part.gather, weights, self._numbers.start, step)
            for minibatch in range(settings.epochs * settings.minibatches):
                gradients = torch.stack(_in_order(crew.ask(Part.gradients, weights, minibatch, progress)))
                if settings.house_rules:  # Rules with large scores would drown the others.
                    gradients = torch.nn.functional.normalize(gradients)
                self._optimiser.step(gradients.mean(0), learning_rate_at(settings, progress))
        steps, figures = zip(*_in_order(crew.ask(Part.finish)), strict=True)
        self.steps += sum(steps)
        if settings.house_rules:
            self._move_to(self._numbers.start + 1)
        return {name: fmean(each[name] for each in figures) for name in figures[0]}

    def state(self) -> dict[str, Tensor]:
        state = {"steps": torch.tensor(self.steps), **self._live_tensors()}
        if self.settings.house_rules:
            state["first_share"] = torch.tensor(self._numbers.start)
        for place, arrays in enumerate(_in_order(self._crew.ask(Part.state))):
            state |= {f"rollout{place or ''}.{key}": torch.from_numpy(array) for key, array in arrays.items()}
        return {name: tensor.to("cpu", copy=True) for name, tensor in state.items()}

    def restore(self, state: dict[str, Tensor]) -> None:
        """With another number of shares than before, the deals in progress are dropped."""
        self.steps = int(state["steps"])
        for name, tensor in self._live_tensors().items():
            tensor.copy_(state[name])
        if self.settings.house_rules:
            self._move_to(int(state["first_share"]))
        stored: dict[int, Arrays] = {}
        for name, tensor in state.items():
            if name.startswith("rollout"):
                place, _, key = name.removeprefix("rollout").partition(".")
                stored.setdefault(self._numbers.start + int(place or 0), {})[key] = tensor.numpy()
        if not stored or len(stored) == len(self._numbers):
            self._crew.ask(Part.restore, stored)

    def _move_to(self, first: int) -> None:
        self._numbers = range(first, first + len(self._numbers))
        self._crew.ask(Part.hold, self._numbers)

    def _live_tensors(self) -> dict[str, Tensor]:
        """The optimiser's, and what else a user's module holds, such as running statistics."""
        tensors = {f"optimiser.{name}": tensor for name, tensor in self._optimiser.state().items()}
        if self.network.shape["kind"] == "own":
            held = self.network.state_dict(keep_vars=True)
            tensors |= {
                f"network.{name}": tensor for name, tensor in held.items() if not tensor.requires_grad
            }
        return tensors


def _warm_part(network: Network, task: Task, index: int, count: int) -> Part:
    """A helper's part, with the kernels loaded before the run's clock starts."""
    PpoLearner(network.rules, WARM_UP, seed=0, device=torch.device("cpu"), observer=network.observer).iterate(
        0
    )
    return Part(network, task, index, count)


def _in_order(parts: list[dict[int, Value]]) -> list[Value]:
    by_number = {number: value for part in parts for number, value in part.items()}
    return [by_number[number] for number in sorted(by_number)]
