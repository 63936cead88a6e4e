"""The names of a view's fields as apps write them, and the fields of the apps' own."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from golf_env.views.spelling import LONGEST_SPELLING


@dataclass
class Notes:
    """What parsing a view finds besides its fields."""

    correction: str | None = None
    """The remark on a key that is to be read as the field that it nearly names."""
    strays: dict[str, str | None] = field(default_factory=dict)
    """By a remark on a key that names no field, the absent field whose name it nearly has."""
    row_lengths: set[int] = field(default_factory=set)
    """Of the hands that came as nested rows."""

    def fields_in(self, place: str, given: Mapping[Any, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
        """The fields among `given`, under their own names: `faceUp` and `is-face-up` are `face_up`."""
        if given.keys() <= fields.keys():
            return dict(given)
        found = {key: value for key, value in given.items() if key in fields}
        absent = {letters(name): name for name in fields if name not in found}
        strays = {}
        for key, value in given.items():
            if key not in fields:
                word = letters(str(key)[:LONGEST_SPELLING])
                if name := absent.pop(word, None):
                    found[name] = value
                elif word != "suit":
                    strays[str(key)[:LONGEST_SPELLING]] = value
        for key, value in strays.items():
            meant = absent.get(_nearest(letters(key), tuple(absent)))
            remark = f"{place}: {key!r} is not a field" + (f"; did you mean {meant!r}?" if meant else "")
            if meant and remark == self.correction:
                found[meant] = value
            else:
                self.strays[remark] = meant
        return found


@lru_cache(maxsize=1024)
def letters(name: str) -> str:
    return re.sub(r"^_*is|[-_ ]", "", name.lower())


@lru_cache(maxsize=1024)
def _nearest(word: str, names: Iterable[str]) -> str:
    """The name that a word begins with, or has with a letter added, left out, mistyped or moved."""
    slips = _slips(word)
    return next((name for name in names if word.startswith(name) or slips & _slips(name)), "")


@lru_cache(maxsize=1024)
def _slips(word: str) -> frozenset[str]:
    return frozenset(word[:index] + word[index + 1 :] for index in range(len(word) + 1))
