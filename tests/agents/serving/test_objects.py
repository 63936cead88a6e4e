"""Cards in the kinds of object that Python apps hold them in."""

from collections import namedtuple
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum, auto
from types import MappingProxyType, SimpleNamespace

import pytest
from pydantic import BaseModel

from frontends import CLASSIC6
from golf_env import ViewError, load_rules
from golf_env.views.doubts import read_with_care
from golf_env.views.schema import parse_view


@dataclass(slots=True)
class Data:
    rank: str
    hidden: bool


class Model(BaseModel):
    rank: str
    is_visible: bool
    suit: str = "hearts"


class Guarded:
    RANKS = ("Q", "K")

    def __init__(self, rank, face_up):
        self._rank, self._face_up = rank, face_up

    rank = property(lambda self: self._rank)

    def is_face_up(self):
        return self._face_up

    def flip(self):
        self._face_up = not self._face_up

    def __str__(self):
        return self._rank


class Text(str):
    pass


def text(rank, face_up):
    card = Text(rank)
    card.face_up = face_up
    return card


class Rank(IntEnum):
    TWO = auto()
    QUEEN = auto()
    HIDDEN = auto()


class Spelled(StrEnum):
    LADY = "Q"
    UNKNOWN = "?"


class Side(IntEnum):
    DOWN = 1


Pair = namedtuple("Pair", "rank faceUp")
HOLDERS = {
    "dataclass": lambda rank, up: Data(rank, not up),
    "pydantic": lambda rank, up: Model(rank=rank, is_visible=up),
    "properties": Guarded,
    "namespace": lambda rank, up: SimpleNamespace(rank=rank, face_down=not up),
    "named tuple": Pair,
    "mapping": lambda rank, up: MappingProxyType({"rank": rank, "revealed": up}),
    "nested": lambda rank, up: {"card": Guarded(rank, up)},
    "str": text,
}


def position(changes, rules="classic6"):
    return read_with_care(parse_view(CLASSIC6 | changes), load_rules(rules)).sights.tobytes()


def with_first(card):
    return {"hands": [[card, *CLASSIC6["hands"][0][1:]], CLASSIC6["hands"][1]]}


@pytest.mark.parametrize("kind", HOLDERS)
def test_an_object_is_read_by_its_fields(kind):
    hold = HOLDERS[kind]
    hands = [[hold(rank or "9", bool(rank)) for rank in hand] for hand in CLASSIC6["hands"]]
    assert position({"hands": hands}) == position({})
    assert position({"discards": [Guarded("K", True)], "drawn": Pair("2", False)}) == position({"drawn": 2})


@pytest.mark.parametrize(
    ("card", "means"),
    [
        (Rank.QUEEN, "Q"),
        (Rank.TWO, "2"),
        ({"rank": Rank.QUEEN, "suit": Enum("Suit", "HEARTS").HEARTS}, "Q"),
        (Spelled.LADY, "Q"),
        (Spelled.UNKNOWN, None),
    ],
)
def test_an_enum_is_read_by_its_name_or_its_text(card, means):
    assert position(with_first(card)) == position(with_first(means))


class Asking:
    rank = "Q"

    def is_hidden(self):
        return True


class Failing:
    rank = "Q"
    face_up = property(lambda self: 1 / 0)


class Printed:
    def __str__(self):
        return "Q"


@pytest.mark.parametrize(
    ("card", "message"),
    [
        (Rank.HIDDEN, "give the rank"),
        ({"rank": "Q", "face_up": Side.DOWN}, "'face_up' should be true or false"),
        ({"rank": "Q", "lies": Side.DOWN}, "'lies' may say"),
        (SimpleNamespace(rank="Q", verdeckt=True), "'verdeckt' may say"),
        (Asking(), "'is_hidden' may say"),
        (Failing(), "'face_up' cannot be read"),
        (Printed(), "give the rank"),
        ({"card": object(), "face_up": False}, "'card' holds neither"),
        (("Q", False), "not a rank"),
    ],
)
def test_an_object_that_cannot_be_read_is_refused(card, message):
    with pytest.raises(ViewError, match=rf"^hands\[0\]\[0\]: .*{message}"):
        position(with_first(card))


def test_an_object_without_a_rank_is_no_unknown_card_where_the_seat_may_know_it():
    hands = [[None, None, SimpleNamespace(face_up=False), "2"], [None] * 4]
    with pytest.raises(ViewError, match=r"^hands\[0\]\[2\]: give the rank"):
        position({"hands": hands, "stall": 0}, "knock4")
