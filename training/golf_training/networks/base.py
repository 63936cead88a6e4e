"""What checkpoints and export need of a network."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn

from golf_agents.bot_file.graph import Graph, Value
from golf_env import Rules
from golf_env.observers import Observer, observer_for
from golf_env.tables import Decisions

Seen = Mapping[str, Tensor]
"""What an observer gives, as tensors with a row for each decision."""


class Network(nn.Module):
    """From observations to a logit for each action, and the expected margin in points."""

    def __init__(self, rules: Rules, observer: Observer | None = None, **shape: Any) -> None:
        super().__init__()
        self.rules, self.observer = rules, observer or observer_for(rules)
        self.shape = shape
        """Plain data from which `build_network` makes a network like this one."""

    def heed_match(self) -> None:
        """Lets its bot see the totals. Where `reads_match` is false, it is shown each deal as a lone one."""
        if "reads_match" in self.shape:
            self.shape["reads_match"] = True

    def see(self, decisions: Decisions) -> Seen:
        """What it reads of those decisions, on its own device."""
        device = next((tensor.device for tensor in chain(self.parameters(), self.buffers())), "cpu")
        seen = self.observer.observe(decisions)
        return {key: torch.from_numpy(part).to(device) for key, part in seen.items()}

    def read(self, seen: Seen) -> tuple[Tensor, Tensor]:
        """Calls `forward` with the parts of the observation that it takes."""
        outputs: tuple[Tensor, Tensor] = self(seen["observation"])
        return outputs

    def inference_mode(self) -> AbstractContextManager[None]:
        """For many calls between which the weights stay as they are, and no gradient is needed."""
        return torch.no_grad()

    def trace(self, graph: Graph, observations: Value) -> tuple[Value, Value]:
        """`forward` again, as ONNX nodes. Each entry of `state_dict` is in the graph as a weight."""
        raise NotImplementedError
