"""The forms in which apps hold numbers, cards, slots and grids, each turned into the schema's own."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import (
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    WithJsonSchema,
    WrapValidator,
)
from pydantic.json_schema import SkipJsonSchema
from typing_extensions import TypedDict

from golf_env.limits import MAX_PLAYERS, MAX_SLOTS
from golf_env.views.fields import Notes
from golf_env.views.slots import read_slot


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
    doubts: SkipJsonSchema[Any]


_SLOT = TypeAdapter(Slot)


def notes_of(info: ValidationInfo) -> Notes:
    return info.context or Notes()


def _slot(given: Any, info: ValidationInfo) -> dict[str, Any]:
    return read_slot(given, notes_of(info))


def _card(given: Any, info: ValidationInfo) -> Any:
    """A card outside the hands: the seat has seen it, so it must have a rank or be plainly null."""
    slot: Any = read_slot(given, notes_of(info))
    if len(slot) == 1 and "card" in slot:
        return slot["card"]
    slot = _SLOT.validate_python(slot)
    if (doubts := slot.get("doubts")) and (refusal := doubts.always or doubts.if_secret):
        raise ValueError(refusal)
    if slot.get("card") is None:
        return None
    if info.field_name != "drawn" and any(slot.get(name) in (False, 0) for name in ("face_up", "public")):
        raise ValueError("its face_up or public is false, but all see a discard; send only its rank")
    if info.field_name == "drawn" and (slot.get("gone") or slot.get("seen_by") == []):
        raise ValueError("its gone or seen_by says that the seat does not hold it; send its rank, or null")
    return slot["card"]


def _cause_if_wrong(card: Any, validate: Callable[[Any], Any]) -> Any:
    """That is no rank, so rules that read the card refuse it."""
    try:
        return validate(card)
    except ValidationError as error:
        return [str(error)]


def _flat(grid: Any, info: ValidationInfo) -> Any:
    if isinstance(grid, list | tuple) and all(isinstance(row, list) or type(row) is tuple for row in grid):
        notes_of(info).row_lengths.update(map(len, grid))
        return [slot for row in grid for slot in row]
    return grid


Card = Annotated[
    Any, BeforeValidator(_card), WithJsonSchema({"type": ["string", "integer", "object", "null"]})
]
BuriedCard = Annotated[Card, WrapValidator(_cause_if_wrong)]
_Slots = list[Annotated[Slot, BeforeValidator(_slot, json_schema_input_type=str | int | Slot | None)]]
Grid = Annotated[
    _Slots, Field(max_length=MAX_SLOTS), BeforeValidator(_flat, json_schema_input_type=_Slots | list[_Slots])
]
