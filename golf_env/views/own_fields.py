"""Whether a field of an app's own may say that a card is seen or gone.

Any field may, unless its name or its value shows that it does not. So a word that these lists lack leads to
a refusal, and never to a misread card.
"""

import re
from enum import IntEnum
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

_TELLING = re.compile(
    r"\b(un|in)?(face ?(up|down)|hid(e|den)|visib\w+|reveal(ed)?|conceal(ed)?|covered|masked|obscured|secret"
    r"|private|public|expos(ed)?|show(n|ing)?|open(ed)?|closed|flipped|turned|seen|known|peek(ed)?|looked"
    r"|viewed|gone|removed|cleared|deleted|eliminated|discarded|destroyed|empty|vacant|present|exists|in play"
    r"|up|down|back|front)\b"
)
_OF_THE_PLACE = (
    r"(uu|gu)?id|key|typename|index|idx|order|x|y|z|row|col|column|slot|pos|position|left|top|width|height"
    r"|angle|rotation|scale|delay|duration|owner|player|seat|deck|theme|skin"
)
_OF_THE_CARD = (
    r"suit|colou?r|value|points?|score|number|code|name|label|title|text|symbol|emoji|description|power"
    r"|image|img|src|url|sprite|icon|texture|asset"
)
_PLACE, _NOUN = (
    re.compile(rf"(.* )?({_OF_THE_PLACE})"),
    re.compile(rf"(.* )?({_OF_THE_PLACE}|{_OF_THE_CARD})"),
)
_SWITCH = re.compile(
    r"(is )?(select(ed|able)|highlight(ed)?|hover(ed)?|focused|dragg(ing|able)|clickable|animat(ing|ed)"
    r"|wild|joker|red|black)"
)
_STATE = re.compile(r"\b(state|status|side|facing|orientation|mode|flags?|zone)\b")
_RANK = re.compile(r"(.* )?(rank|card|face|value|number|code)")
_SHORT_NAME = re.compile(r"(10|[2-9AJQKT])[-_]?[SHDCshdc♠♥♦♣]")
_QUESTION = re.compile(r"(is|has|was|get) .*")
_CHOICE = re.compile(r"\d|([^\W\d]|[ -])+")
_LONGEST = 80


class Risk(IntEnum):
    NONE = 0
    UNCLEAR = 1
    """It is harmless only beside fields of ours that say how the card lies."""
    TELLING = 2
    """It may contradict even those."""


def risk_of(name: str, value: Any) -> Risk:
    words, is_flag = _words(name[:_LONGEST]), isinstance(value, bool | np.bool_)
    if value is None or _SWITCH.fullmatch(words):
        return Risk.NONE
    text = value if isinstance(value, str) else getattr(value, "_name_", None)  # An enum has that.
    tells = _TELLING.search(words) or (isinstance(text, str) and _TELLING.search(_words(text[:_LONGEST])))
    if _NOUN.fullmatch(words) and not is_flag:
        return Risk.UNCLEAR if tells or _STATE.search(words) else Risk.NONE
    if callable(value):
        return Risk.UNCLEAR if _QUESTION.fullmatch(words) or (tells and words.endswith("ed")) else Risk.NONE
    if tells:
        return Risk.TELLING
    if isinstance(value, str):
        return Risk.UNCLEAR if _CHOICE.fullmatch(value[:_LONGEST]) else Risk.NONE
    return Risk.NONE if isinstance(value, Real) and value not in range(-1, 10) else Risk.UNCLEAR


def may_hold_the_rank(name: str, value: Any, *, beside_null: bool) -> bool:
    """`beside_null`: the card has a `card` or a `rank` that says it is unknown."""
    words = _words(name[:_LONGEST])
    if value is None or isinstance(value, bool | np.bool_):
        return False
    if isinstance(value, str) and _SHORT_NAME.fullmatch(value):
        return True
    return bool(_RANK.fullmatch(words)) if beside_null else not _PLACE.fullmatch(words)


def may_list_cards(name: str, value: Any) -> bool:
    """Whether a field beside `hands`, such as `"revealed": [[0, 3], [1]]`, may say how their cards lie."""
    is_list = isinstance(value, list | tuple | set | dict | np.ndarray)
    return is_list and bool(_TELLING.search(_words(name[:_LONGEST])))


@lru_cache(maxsize=1024)
def _words(text: str) -> str:
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text)).lower()
