"""What a run needs of any algorithm, and what it gives one."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import torch
from torch import nn

import golf_env
from golf_agents import Bot
from golf_env import Batch, Rules
from golf_env.observers import Observer, observer_for
from golf_env.rules.scoring import points_per_unit
from golf_training.networks import Network, default_network

CPU = torch.device("cpu")


@dataclass(frozen=True)
class Task:
    """What a learner is to learn. Most fields are keys of the config."""

    rules: Rules
    settings: dict[str, Any] = field(default_factory=dict)
    """The config's `settings`; for an algorithm of ours, its section."""
    seed: int = 0
    device: torch.device = CPU
    observation: str = "features"
    history_length: int | None = None
    objective: str = "margin"
    bots: Mapping[str, Bot] = field(default_factory=dict)
    """The opponents that the config names, by key, such as `opponent`."""
    network: Network | None = None
    """That of `start_from` or `--network`. Without one, the learner makes its own."""
    rank: int = 0
    world_size: int = 1
    """How many copies of a `data_parallel` learner there are, each in a process and with a `rank`."""
    pool: tuple[str, ...] = ()
    """Where the config's `opponent` is a list: for each entry, `self`, `past` or its key in `bots`."""

    @property
    def observer(self) -> Observer:
        if self.network:
            return self.network.observer
        return observer_for(self.rules, self.observation, self.history_length)

    @cached_property
    def unit(self) -> float:
        """The points by which a deal's margins usually differ. Errors of values are best measured in it."""
        return points_per_unit(self.rules)

    def make_network(self, width: int = 128, slot_width: int = 32) -> Network:
        """On the device: `network`, or without one the built-in network for the observation."""
        network = self.network or default_network(self.observer, width, slot_width)
        if self.objective == "match":
            network.heed_match()
        return network.to(self.device)

    def batch(self, tables: int, **options: Any) -> Batch:
        """`golf_env.batch` for this task, with this rank's own cards. Against a bot it is on the CPU."""
        bots, has_past = self.bots.values(), "past" in self.pool
        usual: dict[str, Any] = {
            "device": str(self.device) if self.device.type == "cuda" and not (bots or has_past) else "cpu",
            "record": any(bot.needs_views or bot.history_length > 0 for bot in bots),
            "shared_buffers": True,
        }
        if self.objective == "match":
            usual |= {"episode": "match", "reward": "win"}
        seed = np.random.SeedSequence(self.seed, spawn_key=(1, self.rank))  # No evaluation has these cards.
        return golf_env.batch(self.rules, tables, seed, **usual | self.observer.as_json() | options)

    def average_gradients(self, module: nn.Module) -> None:
        """Replaces each gradient by its mean over all ranks, in one exchange. A missing one counts as 0."""
        if self.world_size > 1:
            learned = [parameter for parameter in module.parameters() if parameter.requires_grad]
            parts = [torch.zeros_like(each) if each.grad is None else each.grad for each in learned]
            flat = nn.utils.parameters_to_vector(parts) / self.world_size
            exchange = torch.distributed.all_reduce(flat, async_op=True)
            while flat.is_cpu and sys.platform != "win32" and not exchange.is_completed():
                os.sched_yield()  # A rank that sleeps here is often woken on the core of another.
            exchange.wait()
            means = flat.split_with_sizes([part.numel() for part in parts])
            for parameter, mean in zip(learned, means, strict=True):
                parameter.grad = mean.view_as(parameter)


class Learner(ABC):
    """An algorithm. A run keeps its `module` and `steps`, and seeds torch, NumPy and `random` for it."""

    module: nn.Module
    """What checkpoints play and export: a module as `to_bot` takes it."""
    steps: int = 0
    """The decisions learned from so far."""
    data_parallel: ClassVar[bool] = False
    """Whether copies of it can share a run, by `Task.average_gradients`."""

    def __init__(self, task: Task) -> None:
        self.task = task

    @abstractmethod
    def iterate(self, progress: float) -> dict[str, float]:
        """Plays and learns for a moment, and returns metrics to log. `progress` runs from 0 to 1."""

    @abstractmethod
    def state_dict(self) -> dict[str, Any]:
        """All else that resuming needs: nested dicts and lists of tensors, arrays and plain values."""

    @abstractmethod
    def load_state_dict(self, state: dict[str, Any]) -> None: ...
