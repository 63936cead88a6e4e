"""The observation's layout. docs/environment.md explains each number.

An observation is the blocks of `blocks(rules)` one after another. Its size does not depend on
the number of players.
"""

import numpy as np

from golf_env.engine.structs import record
from golf_env.rules import Rules

OBSERVATION_VERSION = 1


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

SEAT_ROWS = 4
"""The observer, the next seat, the previous seat, and the mean of all opponents."""


def names(numbers: np.dtype[np.void]) -> tuple[str, ...]:
    return numbers.names or ()


DEAL_SIZE, SEAT_SIZE, OWN_SLOT_SIZE = len(names(DEAL)), len(names(SEAT)), len(names(OWN_SLOT))
NEXT_SLOT_SIZE, RANK_SIZE, MATCH_SIZE = len(names(NEXT_SLOT)), len(names(RANK)), len(names(MATCH))


def blocks(rules: Rules) -> dict[str, tuple[int, tuple[str, ...]]]:
    """For each block, how many rows it has and the names of a row's numbers."""
    return {
        "deal": (1, names(DEAL)),
        "seats": (SEAT_ROWS, names(SEAT)),
        "own": (rules.slots, names(OWN_SLOT)),
        "next": (rules.slots, names(NEXT_SLOT)),
        "ranks": (len(rules.ranks), names(RANK)),
        "match": (1, names(MATCH)),
    }


def observation_size(rules: Rules) -> int:
    return sum(rows * len(numbers) for rows, numbers in blocks(rules).values())


def observation_names(rules: Rules) -> list[str]:
    """A name for each number of an observation, such as `own[2].gain`."""
    return [
        f"{block}[{row}].{number}" if block not in ("deal", "match") else f"{block}.{number}"
        for block, (rows, numbers) in blocks(rules).items()
        for row in range(rows)
        for number in numbers
    ]
