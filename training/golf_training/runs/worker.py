"""One copy of a run's learner: in this process, in another, or on Ray."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pkgutil import resolve_name
from typing import Any, NamedTuple

import torch
from safetensors.torch import load

from golf_agents.user_code import blamed_on, import_named
from golf_env import GolfError
from golf_env.documents.spelling import shown
from golf_training.learner import Learner, Task
from golf_training.networks import Network
from golf_training.networks.own import OwnNetwork
from golf_training.runs.packing import packed, packed_tensors, unpacked
from golf_training.runs.plan import Plan
from golf_training.runs.start import start_network
from golf_training.torch_settings import compile_timer, device_named, seeded, torch_set_up


class Update(NamedTuple):
    metrics: dict[str, float]
    steps: int
    compile_seconds: float


class Worker:
    """Every random choice follows from the seed, the rank and the steps so far, so no stream needs saving."""

    def __init__(self, plan: Plan, device: str, threads: int = 1, rank: int = 0, world_size: int = 1) -> None:
        config, self._own_name, self._threads = plan.config, plan.own_code.get("learner"), threads
        with torch_set_up(1), seeded(config.seed):
            self._task = Task(
                config.rules,
                dict(config.settings) if plan.learner else config.section.model_dump(),
                config.seed,
                device_named(device),
                config.observation,
                config.history_length,
                config.objective,
                {key: plan.bot(key) for key in config.bots() if "opponent" in key},
                start_network(plan),
                rank,
                world_size,
                config.pool,
            )
            make = _own_learner(plan.learner) if plan.learner else resolve_name(config.section.learner)
            with self._blame():
                self.learner: Learner = make(self._task)

    @property
    def network(self) -> Network:
        """The learner's module, as checkpoints play it."""
        if (module := getattr(self.learner, "module", None)) is None:
            raise GolfError(f"{self._own_name} has no `module`; set it to a torch module in __init__")
        if isinstance(module, Network):
            return module
        network = OwnNetwork(self._task.rules, self._task.observer, module, needs_value=False)
        if self._task.objective == "match":
            network.heed_match()
        return network

    def iterate(self, progress: float, steps: int, attempt: int) -> Update:
        """`steps` are those of all ranks so far, and the update has the new ones of this rank."""
        task, learner = self._task, self.learner
        learner.steps = steps
        with torch_set_up(self._threads), seeded(task.seed, task.rank, steps, attempt):
            with self._blame(), compile_timer() as compiling:
                metrics = learner.iterate(progress)
            if task.world_size > 1:  # Such as running statistics, which no gradient keeps equal.
                buffers = dict(learner.module.named_buffers())
                for name in sorted(buffers.keys() & learner.module.state_dict().keys()):
                    torch.distributed.broadcast(buffers[name], 0)
        if not all(parameter.isfinite().all() for parameter in learner.module.parameters()):
            raise FloatingPointError("the weights are not finite")
        try:
            numbers = {str(name): float(value) for name, value in metrics.items()}
        except (AttributeError, TypeError, ValueError):
            raise GolfError(f"`iterate` returned {shown(metrics)}; return a dict of numbers") from None
        return Update(numbers, int(learner.steps) - steps, sum(compiling))

    def weights(self) -> bytes:
        return packed_tensors(self.network.state_dict())

    def load_weights(self, weights: bytes) -> None:
        self.network.load_state_dict(load(weights))

    def state(self) -> bytes:
        with self._blame():
            return packed(self.learner.state_dict())

    def load_state(self, state: bytes, steps: int) -> None:
        self.learner.steps = steps
        with self._blame():
            self.learner.load_state_dict(unpacked(state))

    def _blame(self) -> AbstractContextManager[None]:
        return blamed_on(self._own_name) if self._own_name else nullcontext()


def _own_learner(learner: Any) -> Callable[[Task], Learner]:
    found = import_named(learner) if isinstance(learner, str) else learner
    if not (isinstance(found, type) and issubclass(found, Learner)):
        raise GolfError(f"learner: give a subclass of golf_training.Learner, not {shown(found)}")
    return found
