"""The engine's data, as NumPy records of fixed size: one compilation serves all rules.

A rank is its position in `Rules.ranks`. A set of slots is a mask with bit i for slot i, and so is a set of
seats.
"""

from enum import IntEnum
from typing import Any, Literal, TypeAlias, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from golf_env.limits import MAX_CARDS, MAX_PLAYERS, MAX_RANKS, MAX_RESETS, MAX_SLOTS
from golf_env.rules import Rules

NONE = -1
"""No card, an unknown card, no seat, or an unknown round."""
NEVER = np.iinfo(np.int64).max
"""In a spec, a number that is not set. No sum or total reaches it."""


class Phase(IntEnum):
    OPENING = 0
    TURN = 1
    DRAWN = 2
    FLIP = 3
    PEEK = 4
    TARGET = 5
    SPY = 6
    GIVE = 7
    GET = 8
    CALL = 9


class Verb(IntEnum):
    """`golf_env.moves` says which of these some rules have, and numbers their actions."""

    FLIP = 0
    PEEK = 1
    TAKE = 2
    PLACE = 3
    DRAW = 4
    DISCARD = 5
    PASS = 6
    KNOCK = 7
    SKIP = 8
    TARGET = 9
    SPY = 10
    GIVE = 11
    GET = 12
    MARK = 13


class Incident(IntEnum):
    """An event that is no move. The numbers go on from those of the verbs."""

    DEALT = 14  # a card is dealt to a slot
    TURNED = 15  # a card starts the pile
    RESTOCKED = 16
    SHOWN = 17  # after a failed exchange, or at the end
    GONE = 18  # a slot goes, and its card onto the pile


INCIDENTS = int(Incident.DEALT)
"""The first kind of event that is no move."""
MAX_ACTIONS = 63
"""A set of actions is a mask in a signed 64-bit number."""


class Power(IntEnum):
    PEEK = 0
    SPY = 1
    SWAP = 2


class AfterDiscard(IntEnum):
    NOTHING = 0
    MAY_FLIP = 1
    MUST_FLIP = 2
    MUST_FLIP_UNLESS_LAST = 3


class Starter(IntEnum):
    ROTATE = 0
    FIXED = 1
    CLOSER = 2
    HIGHEST = 3


class ZeroFor(IntEnum):
    NOBODY = 0
    CLOSER = 1
    LOWEST = 2


class Reward(IntEnum):
    MARGIN = 0
    POINTS = 1
    WIN = 2


def record(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


HAND = record(
    present=np.int16,  # slots that are not gone; every other mask is a part of this one
    known=np.int16,  # slots whose card this sight knows
    public=np.int16,  # slots whose `seen_by` is the whole table
    secret=np.int16,  # slots whose `seen_by` is a part of it
    face_up=np.int16,
    looked_at=np.int16,
    replaced=np.int16,
    locked=np.int16,
    declined=np.int32,  # mask of the ranks that this seat left on the pile when it drew or passed
    lowest_declined=np.int16,  # the lowest value among them
    known_sum=np.int16,  # the sum of the known cards, with their combinations
    cards=(np.int8, MAX_SLOTS),  # NONE where unknown
    holds=(np.int16, MAX_RANKS),  # by rank, the slots known to hold it
    seen_by=(np.int16, MAX_SLOTS),  # by slot, the seats that know its card
    failed_sets=np.int16,  # its failed exchanges, where those cost points
)

MATCH = record(
    deal=np.int32,  # deals completed
    deals=np.int32,  # the most that it can have; 1 for a lone deal
    starter=np.int16,  # who has the first turn of the latest deal; NONE for the highest sum
    over=np.bool_,
    totals=(np.int32, MAX_PLAYERS),
)

SIGHT = record(
    legal=np.int64,  # mask of the actions that `seat` has now
    seat=np.int16,  # whose knowledge this is; NONE for what all know
    players=np.int16,
    starter=np.int16,  # the seat from which the opening, and then the rounds, are counted
    mover=np.int16,
    closer=np.int16,
    phase=np.int16,
    round=np.int16,
    stall=np.int16,
    stock=np.int16,  # how many cards it has
    top=np.int16,  # of the discard pile
    drawn=np.int16,
    power=np.int16,  # the one being used
    target=np.int16,  # the seat that it is used on
    given=np.int16,  # the mover's slot in a swap
    marked=np.int16,  # the mover's slots that are marked for an exchange
    over=np.bool_,
    match=MATCH,
    unseen=(np.int16, MAX_RANKS),  # by rank, the cards whose place this sight does not know
    discards=(np.int16, MAX_RANKS),  # by rank, the cards on the pile
    restocked=(np.int16, MAX_RANKS),  # by rank, the cards shuffled into the stock and not shown since
    hands=(HAND, MAX_PLAYERS),  # last, so that a copy can stop after the seats in use
)
"""All that one seat knows. Bots and observations get this, and never a table."""

HAND_BYTES, MATCH_BYTES = HAND.itemsize, MATCH.itemsize
HANDS_OFFSET = SIGHT.fields["hands"][1]  # type: ignore[index]

TABLE = record(
    seed=np.uint64,  # of the next deal, which therefore does not depend on how this one is played
    shuffle=np.uint64,  # this deal's random stream
    stacked=np.bool_,  # the stock has a prepared order; otherwise a card is picked at random as it is drawn
    hit_limit=np.bool_,  # `max_rounds` ended the deal
    drawn=np.int16,
    pile_size=np.int16,
    turns=np.int32,
    events=np.int32,  # how many this deal has had
    drawn_origin=np.int32,  # see `EVENT.origin`
    scores=(np.int32, MAX_PLAYERS),  # of the latest deal that is over
    cards=(np.int8, (MAX_PLAYERS, MAX_SLOTS)),
    public=SIGHT,  # what every seat knows; its `legal` is the mover's
    stock=(np.int8, MAX_CARDS),  # top last
    pile=(np.int8, MAX_CARDS),  # top last
    origins=(np.int32, (MAX_PLAYERS, MAX_SLOTS)),  # of `cards`, where there is a log
    reset_by=(np.int32, MAX_PLAYERS),  # what `total_resets` added to the totals after that deal's scores
)
"""One table, with its secrets."""

TABLE_HANDS_OFFSET = TABLE.fields["public"][1] + HANDS_OFFSET  # type: ignore[index]
STOCK_OFFSET, PILE_OFFSET = (TABLE.fields[name][1] for name in ("stock", "pile"))  # type: ignore[index]

EVENT = record(
    kind=np.int8,  # a `Verb` or an `Incident`
    seat=np.int8,
    slot=np.int8,  # for `target n`, n - 1
    card=np.int8,  # the one that was dealt, drawn, taken, placed, discarded, looked at or shown
    top=np.int8,  # of the pile, afterwards
    seen_by=np.int16,  # the seats that saw `card`
    origin=np.int32,  # the event in which `card` left the stock; NONE once it has been on the pile
    top_origin=np.int32,  # the same for the card that this event put on the pile
)
"""One thing that happened in a deal. A log is an array of them."""


def _packed(kind: Any) -> Any:
    """The type that an option has in a spec, if it is a flag, a number or one of some choices."""
    is_number = kind is int or get_origin(kind) is Literal or type(None) in get_args(kind)
    return np.bool_ if kind is bool else np.int64 if is_number else None


PACKED = {
    key: packed
    for key, field in Rules.model_fields.items()
    if (packed := _packed(field.annotation)) and key != "players"  # A spec serves every table size.
}
"""The options that a spec has under their own names. A choice is its position, as in the enums above."""

SPEC = record(
    **dict(sorted(PACKED.items(), key=lambda field: field[1] is np.bool_)),  # So that nothing is padded.
    slots=np.int64,
    ranks=np.int64,
    actions=np.int64,
    most_players=np.int64,
    all_slots=np.int64,
    peek_slots=np.int64,
    flip_slots=np.int64,
    opening_moves=np.int64,  # flips and peeks by each seat
    highest_value=np.int64,
    resets=np.int64,  # how many `total_resets` there are
    unit=np.float32,  # 1 / the standard deviation of a card's value
    passes=np.bool_,
    new_cards_face_up=np.bool_,
    knock_is_a_turn=np.bool_,
    ends_face_up=np.bool_,
    knocker_scores=np.bool_,
    ties_are_right=np.bool_,
    has_powers=np.bool_,
    has_further=np.bool_,  # layout 2 has the blocks of `observers.further`
    combines=np.bool_,  # the rules have combinations
    first_action=(np.int8, len(Verb)),
    verb=(np.int8, MAX_ACTIONS),  # by action
    slot=(np.int8, MAX_ACTIONS),  # by action
    column=(np.int16, MAX_SLOTS),  # by slot, the slots of its column
    row=(np.int16, MAX_SLOTS),
    lines=(np.int16, MAX_SLOTS + 1),  # the slots of each column, and then of each row
    total_resets=(np.int32, (MAX_RESETS, 2)),
    values=(np.float32, MAX_RANKS),
    power=(np.int8, MAX_RANKS),
    copies=(np.int16, (MAX_PLAYERS + 1, MAX_RANKS)),  # by number of players
    deck_size=(np.int16, MAX_PLAYERS + 1),  # by number of players
    deck=(np.int8, MAX_CARDS),  # the first `deck_size` are in play
    sums=(np.int16, (1 << MAX_SLOTS, MAX_RANKS)),  # the score table
    completes=(np.int16, (1 << MAX_SLOTS, MAX_RANKS)),  # slots where one more of the rank would combine
    costs=(
        record(slot=(np.int16, MAX_SLOTS)),
        (1 << MAX_SLOTS, MAX_RANKS),
    ),  # what it adds in a slot
)
"""The rules, as compiled code reads them."""

# Type checkers cannot see a record's fields; these names say which record is meant.
Hand: TypeAlias = Any
Sight: TypeAlias = Any
Table: TypeAlias = Any
Spec: TypeAlias = Any
Log: TypeAlias = NDArray[Any]
