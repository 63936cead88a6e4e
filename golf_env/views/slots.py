"""A slot or a card as an app holds it. Each of its fields is read, or shown to be harmless, or refused."""

from collections.abc import Mapping
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from golf_env.rules.ranks import FACES_BY_NUMBER, rank_name
from golf_env.views.fields import Notes, letters
from golf_env.views.objects import fields_of, is_spelling
from golf_env.views.own_fields import Risk, may_hold_the_rank, risk_of
from golf_env.views.spelling import LONGEST_SPELLING

_FLAGS = ("face_up", "looked_at", "locked", "public", "gone", "marked")
_FIELDS = dict.fromkeys(("card", *_FLAGS, "seen_by", "face_down"))
_USUAL_TYPES = {type(None), bool, int, str, list}
_VAGUE = {"visible": True, "revealed": True, "hidden": False, "concealed": False}
"""They say which way up a card lies only where a seat knows no face-down card."""
_MEANINGS = {
    **{letters(name): (name, True) for name in _FIELDS},
    **{word: ("face_up", same) for word, same in _VAGUE.items()},
    "facedown": ("face_up", False),
    **dict.fromkeys(("removed", "cleared"), ("gone", True)),
    "rank": ("card", True),
}
"""By the letters of a name: our field, and whether it is that or its opposite."""
_DEEPEST = 3
_GIVE_THE_RANK = "give the rank, or null, as 'card'"


class Doubts(NamedTuple):
    """The refusals that depend on the rules."""

    always: str | None
    """For a field that may contradict the others."""
    unless_stated: str | None
    """It holds unless our own fields say whether the card is seen and whether it is gone."""
    if_secret: str | None
    """It holds where a seat can know a face-down card."""


def read_slot(given: Any, notes: Notes) -> dict[str, Any]:
    """Its fields under our names, with `doubts` if it has fields of its own."""
    if is_spelling(given):
        slot = {"card": given}
    elif type(given) is dict and _is_ours(given):
        slot = dict(given)
    else:
        slot = _read_object(given, notes)
    if isinstance(card := slot.get("card"), str) and card.strip() == "-":
        if slot.get("gone") in (False, 0):
            raise ValueError("'-' says that it is gone, and 'gone' that it is not")
        slot |= {"card": None, "gone": True}
    elif _is_blank(card):
        slot["card"] = None
    return slot


def _is_ours(slot: dict[Any, Any]) -> bool:
    is_usual = slot.keys() <= _FIELDS.keys() and _USUAL_TYPES.issuperset(map(type, slot.values()))
    return is_usual and "face_down" not in slot


def _read_object(given: Any, notes: Notes) -> dict[str, Any]:
    fields = _flattened(given, _DEEPEST)
    slot = _our_fields(fields)
    own = {key: value for key, value in fields if letters(key) not in _MEANINGS and not callable(value)}
    risks = [(key, _risk(key, value, slot)) for key, value in fields]
    always, unless_stated = (
        next((_refusal(key) for key, risk in risks if risk == level), None)
        for level in (Risk.TELLING, Risk.UNCLEAR)
    )
    if slot.get("gone"):
        if_secret = None
    elif _is_blank(slot.get("card")):
        if_secret = _unread(slot, own, isinstance(given, Mapping))
    else:
        vague = next((key for key, value in fields if letters(key) in _VAGUE and value is not None), None)
        if_secret = vague and f"{vague!r} may mean face down or unseen here; send face_up, and null if unseen"
    slot = notes.fields_in("hands", slot | own, _FIELDS)
    if (face_down := slot.pop("face_down", None)) is not None:  # A near miss, read as that.
        slot["face_up"] = not face_down
    return slot | {"doubts": Doubts(always, unless_stated, if_secret)}


def _flattened(card: Any, depth: int) -> list[tuple[str, Any]]:
    """Its fields, with those of an object that it has as `card` or `rank`."""
    fields = []
    for key, value in fields_of(card):
        key = key[:LONGEST_SPELLING]
        if not _names_the_card(key, value) or is_spelling(value):
            fields.append((key, value))
            continue
        inner = _flattened(value, depth - 1) if depth else []
        if not (inner and isinstance(value, Mapping)) and not any(_names_the_card(*each) for each in inner):
            raise ValueError(f"{_GIVE_THE_RANK}; {key!r} holds neither")
        fields += inner
    return fields


def _names_the_card(key: str, value: Any) -> bool:
    return letters(key) in ("card", "rank") and not callable(value)


def _our_fields(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    slot: dict[str, Any] = {}
    sources: dict[str, str] = {}
    for key, value in fields:
        if letters(key) not in _MEANINGS or callable(value):
            continue
        name, same = _MEANINGS[letters(key)]
        if name in _FLAGS and value is not None:
            value = _flag(key, value) == same
        if slot.get(name) is None:
            slot[name], sources[name] = value, key
        elif value is not None and _meaning(name, value) != _meaning(name, slot[name]):
            raise ValueError(f"{sources[name]!r} and {key!r} contradict each other")
    return slot


def _risk(key: str, value: Any, slot: dict[str, Any]) -> Risk:
    """A method with one of our names counts where no field says what it would."""
    if letters(key) not in _MEANINGS:
        return risk_of(key, value)
    return Risk.TELLING if callable(value) and _MEANINGS[letters(key)][0] not in slot else Risk.NONE


def _unread(slot: dict[str, Any], own: dict[str, Any], is_mapping: bool) -> str | None:
    """For a card without a rank, which may lie in a field that is not read. Only a face-down one may pass."""
    holder = next((key for key in own if may_hold_the_rank(key, own[key], beside_null="card" in slot)), None)
    is_opaque = "card" not in slot and not is_mapping
    refusal = _GIVE_THE_RANK + (f"; {holder!r} is not read" if holder else "")
    if slot.get("face_up") is not False and (holder or is_opaque or (own and "card" not in slot)):
        raise ValueError(refusal)
    return refusal if holder or is_opaque else None


def _flag(key: str, value: Any) -> bool:
    if (
        isinstance(value, Enum)
        or not isinstance(value, int | float | np.number | np.bool_)
        or value not in (0, 1)
    ):
        raise ValueError(f"{key!r} should be true or false")
    return bool(value)


def _is_blank(card: Any) -> bool:
    return card is None or (isinstance(card, str) and not card.strip(" ?"))


def _meaning(name: str, value: Any) -> str:
    rank = rank_name(str(value)[:LONGEST_SPELLING]) if name == "card" else None
    return FACES_BY_NUMBER.get(rank, rank) if rank else str(value)


def _refusal(key: str) -> str:
    return f"{key!r} may say whether the card is seen or gone; send that as face_up and gone, or leave it out"
