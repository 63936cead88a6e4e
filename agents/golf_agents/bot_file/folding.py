"""How the rules bear on a slot network that is told them.

They are the same for every decision, so they fold into the weights of an ordinary slot network, and cost
a move nothing. Stored weights depend on the order and the meaning of everything here.
"""

from collections.abc import Callable, Mapping
from typing import Any, get_args

import numpy as np

from golf_env import Rules
from golf_env.arrays import Floats
from golf_env.rules.options import Power
from golf_env.rules.scoring import points_per_unit

Array = Any
"""Of NumPy or of torch."""
Join = Callable[[list[Array]], Array]
"""That library's `concatenate`."""

LAYERS = ("slot_in", "trunk_in", "trunk", "advice", "slot_head", "slot_out", "plain_out")
FIRST_NUMBERS = 40
"""How many `rule_numbers` a network is told unless it reads `any_rules`."""


def folded(weights: Mapping[str, Array], numbers: Array, join: Join) -> dict[str, Array]:
    """The weights and biases of LAYERS under the rules that `numbers` describe.

    `told` shifts a layer's units, `gates` scale them, and `terms` add matrices of rank one to its weights.
    """
    code = numbers
    if "encoder.0.weight" in weights:
        code = join([numbers[:FIRST_NUMBERS], encoded(weights, numbers), numbers[FIRST_NUMBERS:]])
    result: dict[str, Array] = {}
    for layer in LAYERS:
        weight, bias = weights[f"{layer}.weight"], weights.get(f"{layer}.bias")
        if (told := weights.get(f"told.{layer}.weight")) is not None:
            bias = bias + told @ code
        if (gate := weights.get(f"gates.{layer}.weight")) is not None:
            gates = gate @ numbers + 1
            weight, bias = weight * gates[:, None], bias * gates
        if (sizes := weights.get(f"terms.{layer}.sizes.weight")) is not None:
            reads, writes = (weights[f"terms.{layer}.{side}.weight"] for side in ("reads", "writes"))
            weight = weight + (writes * (sizes @ code)) @ reads
        result |= {f"{layer}.weight": weight} | ({} if bias is None else {f"{layer}.bias": bias})
    return result


def encoded(weights: Mapping[str, Array], numbers: Array) -> Array:
    """What options mean together. Rectified units would not do: training switches them all off for good."""
    mixes = abs(weights["encoder.0.weight"] @ numbers + weights["encoder.0.bias"])
    code = weights["encoder.1.weight"] @ mixes + weights["encoder.1.bias"]
    return code / (1 + code * code) ** 0.5


def rule_numbers(rules: Rules) -> Floats:
    """The rules of a deal as numbers of about -1 to 1. Points are measured by the spread of the deck."""
    values, copies = np.array([rules.values[rank] for rank in rules.ranks]), rules.copies(rules.min_players)
    powers = np.array([rules.powers.get(rank) for rank in rules.ranks])
    mean, unit = np.average(values, weights=copies), points_per_unit(rules)
    scored = rules.combinations

    def saving(points: int | None, cards: int) -> float:
        return 0.0 if points is None else float(np.tanh((cards * mean - points) / unit / 4))

    several = min((count for count in scored.equal if count > 2), default=0)
    penalty, bonus = rules.closer_penalty - rules.closing_bonus, rules.closer_bonus + rules.closing_bonus
    numbers = [
        rules.slots / 6 - 1,
        6 / max(rules.slots, 3) - 1,
        min(rules.rows, 4) - 2,
        *np.tanh([mean / unit, (values.min() - mean) / unit + 1, (values.max() - mean) / unit - 1]),
        np.tanh(sum(copies) / 50 - 1),
        saving(scored.column, rules.rows),
        saving(scored.row, rules.columns),
        saving(scored.diagonal, rules.rows),
        saving(scored.square, 4),
        saving(scored.equal.get(2), 2),
        saving(scored.equal.get(several), several),
        scored.optional,
        bool(scored.column_bonus),
        2 * (rules.opening_flips + len(rules.flip_slots)) / rules.slots,
        2 * (rules.opening_peeks + len(rules.peek_slots)) / rules.slots,
        rules.stock == "pass",
        not rules.discard_drawn,
        rules.after_discard != "nothing",
        rules.after_discard.startswith("must_flip"),
        rules.after_discard == "must_flip",
        rules.flip_turn,
        rules.new_cards == "face_down",
        rules.column_locks,
        rules.clear_columns,
        rules.replace_once,
        rules.stall_guard,
        rules.ends_by != "all_face_up",
        rules.ends_by != "knock",
        not rules.last_turn,
        5 / max(rules.max_rounds, 4),
        rules.scoring == "knocker",
        rules.others_score_hand,
        rules.zero_for != "nobody",
        rules.zero_for == "lowest",
        rules.closer_ties == "wrong",
        rules.closer_doubled,
        *np.tanh([penalty / unit / 2, bonus / unit]),
        *(np.tanh(6 * np.average(powers == power, weights=copies)) for power in get_args(Power)),
        rules.closer_immune,
        rules.exchange_sets,
        rules.knock_after_turn,
        rules.empty_turn,
        rules.clear_rows,
        bool(scored.by_rank),
        bool(rules.total_resets),
        bool(rules.zero_at),
        np.tanh((rules.zero_at - rules.slots * mean) / unit / 3) if rules.zero_at else 0,
        *np.tanh(np.array([rules.closing_bonus, rules.lowest_bonus, rules.tie_penalty]) / unit / 2),
        np.tanh(rules.failed_set_penalty / unit),
    ]
    return np.array(numbers, np.float32)
