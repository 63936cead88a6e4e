"""The fields of a card, in whatever kind of object an app holds it."""

from collections.abc import Iterator, Mapping
from enum import Enum
from inspect import isdatadescriptor
from numbers import Number
from typing import Any

from pydantic import BaseModel

from golf_env.rules.ranks import rank_name

_LIBRARIES = ("builtins", "typing", "abc", "enum", "pydantic")


def is_spelling(card: Any) -> bool:
    """Whether it is no more than its text. A subclass of `str` or `int` can have fields besides."""
    if isinstance(card, str | Number):
        return not getattr(card, "__dict__", None)
    return card is None or isinstance(card, list) or type(card) is tuple


def fields_of(card: Any) -> Iterator[tuple[str, Any]]:
    """Its items; or its attributes, with those that its class computes."""
    if isinstance(card, Mapping):
        yield from ((str(key), value) for key, value in card.items())
        return
    if isinstance(card, Enum):  # Its number may be a code, as in `HIDDEN = 0` or `TWO = auto()`.
        spelling = card.name if rank_name(card.name) else card.value
        yield ("card", spelling) if isinstance(spelling, str) else ("name", card.name)
    elif isinstance(card, str | int):
        yield "card", str.__str__(card) if isinstance(card, str) else int(card)
    for name in _attributes(card):
        try:
            yield name, getattr(card, name)
        except Exception as error:
            raise ValueError(f"its {name!r} cannot be read ({error!r:.80}); send a dict") from None


def _attributes(card: Any) -> list[str]:
    own = dict(card) if isinstance(card, BaseModel) else getattr(card, "__dict__", ())
    inherited = [
        name
        for kind in type(card).__mro__
        if kind.__module__.partition(".")[0] not in _LIBRARIES
        for name, member in vars(kind).items()
        if isdatadescriptor(member) or not (name.startswith(("_", "model_")) or name.isupper())
    ]
    is_enum = isinstance(card, Enum)
    return [
        name
        for name in dict.fromkeys([*own, *inherited])
        if not name.startswith("_" if is_enum else "__") and not (is_enum and name in type(card).__members__)
    ]
