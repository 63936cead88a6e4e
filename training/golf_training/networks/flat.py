"""A plain network: one stack of layers for the moves and one for the margin, as Stable-Baselines3 has."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from golf_agents.bot_file.graph import Graph, Value
from golf_env import Rules
from golf_env.moves import move_names
from golf_env.observers import Observer
from golf_training.networks.base import Network, Seen

ACTIVATIONS: dict[str, type[nn.Module]] = {
    "Relu": nn.ReLU,
    "Tanh": nn.Tanh,
    "Elu": nn.ELU,
    "LeakyRelu": nn.LeakyReLU,
    "Sigmoid": nn.Sigmoid,
}
"""By their ONNX operators, whose default parameters are torch's."""


class FlatNetwork(Network):
    """`actor` and `critic` list the widths of hidden layers. The critic's output is in units of `points`.

    With `reads_mask`, the action mask follows the observation as input. With `normalizes`, each input
    is shifted, scaled and clipped first.
    """

    shift: Tensor
    scale: Tensor
    limit: Tensor

    def __init__(
        self,
        rules: Rules,
        observer: Observer | None = None,
        *,
        actor: Sequence[int],
        critic: Sequence[int],
        activation: str = "Relu",
        points: float = 1.0,
        reads_mask: bool = False,
        normalizes: bool = False,
        reads_match: bool = False,
    ) -> None:
        super().__init__(
            rules,
            observer,
            kind="flat",
            actor=list(actor),
            critic=list(critic),
            activation=activation,
            points=points,
            reads_mask=reads_mask,
            normalizes=normalizes,
            reads_match=reads_match,
        )
        actions = len(move_names(rules))
        inputs = self.observer.size + reads_mask * actions
        self.actor = _layers([inputs, *actor, actions], last_gain=0.01)
        self.critic = _layers([inputs, *critic, 1], last_gain=1.0)
        self.activation = ACTIVATIONS[activation]()
        if normalizes:
            for name, start in {"shift": 0.0, "scale": 1.0, "limit": torch.inf}.items():
                self.register_buffer(name, torch.full((inputs,), start))

    def read(self, seen: Seen) -> tuple[Tensor, Tensor]:
        inputs = seen["observation"]
        if self.shape["reads_mask"]:
            inputs = torch.cat([inputs, seen["action_mask"].float()], 1)
        return self.forward(inputs)

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        if self.shape["normalizes"]:
            inputs = ((inputs - self.shift) * self.scale).clamp(-self.limit, self.limit)

        def through(layers: nn.ModuleList) -> Tensor:
            first, *others = layers
            values: Tensor = first(inputs)
            for layer in others:
                values = layer(self.activation(values))
            return values

        return through(self.actor), through(self.critic)[:, 0] * self.shape["points"]

    def trace(self, graph: Graph, observations: Value) -> tuple[Value, Value]:
        inputs = observations
        if self.shape["reads_mask"]:
            inputs = graph.join([observations, Value(graph, "action_mask")], 1)
        if self.shape["normalizes"]:
            shift, scale, limit = (graph.weights[name] for name in ("shift", "scale", "limit"))
            inputs = ((inputs - shift) * scale).cap(limit).floor(0 - limit)

        def through(stack: str) -> Value:
            values = graph.linear(inputs, f"{stack}.0")
            for depth in range(len(self.shape[stack])):
                values = graph.linear(graph.node(self.shape["activation"], values), f"{stack}.{depth + 1}")
            return values

        return through("actor"), through("critic").pick(0, 1) * self.shape["points"]


def _layers(widths: Sequence[int], last_gain: float) -> nn.ModuleList:
    layers = [nn.Linear(inputs, outputs) for inputs, outputs in pairwise(widths)]
    for layer in layers:
        nn.init.orthogonal_(layer.weight, last_gain if layer is layers[-1] else 2**0.5)
        nn.init.zeros_(layer.bias)
    return nn.ModuleList(layers)
