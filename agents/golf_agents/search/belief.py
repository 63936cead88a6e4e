"""What a seat can guess about the cards that it has not seen.

A card that nobody has seen is any unseen card. One that an opponent has seen and kept is likely to be
low. The weights for those were fitted to deals between `heuristic` bots, and then rounded.
"""

import numpy as np

from golf_agents.search.playouts import HIDDEN, imagine_tables
from golf_env import Rules
from golf_env.arrays import Records
from golf_env.engine.spec import spec_of
from golf_env.engine.structs import TABLE, Sight, Spec

PER_REPLACED = 0.2
DRAWN_IN = 0.4
"""A secret card's weight falls with its value, in standard deviations, at these rates: one for each card
that its owner has replaced, and one if it was drawn and not dealt."""
ABOVE_DECLINED = 0.02
"""The weight of a card that is higher than one that its owner left on the pile."""
ABOVE_DECLINED_WITH_REASON = 0.3
"""The same where a draw might have brought better, or a high card may be half of a pair."""


def guesses_at(rules: Rules, sight: Sight, count: int, random: np.random.Generator) -> Records:
    """That many tables that agree with the sight."""
    spec, tables = spec_of(rules), np.empty(count, TABLE)
    imagine_tables(spec, sight, hidden_slots(spec, sight), random.integers(2**64, dtype=np.uint64), tables)
    return tables


def hidden_slots(spec: Spec, sight: Sight) -> Records:
    """The slots whose cards the sight does not know, in the order in which to fill them."""
    hands = sight["hands"][: sight["players"]]
    seats, slots = np.nonzero((hands["present"] & ~hands["known"])[:, None] >> np.arange(spec["slots"]) & 1)
    secret = hands["seen_by"][seats, slots] >> seats & 1 == 1
    hands = hands[seats]
    drawn = secret & (hands["replaced"] >> slots & 1 == 1)

    rate = PER_REPLACED * np.bitwise_count(hands["replaced"]) + DRAWN_IN * drawn
    values = spec["values"]
    weights = np.exp(np.clip(-rate[:, None] * (values - values.min()) * spec["unit"], -30, 0))
    pairs_combine = spec["completes"][1].any()
    above = ABOVE_DECLINED if spec["passes"] and not pairs_combine else ABOVE_DECLINED_WITH_REASON
    weights[values > hands["lowest_declined"][:, None]] *= above

    hidden = np.zeros(len(seats), HIDDEN)
    hidden["seat"], hidden["slot"], hidden["weight"] = seats, slots, np.where(secret[:, None], weights, 1)
    may_be_restocked = drawn & sight["restocked"].any()
    return hidden[np.lexsort((~secret, may_be_restocked))]
