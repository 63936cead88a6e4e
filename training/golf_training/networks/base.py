"""What checkpoints and export need of a network."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from torch import Tensor, nn

from golf_agents.bot_file.graph import Graph, Value
from golf_env import Rules
from golf_env.observers import Observer, observer_for

Seen = Mapping[str, Tensor]
"""What an observer gives, as tensors with a row for each decision."""


class Network(nn.Module, ABC):
    """From observations to a logit for each action, and the expected margin in points."""

    def __init__(self, rules: Rules, observer: Observer | None = None, **shape: Any) -> None:
        super().__init__()
        self.rules, self.observer = rules, observer or observer_for(rules)
        self.shape = shape
        """Plain data from which `build_network` makes a network like this one."""

    def read(self, seen: Seen) -> tuple[Tensor, Tensor]:
        """Calls `forward` with the parts of the observation that it takes."""
        outputs: tuple[Tensor, Tensor] = self(seen["observation"])
        return outputs

    @abstractmethod
    def trace(self, graph: Graph, observations: Value) -> tuple[Value, Value]:
        """`forward` again, as ONNX nodes. Each entry of `state_dict` is in the graph as a weight."""
