"""The shape of a view, whatever the rules. The server publishes it as its schema."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NotRequired

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)
from typing_extensions import TypedDict

from golf_env.errors import ViewError
from golf_env.limits import MAX_CARDS, MAX_PLAYERS, MAX_ROUNDS, MAX_SLOTS
from golf_env.views.fields import Notes
from golf_env.views.forms import (
    ANY_CASE,
    IF_VALID,
    MAY_BE_BLANK,
    WHOLE,
    BuriedCard,
    Card,
    Flag,
    Grid,
    Seat,
    notes_of,
)
from golf_env.views.own_fields import may_list_cards

_MAX_MOVES = MAX_PLAYERS * (MAX_SLOTS + 8 * (MAX_ROUNDS + 1))
"""In one deal: the opening, and eight moves a turn."""

Count = Annotated[int, Field(ge=0, le=_MAX_MOVES), WHOLE]
PhaseName = Annotated[
    Literal["opening", "turn", "drawn", "flip", "peek", "target", "spy", "give", "get", "call"], ANY_CASE
]
PowerName = Annotated[Literal["peek", "spy", "swap"], ANY_CASE]
Cards = Annotated[list[Card], Field(max_length=MAX_CARDS)]
Buried = Annotated[list[BuriedCard], Field(max_length=MAX_CARDS)]


class Cleared(TypedDict):
    """A card that a move cleared."""

    slot: Count
    card: Card


class PastMove(TypedDict):
    """A move of this deal."""

    seat: Seat
    move: str
    top: NotRequired[Annotated[Card, Field(description="The top discard just before the move.")]]
    cleared: NotRequired[
        Annotated[
            list[Cleared] | None,
            Field(max_length=MAX_SLOTS, description="Under `clear_rows`, the cards that went, in order."),
            IF_VALID,
        ]
    ]


def _past_move(move: Any, info: ValidationInfo) -> Any:
    is_object = isinstance(move, Mapping)
    return notes_of(info).fields_in("history", move, PastMove.__annotations__) if is_object else move


class ViewForm(BaseModel, title="View"):
    """What the seat to move knows."""

    seat: Seat = Field(description="The seat to move, counted from 0 in `hands`.")
    hands: list[Grid] = Field(max_length=MAX_PLAYERS, description="By seat in playing order, then by slot.")
    discards: Cards = Field(description="Any top part of the pile, top last.")
    rules: Annotated[Any, WithJsonSchema({"type": ["string", "object", "null"]})] = Field(
        None, description="A variant's name or the content of a rules file. Default: the bot's."
    )
    phase: Annotated[PhaseName | None, MAY_BE_BLANK] = Field(
        None, description="Needed for a call, and when a flip is owed after a discard."
    )
    drawn: Card = Field(None, description="The card that the seat holds.")
    closer: Annotated[Seat | None, MAY_BE_BLANK] = Field(
        None, description="The seat that knocked or finished first."
    )
    legal: list[str] | None = Field(None, max_length=MAX_CARDS, description="The moves to choose from.")
    stock: Annotated[Count | None, MAY_BE_BLANK] = Field(None, description="How many cards the stock has.")
    round: Annotated[Count | None, MAY_BE_BLANK] = Field(None, description="Rounds completed in this deal.")
    stall: Annotated[Count | None, MAY_BE_BLANK] = Field(None, description="The stall guard's count.")
    history: list[Annotated[PastMove, BeforeValidator(_past_move)]] | None = Field(
        None, max_length=_MAX_MOVES, description="All this deal's moves."
    )
    totals: list[Annotated[int, WHOLE]] | None = Field(
        None, max_length=MAX_PLAYERS, description="The match so far, by seat."
    )
    deals_left: Annotated[Count | None, MAY_BE_BLANK] = Field(
        None, description="Deals to come after this one."
    )
    power: Annotated[PowerName | None, IF_VALID] = Field(
        None, description="The power being used. Default: the top discard's."
    )
    target: Annotated[Seat | None, IF_VALID] = Field(None, description="The seat picked for it.")
    given: Annotated[Count | None, IF_VALID] = Field(None, description="The slot given in a swap.")
    buried: Annotated[Buried | None, IF_VALID] = Field(
        None, description="The discards that a cleared column covered at once, in order."
    )
    failed_sets: Annotated[list[Count] | None, IF_VALID] = Field(
        None, description="By seat, the failed exchanges of this deal, where those cost points."
    )
    difficulty: Annotated[Any, WithJsonSchema({"type": ["number", "string", "null"]})] = Field(
        None, description="For this move: from 0 to 1, or easy, medium or hard. Default: the bot's."
    )
    strict: Flag = Field(None, description="Makes an error of a warning, an unknown field or an unseen rank.")

    _notes: Notes
    _sent: object

    @model_validator(mode="before")
    @classmethod
    def _by_its_own_names(cls, view: Any, info: ValidationInfo) -> Any:
        if not isinstance(view, Mapping):
            raise ValueError("Input should be an object with seat, hands and discards")
        for key in view:
            if key not in cls.model_fields and may_list_cards(str(key), view[key]):
                raise ValueError(f"{key!r:.40} may say which cards are seen or gone; say that in each slot")
        return notes_of(info).fields_in("view", view, cls.model_fields)

    @property
    def notes(self) -> Notes:
        return self._notes

    def corrected(self, remark: str) -> "ViewForm":
        """The view with a near miss of a field's name read as that field."""
        return parse_view(self._sent, Notes(remark))


def parse_view(view: object, notes: Notes | None = None) -> ViewForm:
    notes = notes or Notes()
    try:
        form = ViewForm.model_validate(view, context=notes)
    except ValidationError as error:
        faults = error.errors(include_url=False, include_input=False)[:3]
        missing = [fault["loc"][-1] for fault in faults if fault["type"] == "missing"]
        causes = [remark for remark, meant in notes.strays.items() if meant in missing][:3]
        causes = causes or [f"{_field(fault['loc'])}: {_cause(fault)}" for fault in faults]
        raise ViewError("; ".join(causes)) from None
    form._notes, form._sent = notes, view
    return form


def _field(path: tuple[int | str, ...]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)[1:] or "view"


def _cause(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "missing":
        return "missing"
    cause: str = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return cause[0].lower() + cause[1:]
