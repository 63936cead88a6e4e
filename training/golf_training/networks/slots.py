"""A network whose weights are shared between slots.

Each slot is read together with the slots that it can combine with. A trunk reads the slots' mean
and the state of the deal, and a head scores each slot's moves in the light of the trunk. What is
learned about one slot or rank thus holds for all of them.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from golf_agents.bot_file.graph import Graph, Value
from golf_env import Rules
from golf_env.engine.spec import spec_of
from golf_env.engine.structs import SLOT_VERBS, Verb
from golf_env.observers.layout import DEAL_SIZE, OWN_SLOT_SIZE, SEAT_ROWS, SEAT_SIZE
from golf_env.rules.scoring import shapes
from golf_training.networks.base import Network

CONTEXT = DEAL_SIZE + SEAT_ROWS * SEAT_SIZE
PLAIN_VERBS = len(Verb) - SLOT_VERBS


def relations(rules: Rules) -> dict[str, NDArray[np.float64]]:
    """For each kind of shape that counts in these rules, how closely it ties each slot to each other."""
    matrices = {"slot": np.eye(rules.slots)}
    for kind, groups in shapes(rules).items():
        if getattr(rules.combinations, kind) is not None or (kind == "column" and rules.column_locks):
            shared = np.zeros((rules.slots, rules.slots))
            for group in groups:
                shared[np.ix_(group, group)] += 1 / np.sqrt(max(len(group) - 1, 1))
            np.fill_diagonal(shared, 0)
            matrices[kind] = shared / 2 if kind == "square" else shared
    return matrices


def points_per_unit(rules: Rules) -> float:
    """A margin of this many points is of ordinary size for the rules' deck."""
    return 2 / float(spec_of(rules)["unit"])


class SlotNetwork(Network):
    ties: Tensor

    def __init__(self, rules: Rules, *, width: int, slot_width: int) -> None:
        super().__init__(rules, kind="slots", width=width, slot_width=slot_width)
        ties = relations(rules)
        self.kinds = list(ties)
        stacked = np.stack(list(ties.values()), dtype=np.float32)
        self.register_buffer("ties", torch.from_numpy(stacked[1:]), persistent=False)
        self.points_per_unit = points_per_unit(rules)
        self.slot_in = nn.Linear(len(ties) * OWN_SLOT_SIZE, slot_width)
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
        size, slots = len(observations), self.rules.slots
        own = observations[:, CONTEXT : CONTEXT + slots * OWN_SLOT_SIZE].view(size, slots, -1)
        own = own.transpose(0, 1).reshape(slots, -1)  # Slots first: mixing them is then one matrix product.
        readers = torch.split(self.slot_in.weight.T, OWN_SLOT_SIZE)
        each = torch.addmm(self.slot_in.bias, own.view(-1, OWN_SLOT_SIZE), readers[0])
        for ties, reader in zip(self.ties, readers[1:], strict=True):
            each.addmm_((ties @ own).view(-1, OWN_SLOT_SIZE), reader)
        pooled = each.relu_().view(slots, size, -1).sum(0) * (2 / slots)
        trunk = self.trunk_in(torch.cat([observations[:, :CONTEXT], pooled], 1)).relu_()
        trunk = self.trunk(trunk).relu_()
        advised = (self.slot_head(each).view(slots, size, -1) + self.advice(trunk)).relu_()
        plain = self.plain_out(trunk)
        logits = torch.cat([self.slot_out(advised).permute(1, 2, 0).reshape(size, -1), plain[:, :-1]], 1)
        return logits, plain[:, -1] * self.points_per_unit

    def trace(self, graph: Graph, observations: Value) -> tuple[Value, Value]:
        slots = self.rules.slots
        own = observations.columns(CONTEXT, CONTEXT + slots * OWN_SLOT_SIZE).reshape(0, slots, -1)
        related = [own, *(graph.constant(ties) @ own for ties in self.ties.cpu().numpy())]
        each = graph.linear(graph.join(related, 2), "slot_in").relu()
        trunk = graph.join([observations.columns(0, CONTEXT), each.sum(1) * (2 / slots)], 1)
        trunk = graph.linear(graph.linear(trunk, "trunk_in").relu(), "trunk").relu()
        advised = (graph.linear(each, "slot_head") + graph.linear(trunk, "advice").unsqueeze(1)).relu()
        by_slot = graph.node("Transpose", graph.linear(advised, "slot_out"), perm=[0, 2, 1]).reshape(0, -1)
        plain = graph.linear(trunk, "plain_out")
        logits = graph.join([by_slot, plain.columns(0, PLAIN_VERBS)], 1)
        return logits, plain.pick(PLAIN_VERBS, 1) * self.points_per_unit
