"""A network whose weights are shared between slots.

Each slot is read together with the slots that it can combine with. A trunk reads the slots' mean
and the state of the deal, and a head scores each slot's moves in the light of the trunk. What is
learned about one slot or rank thus holds for all of them.
"""

import numpy as np
import torch
from torch import Tensor, nn

from golf_agents.bot_file.graph import Graph, Value
from golf_agents.bot_file.slot_network import (
    CONTEXT,
    PLAIN_VERBS,
    SLOT_VERBS,
    points_per_unit,
    relations,
    trace_slots,
)
from golf_env import Rules
from golf_env.observers import Observer
from golf_env.observers.layout import OWN_SLOT_SIZE
from golf_training.networks.base import Network

__all__ = ["SlotNetwork", "points_per_unit"]


class SlotNetwork(Network):
    ties: Tensor

    def __init__(
        self, rules: Rules, observer: Observer | None = None, *, width: int, slot_width: int
    ) -> None:
        super().__init__(rules, observer, kind="slots", width=width, slot_width=slot_width)
        ties = relations(rules)
        self.kinds = ["slot", *ties]
        self.register_buffer("ties", torch.tensor(np.array([*ties.values()], np.float32)), persistent=False)
        self.points_per_unit = points_per_unit(rules)
        self.slot_in = nn.Linear(len(self.kinds) * OWN_SLOT_SIZE, slot_width)
        self.trunk_in = nn.Linear(CONTEXT + slot_width, width)
        self.trunk = nn.Linear(width, width)
        self.advice = nn.Linear(width, slot_width)
        self.slot_head = nn.Linear(slot_width, slot_width, bias=False)
        self.slot_out = nn.Linear(slot_width, SLOT_VERBS)
        self.plain_out = nn.Linear(width, PLAIN_VERBS + 1)
        for layer in self.children():
            if isinstance(layer, nn.Linear):
                nn.init.orthogonal_(layer.weight, 0.05 if layer in (self.slot_out, self.plain_out) else 1.0)

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        # Layers with several inputs add up a product for each, so that no gradient is found for observations.
        size, slots = len(observations), self.rules.slots
        own = observations[:, CONTEXT : CONTEXT + slots * OWN_SLOT_SIZE].view(size, slots, -1)
        own = own.transpose(0, 1).reshape(slots, -1)  # Slots first: mixing them is then one matrix product.
        own_reader, *readers = self.slot_in.weight.T.split(OWN_SLOT_SIZE)
        each = torch.addmm(self.slot_in.bias, own.view(-1, OWN_SLOT_SIZE), own_reader)
        for ties, reader in zip(self.ties, readers, strict=True):
            each.addmm_((ties @ own).view(-1, OWN_SLOT_SIZE), reader)
        each = each.relu_().view(slots, size, -1)

        context_reader, pool_reader = self.trunk_in.weight.T.tensor_split([CONTEXT])
        trunk = torch.addmm(self.trunk_in.bias, observations[:, :CONTEXT], context_reader)
        trunk = self.trunk(trunk.addmm_(each.sum(0), pool_reader, alpha=2 / slots).relu_()).relu_()
        advised = self.slot_head(each).add_(self.advice(trunk)).relu_()
        by_slot = _by_output(self.slot_out, advised.view(slots * size, -1)).view(-1, size)
        plain, margin = _by_output(self.plain_out, trunk).split(PLAIN_VERBS)
        return torch.cat([by_slot.T, plain.T], 1), margin[0] * self.points_per_unit

    def trace(self, graph: Graph, observations: Value) -> tuple[Value, Value]:
        return trace_slots(graph, self.rules, observations)


def _by_output(layer: nn.Linear, inputs: Tensor) -> Tensor:
    """`layer(inputs).T`. With few outputs it is twice as fast this way round."""
    return torch.addmm(layer.bias[:, None], layer.weight, inputs.T)
