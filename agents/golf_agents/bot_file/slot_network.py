"""The slot network as ONNX nodes. `golf_training.networks.slots` is the same in torch, and explains it.

It stands here so that the generalist's weights can be written out for any rules in a plain install.
"""

import numpy as np
from numpy.typing import NDArray

from golf_agents.bot_file.graph import Graph, Value
from golf_env import Rules, moves
from golf_env.observers.layout import DEAL_SIZE, OWN_SLOT_SIZE, SEAT_ROWS, SEAT_SIZE
from golf_env.rules.scoring import shapes, unit_of

CONTEXT = DEAL_SIZE + SEAT_ROWS * SEAT_SIZE
SLOT_VERBS, PLAIN_VERBS = len(moves.SLOT_VERBS), len(moves.PLAIN_VERBS)


def relations(rules: Rules) -> dict[str, NDArray[np.float32]]:
    """For each kind of shape that counts in these rules, how closely it ties each slot to each other."""
    matrices = {}
    for kind, groups in shapes(rules).items():
        if getattr(rules.combinations, kind) is not None or (kind == "column" and rules.column_locks):
            shared = np.zeros((rules.slots, rules.slots))
            for group in groups:
                shared[np.ix_(group, group)] += 1 / np.sqrt(max(len(group) - 1, 1))
            np.fill_diagonal(shared, 0)
            matrices[kind] = (shared / 2 if kind == "square" else shared).astype(np.float32)
    return matrices


def points_per_unit(rules: Rules) -> float:
    """A margin of this many points is of ordinary size for the rules' deck."""
    return 2 / unit_of(rules)


def trace_slots(graph: Graph, rules: Rules, observations: Value) -> tuple[Value, Value]:
    """The logits and the expected margin."""
    slots = rules.slots
    own = observations.columns(CONTEXT, CONTEXT + slots * OWN_SLOT_SIZE).reshape(0, slots, -1)
    related = [own, *(graph.constant(ties) @ own for ties in relations(rules).values())]
    each = graph.linear(graph.join(related, 2), "slot_in").relu()
    trunk = graph.join([observations.columns(0, CONTEXT), each.sum(1) * (2 / slots)], 1)
    trunk = graph.linear(graph.linear(trunk, "trunk_in").relu(), "trunk").relu()
    advised = (graph.linear(each, "slot_head") + graph.linear(trunk, "advice").unsqueeze(1)).relu()
    by_slot = graph.node("Transpose", graph.linear(advised, "slot_out"), perm=[0, 2, 1]).reshape(0, -1)
    plain = graph.linear(trunk, "plain_out")
    logits = graph.join([by_slot, plain.columns(0, PLAIN_VERBS)], 1)
    return logits, plain.pick(PLAIN_VERBS, 1) * points_per_unit(rules)
