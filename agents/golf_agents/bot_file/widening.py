"""Fits a slot network's weights to options that it was not trained under.

A call is the choice that it knows from the start of a turn: to knock, or to go on with the stock. It makes
no empty turn. What a card gains by a row, `zero_at` or a reset counts as its ordinary gain does, and `Wiring`
prices failed exchanges for every network. It plays as if there were no `lowest_bonus` or `tie_penalty`.
"""

from collections.abc import Mapping

import numpy as np

from golf_agents.bot_file.wiring import Wiring
from golf_env import Rules
from golf_env.arrays import Floats
from golf_env.moves import PLAIN_VERBS
from golf_env.observers import Observer

OPTIONS = (
    "knock_after_turn", "empty_turn", "clear_rows", "zero_at", "lowest_bonus", "tie_penalty",
    "failed_set_penalty", "total_resets",
)  # fmt: skip
RELUCTANCE = 8
"""How far an empty turn's logit lies below that of the stock's move. Training can still discover it."""


def narrowed(rules: Rules) -> Rules:
    """Without `OPTIONS`."""
    return rules.model_copy(update=dict.fromkeys(OPTIONS)) if any(map(vars(rules).get, OPTIONS)) else rules


def widened(weights: Mapping[str, Floats], observer: Observer) -> dict[str, Floats]:
    """From weights for the narrowed rules and layout 2, those for the observer's rules."""
    rules = observer.rules
    if not rules.is_further:
        return dict(weights)
    wiring, blocks = Wiring(observer), observer.blocks

    def standing_for(old: Floats, block: str, number: str, new_block: str, new_number: str) -> Floats:
        """Weights that read one number of a new block as `old` reads one of its first block."""
        columns = np.zeros((len(old), wiring.row_size(new_block)), np.float32)
        columns[:, blocks[new_block][1].index(new_number)] = old[:, blocks[block][1].index(number)]
        return columns

    slot_in, trunk_in = weights["slot_in.weight"], weights["trunk_in.weight"]
    context, slots = np.split(trunk_in, [-len(slot_in)], axis=1)
    verbs = [verb.name.lower() for verb in PLAIN_VERBS]
    weight, bias = (
        weights[f"plain_out.{part}"][[verbs.index(rules.stock)] * 2]
        - weights[f"plain_out.{part}"][verbs.index("skip")]
        for part in ("weight", "bias")
    )
    return {
        **weights,
        "slot_in.weight": np.hstack([slot_in, standing_for(slot_in, "own", "gain", "further_slots", "gain")]),
        "trunk_in.weight": np.hstack(
            [context, standing_for(trunk_in, "deal", "turn", "further", "call"), slots]
        ),
        "skip_out.weight": weight,
        "skip_out.bias": bias - np.array([0, RELUCTANCE], np.float32),
    }
