"""The layouts of the features. docs/environment.md defines each number.

An observation is its blocks one after another. Its size does not depend on
the number of players.
"""

import numpy as np

from golf_env.engine.structs import record
from golf_env.moves import TARGETS
from golf_env.rules import Rules

Blocks = dict[str, tuple[int | None, tuple[str, ...]]]
"""For each block, how many rows it has (None for a single one) and the names of a row's numbers."""


def _numbers(names: str) -> np.dtype[np.void]:
    return record(**dict.fromkeys(names.split(), np.float32))


DEAL = _numbers(
    "opening turn drawn flip to_move last_turns round_known early_round round round_limit"
    " stall stall_next opponents unseen mean lead_over_best lead_over_worst fewest_face_down"
    " offer offer_value offer_odds offer_gain offer_gift offer_next_holds"
    " draw_gain draw_gift best_prospect next_best_prospect"
)
SEAT = _numbers("sum unknown kept drawn_in face_down one_left unlocked done declined")
OWN_SLOT = _numbers(
    "known face_down locked looked_at public value worth luck odds prospect gift next_holds"
    " equals_offer gain offer_luck offer_prospect"
)
NEXT_SLOT = _numbers("known locked value gain")
RANK = _numbers("unseen offer")
MATCH = _numbers("lead lead_over_best deals_left")

ENDING = _numbers(
    "lowest_chance if_lowest if_not_lowest closing_margin behind_closer"
    " urgency standing final_standing own_limit nearest_limit"
)
COLUMN_SLOT = _numbers("gone closes partners offer_partners clear_gain")
POWER = _numbers(
    "peek target spy give get marking swapping holds_peek holds_spy holds_swap look_gain swap_gain set_gain"
)
SECRET_SLOT = _numbers("marked exposed look_gain give_gain fits twins set_gain")
THEIR_SLOT = _numbers("present known owner_knows value get_gain")
TARGET = _numbers("seated closer lead unknown kept swap_gain")
FURTHER = _numbers("call empty_turn own_failed others_failed windfall")
FURTHER_SLOT = _numbers("row_length column_length partners offer_partners gain mark_risk exchange_risk")

SEAT_ROWS = 4
"""The observer, the next seat, the previous seat, and the mean of all opponents."""


def names(numbers: np.dtype[np.void]) -> tuple[str, ...]:
    return numbers.names or ()


DEAL_SIZE, SEAT_SIZE, OWN_SLOT_SIZE = len(names(DEAL)), len(names(SEAT)), len(names(OWN_SLOT))
NEXT_SLOT_SIZE, RANK_SIZE, MATCH_SIZE = len(names(NEXT_SLOT)), len(names(RANK)), len(names(MATCH))
ENDING_SIZE, COLUMN_SLOT_SIZE, POWER_SIZE = len(names(ENDING)), len(names(COLUMN_SLOT)), len(names(POWER))
SECRET_SLOT_SIZE, THEIR_SLOT_SIZE = len(names(SECRET_SLOT)), len(names(THEIR_SLOT))
TARGET_SIZE, FURTHER_SIZE, FURTHER_SLOT_SIZE = (
    len(names(TARGET)),
    len(names(FURTHER)),
    len(names(FURTHER_SLOT)),
)


def blocks(rules: Rules) -> Blocks:
    """Layout 1."""
    return {
        "deal": (None, names(DEAL)),
        "seats": (SEAT_ROWS, names(SEAT)),
        "own": (rules.slots, names(OWN_SLOT)),
        "next": (rules.slots, names(NEXT_SLOT)),
        "ranks": (len(rules.ranks), names(RANK)),
        "match": (None, names(MATCH)),
    }


def extended_blocks(rules: Rules) -> Blocks:
    """Layout 2."""
    hidden: Blocks = {
        "power": (None, names(POWER)),
        "secrets": (rules.slots, names(SECRET_SLOT)),
        "theirs": (rules.slots, names(THEIR_SLOT)),
        "targets": (TARGETS, names(TARGET)),
    }
    further: Blocks = {"further": (None, names(FURTHER)), "further_slots": (rules.slots, names(FURTHER_SLOT))}
    return {
        **blocks(rules),
        "ending": (None, names(ENDING)),
        "columns": (rules.slots, names(COLUMN_SLOT)),
        **(hidden if rules.powers or rules.exchange_sets else {}),
        **(further if rules.is_further else {}),
    }
