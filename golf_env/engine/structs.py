"""The engine's data, as NumPy records of fixed size: one compilation serves all rules.

A rank is its position in `Rules.ranks`. A set of slots is a mask with bit i for slot i.
"""

from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from golf_env.limits import MAX_CARDS, MAX_PLAYERS, MAX_RANKS, MAX_SLOTS

NONE = -1
"""No card, an unknown card, no seat, or an unknown round."""


class Phase(IntEnum):
    OPENING = 0
    TURN = 1
    DRAWN = 2
    FLIP = 3


class Verb(IntEnum):
    """The first four take a slot. Actions are numbered in this order, slot by slot."""

    FLIP = 0
    PEEK = 1
    TAKE = 2
    PLACE = 3
    DRAW = 4
    DISCARD = 5
    PASS = 6
    KNOCK = 7
    SKIP = 8


SLOT_VERBS = 4
MAX_ACTIONS = SLOT_VERBS * MAX_SLOTS + len(Verb) - SLOT_VERBS


class AfterDiscard(IntEnum):
    NOTHING = 0
    MAY_FLIP = 1
    MUST_FLIP = 2
    MUST_FLIP_UNLESS_LAST = 3


class Reward(IntEnum):
    MARGIN = 0
    POINTS = 1
    WIN = 2


def record(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


HAND = record(
    known=np.int16,  # slots whose card this sight knows
    public=np.int16,  # slots whose card every seat knows
    face_up=np.int16,
    looked_at=np.int16,
    replaced=np.int16,
    locked=np.int16,
    declined=np.int32,  # mask of the ranks that this seat left on the pile when it drew or passed
    lowest_declined=np.int16,  # the lowest value among them
    known_sum=np.int16,  # the sum of the known cards, with their combinations
    cards=(np.int8, MAX_SLOTS),  # NONE where unknown
    holds=(np.int16, MAX_RANKS),  # by rank, the slots known to hold it
)

SIGHT = record(
    legal=np.int64,  # mask of the actions that `seat` has now
    seat=np.int16,  # whose knowledge this is; NONE for what all know
    players=np.int16,
    starter=np.int16,
    mover=np.int16,
    closer=np.int16,
    phase=np.int16,
    round=np.int16,
    stall=np.int16,
    stock=np.int16,  # how many cards it has
    top=np.int16,  # of the discard pile
    drawn=np.int16,
    over=np.bool_,
    unseen=(np.int16, MAX_RANKS),  # by rank, the cards whose place this sight does not know
    discards=(np.int16, MAX_RANKS),  # by rank, the cards on the pile
    restocked=(np.int16, MAX_RANKS),  # by rank, the cards shuffled into the stock and not shown since
    hands=(HAND, MAX_PLAYERS),  # last, so that a copy can stop after the seats in use
)
"""All that one seat knows. Bots and observations get this, and never a table."""

HAND_BYTES = HAND.itemsize
HANDS_OFFSET = SIGHT.fields["hands"][1]  # type: ignore[index]

TABLE = record(
    seed=np.uint64,  # of the next deal, which therefore does not depend on how this one is played
    shuffle=np.uint64,  # this deal's random stream
    stacked=np.bool_,  # the stock has a prepared order; otherwise a card is picked at random as it is drawn
    hit_limit=np.bool_,  # `max_rounds` ended the deal
    drawn=np.int16,
    pile_size=np.int16,
    turns=np.int32,
    deal=np.int32,  # deals completed in this match
    deals=np.int32,  # the most that it can have
    scores=(np.int32, MAX_PLAYERS),  # of this deal, once it is over
    totals=(np.int32, MAX_PLAYERS),
    cards=(np.int8, (MAX_PLAYERS, MAX_SLOTS)),
    public=SIGHT,  # what every seat knows; its `legal` is the mover's
    stock=(np.int8, MAX_CARDS),  # top last
    pile=(np.int8, MAX_CARDS),  # top last
)
"""One table, with its secrets."""

SPEC = record(
    slots=np.int64,
    ranks=np.int64,
    lanes=np.int64,  # `ranks` rounded up to a multiple of 4, so that loops over them are vectorised
    actions=np.int64,
    all_slots=np.int64,
    peek_slots=np.int64,
    opening_flips=np.int64,
    opening_moves=np.int64,  # flips and peeks by each seat
    after_discard=np.int64,
    max_rounds=np.int64,
    points_limit=np.int64,
    closer_penalty=np.int64,
    closer_bonus=np.int64,
    highest_value=np.int64,
    unit=np.float32,  # 1 / the standard deviation of a card's value
    rotates=np.bool_,
    start_pile=np.bool_,
    passes=np.bool_,
    discard_drawn=np.bool_,
    flip_turn=np.bool_,
    new_cards_face_up=np.bool_,
    column_locks=np.bool_,
    replace_once=np.bool_,
    stall_guard=np.bool_,
    may_knock=np.bool_,
    ends_face_up=np.bool_,
    last_turn=np.bool_,
    knocker_scores=np.bool_,
    others_score_hand=np.bool_,
    closer_doubled=np.bool_,
    combines=np.bool_,  # the rules have combinations
    first_action=(np.int8, len(Verb)),
    verb=(np.int8, MAX_ACTIONS),  # by action
    slot=(np.int8, MAX_ACTIONS),  # by action
    column=(np.int16, MAX_SLOTS),  # by slot, the slots of its column
    values=(np.float32, MAX_RANKS),
    copies=(np.int16, (MAX_PLAYERS + 1, MAX_RANKS)),  # by number of players
    deck_size=(np.int16, MAX_PLAYERS + 1),  # by number of players
    deck=(np.int8, MAX_CARDS),  # the first `deck_size` are in play
    sums=(np.int16, (1 << MAX_SLOTS, MAX_RANKS)),  # the score table
    completes=(np.int16, (1 << MAX_SLOTS, MAX_RANKS)),  # slots where one more of the rank would combine
)
"""The rules, as compiled code reads them."""

# Type checkers cannot see a record's fields; these names say which record is meant.
Hand: TypeAlias = Any
Sight: TypeAlias = Any
Table: TypeAlias = Any
Spec: TypeAlias = Any
Records: TypeAlias = NDArray[Any]
