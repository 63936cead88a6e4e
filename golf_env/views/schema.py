"""The shape of a view, whatever the rules. The server publishes it as its schema."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal, NotRequired

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from typing_extensions import TypedDict

from golf_env.errors import ViewError
from golf_env.limits import MAX_CARDS, MAX_PLAYERS, MAX_ROUNDS, MAX_SLOTS

_MAX_MOVES = MAX_PLAYERS * (MAX_SLOTS + 5 * (MAX_ROUNDS + 1))
"""In one deal: the opening, and five moves a turn."""


def _number(value: Any) -> Any:
    if isinstance(value, bool | str):
        raise ValueError("Input should be a whole number")
    return value


def _lower_case(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _refuse_misspelt(given: Mapping[Any, Any], fields: Mapping[str, Any]) -> None:
    """Apps may add fields of their own, but a misspelt one would change the answer unnoticed."""
    for key in given.keys() - fields.keys():
        word, absent = str(key).lower()[:40], [field for field in fields if field not in given]
        meant = [field for field in absent if word.startswith(field)]
        if meant := meant or get_close_matches(word, absent, n=1, cutoff=0.75):
            raise ValueError(f"{str(key)[:40]!r} is not a field; did you mean {meant[0]!r}?")


Seat = Annotated[int, Field(ge=0, lt=MAX_PLAYERS), BeforeValidator(_number)]
Count = Annotated[int, Field(ge=0, le=_MAX_MOVES), BeforeValidator(_number)]
Total = Annotated[int, BeforeValidator(_number)]
Flag = Literal[True, False, 1, 0] | None
Rank = Annotated[Any, WithJsonSchema({"type": ["string", "integer"]})]
RankOrNull = Annotated[Any, WithJsonSchema({"type": ["string", "integer", "null"]})]
PhaseName = Annotated[
    Literal["opening", "turn", "drawn", "flip", "peek", "target", "spy", "give", "get"],
    BeforeValidator(_lower_case),
]
PowerName = Annotated[Literal["peek", "spy", "swap"], BeforeValidator(_lower_case)]


class Slot(TypedDict, total=False):
    """One place in a grid. A field that is left out is worked out from the rules."""

    card: Annotated[RankOrNull, Field(description="Its rank, if the seat knows it.")]
    face_up: Flag
    looked_at: Annotated[Flag, Field(description="The slot was looked at in the opening.")]
    locked: Annotated[Flag, Field(description="It cannot be replaced any more.")]
    public: Annotated[Flag, Field(description="Every seat knows its card.")]
    gone: Annotated[Flag, Field(description="It was cleared or exchanged away, and holds no card.")]
    marked: Annotated[Flag, Field(description="It was marked in this turn.")]
    seen_by: Annotated[
        list[Seat] | None, Field(max_length=MAX_PLAYERS, description="The seats that know its card.")
    ]


_SLOT_FIELDS = Slot.__annotations__


def _long_slot(slot: Any) -> Any:
    if not isinstance(slot, dict):
        return {"gone": True} if isinstance(slot, str) and slot.strip() == "-" else {"card": slot}
    if not slot.keys() <= _SLOT_FIELDS.keys():
        _refuse_misspelt(slot, _SLOT_FIELDS)
        if "card" not in slot:
            raise ValueError("give the rank, or null, as 'card'")
    return slot


Grid = Annotated[
    list[Annotated[Slot, BeforeValidator(_long_slot, json_schema_input_type=str | int | Slot | None)]],
    Field(max_length=MAX_SLOTS),
]


class PastMove(TypedDict):
    """A move of this deal."""

    seat: Seat
    move: str
    top: NotRequired[Annotated[RankOrNull, Field(description="The top discard just before the move.")]]


class ViewForm(BaseModel, title="View"):
    """What the seat to move knows."""

    seat: Seat = Field(description="The seat to move, counted from 0 in `hands`.")
    hands: list[Grid] = Field(max_length=MAX_PLAYERS, description="By seat in playing order, then by slot.")
    discards: list[Rank] = Field(max_length=MAX_CARDS, description="Any top part of the pile, top last.")
    rules: Annotated[Any, WithJsonSchema({"type": ["string", "object", "null"]})] = Field(
        None, description="A variant's name or the content of a rules file. Default: the bot's."
    )
    phase: PhaseName | None = Field(None, description="Needed when a flip is owed after a discard.")
    drawn: RankOrNull = Field(None, description="The card that the seat holds.")
    closer: Seat | None = Field(None, description="The seat that knocked or finished first.")
    legal: list[str] | None = Field(None, max_length=MAX_CARDS, description="The moves to choose from.")
    stock: Count | None = Field(None, description="How many cards the stock has.")
    round: Count | None = Field(None, description="Rounds completed in this deal.")
    stall: Count | None = Field(None, description="The stall guard's count.")
    history: list[PastMove] | None = Field(None, max_length=_MAX_MOVES, description="All this deal's moves.")
    totals: list[Total] | None = Field(None, max_length=MAX_PLAYERS, description="The match so far, by seat.")
    deals_left: Count | None = Field(None, description="Deals to come after this one.")
    power: PowerName | None = Field(None, description="The power being used. Default: the top discard's.")
    target: Seat | None = Field(None, description="The seat picked for it.")
    given: Count | None = Field(None, description="The slot given in a swap.")
    buried: list[Rank] | None = Field(
        None,
        max_length=MAX_CARDS,
        description="The discards that a cleared column covered at once, in order.",
    )

    @model_validator(mode="before")
    @classmethod
    def _has_no_misspelt_field(cls, view: Any) -> Any:
        if not isinstance(view, Mapping):
            raise ValueError("Input should be an object with seat, hands and discards")
        _refuse_misspelt(view, cls.model_fields)
        return view


def parse_view(view: object) -> ViewForm:
    try:
        return ViewForm.model_validate(view)
    except ValidationError as error:
        faults = error.errors(include_url=False, include_input=False)[:3]
        raise ViewError("; ".join(f"{_field(fault['loc'])}: {_cause(fault)}" for fault in faults)) from None


def _field(path: tuple[int | str, ...]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)[1:] or "view"


def _cause(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "missing":
        return "missing"
    cause: str = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return cause[0].lower() + cause[1:]
