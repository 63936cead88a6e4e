"""The forms in which apps hold numbers, cards, slots and grids, each turned into the schema's own."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError, ValidationInfo, WithJsonSchema, WrapValidator
from typing_extensions import TypedDict

from golf_env.limits import MAX_PLAYERS, MAX_SLOTS
from golf_env.views.fields import Notes


def _number(value: Any) -> Any:
    if isinstance(value, bool) or (
        isinstance(value, str) and not re.fullmatch(r"\s*[-+]?[0-9]{1,9}\s*", value)
    ):
        raise ValueError("Input should be a whole number")
    return value


def _none_if_blank(value: Any) -> Any:
    return None if isinstance(value, str | int | float) and value in ("", -1, "-1") else value


def _none_if_wrong(value: Any, validate: Callable[[Any], Any]) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


WHOLE = BeforeValidator(_number)
ANY_CASE = BeforeValidator(lambda name: name.lower() if isinstance(name, str) else name)
MAY_BE_BLANK = BeforeValidator(_none_if_blank)
IF_VALID = WrapValidator(_none_if_wrong)
"""For the fields that only some games have, whose names other games' apps may use for their own."""

Seat = Annotated[int, Field(ge=0, lt=MAX_PLAYERS), WHOLE]
Flag = Literal[True, False, 1, 0] | None
_RANK_OR_NULL = WithJsonSchema({"type": ["string", "integer", "null"]})


class Slot(TypedDict, total=False):
    """One place in a grid. A field that is left out is worked out from the rules."""

    card: Annotated[Any, _RANK_OR_NULL, Field(description="Its rank, if the seat knows it.")]
    face_up: Flag
    looked_at: Annotated[Flag, Field(description="The slot was looked at in the opening.")]
    locked: Annotated[Flag, Field(description="It cannot be replaced any more.")]
    public: Annotated[Flag, Field(description="Every seat knows its card.")]
    gone: Annotated[Flag, Field(description="It was cleared or exchanged away, and holds no card.")]
    marked: Annotated[Flag, Field(description="It was marked in this turn.")]
    seen_by: Annotated[
        list[Seat] | None, Field(max_length=MAX_PLAYERS, description="The seats that know its card.")
    ]


_SLOT_FIELDS = {**Slot.__annotations__, "face_down": Flag}


def notes_of(info: ValidationInfo) -> Notes:
    return info.context or Notes()


def _slot(given: Any, info: ValidationInfo) -> dict[str, Any]:
    slot = _long_slot(given, notes_of(info)) if isinstance(given, Mapping) else {"card": given}
    if isinstance(card := slot.get("card"), str) and not card.strip(" ?"):
        slot["card"] = None
    elif isinstance(card, str) and card.strip() == "-":
        slot |= {"card": None, "gone": True}
    return slot


def _long_slot(given: Mapping[Any, Any], notes: Notes) -> dict[str, Any]:
    slot = notes.fields_in("hands", given, _SLOT_FIELDS)
    has_own_fields = len(slot) < len(given)
    if isinstance(slot.get("card"), Mapping):
        slot, has_own_fields = notes.fields_in("hands", slot.pop("card"), _SLOT_FIELDS) | slot, True
    if (face_down := slot.pop("face_down", None)) is not None and slot.get("face_up") is None:
        slot["face_up"] = not face_down if face_down in (True, False) else face_down
    # One of those may hold the rank, and to take the card as unknown would then be wrong.
    if has_own_fields and "card" not in slot and slot.get("face_up") != 0 and not slot.get("gone"):
        raise ValueError("give the rank, or null, as 'card'")
    return slot


def _card(given: Any, info: ValidationInfo) -> Any:
    return _slot(given, info).get("card")


def _flat(grid: Any, info: ValidationInfo) -> Any:
    if isinstance(grid, list | tuple) and all(isinstance(row, list | tuple) for row in grid):
        notes_of(info).row_lengths.update(map(len, grid))
        return [slot for row in grid for slot in row]
    return grid


Card = Annotated[
    Any, BeforeValidator(_card), WithJsonSchema({"type": ["string", "integer", "object", "null"]})
]
_Slots = list[Annotated[Slot, BeforeValidator(_slot, json_schema_input_type=str | int | Slot | None)]]
Grid = Annotated[
    _Slots, Field(max_length=MAX_SLOTS), BeforeValidator(_flat, json_schema_input_type=_Slots | list[_Slots])
]
