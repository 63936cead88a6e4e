"""The complete rules of one game. Titles and docstrings here are what editors show, through the schema."""

import json
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self, TypeVar

from frozendict import frozendict
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    field_serializer,
    field_validator,
    model_validator,
)

from golf_env.limits import MAX_CARDS, MAX_DEALS, MAX_PLAYERS, MAX_POINTS, MAX_ROUNDS, MAX_SLOTS
from golf_env.rules.ranks import rank_order
from golf_env.rules.variants import variant_file

MAX_MATCH_LIMIT = 1_000_000
"""The largest `points_limit`, and the largest `time_limit` in seconds."""
CHOSEN_OR_FIXED = (("opening_flips", "flip_slots"), ("opening_peeks", "peek_slots"))
"""Either option of a pair replaces the base's other."""

Players = Annotated[int, Field(ge=2, le=MAX_PLAYERS)]
Points = Annotated[int, Field(ge=-MAX_POINTS, le=MAX_POINTS)]
Size = Annotated[int, Field(ge=0, le=MAX_POINTS)]
MatchLimit = Annotated[int, Field(ge=1, le=MAX_MATCH_LIMIT)]
Side = Annotated[int, Field(ge=1, le=MAX_SLOTS)]
Cards = Annotated[int, Field(ge=0, le=MAX_SLOTS)]
Several = Annotated[int, Field(ge=2, le=MAX_SLOTS)]
Slots = Annotated[
    tuple[Annotated[int, Field(ge=0, lt=MAX_SLOTS)], ...],
    Field(max_length=MAX_SLOTS),
    AfterValidator(lambda slots: tuple(sorted(slots))),
]
Power = Literal["peek", "spy", "swap"]
Key = TypeVar("Key")
Value = TypeVar("Value")
Map = Annotated[Mapping[Key, Value], AfterValidator(lambda entries: frozendict(entries))]


class _Options(BaseModel):
    """Unchangeable all the way down, since everybody who loads the same rules gets the same object."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, validate_default=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_off(cls, options: Any) -> Any:
        """Where an option's default is 0, false or empty, null means that."""
        if not isinstance(options, Mapping):
            return options
        off = {key for key, field in cls.model_fields.items() if not field.default}
        return {key: value for key, value in options.items() if value is not None or key not in off}


class Combinations(_Options):
    """What equal cards score together, in place of their values. A card is in one combination at most."""

    column: Points | None = Field(default=None, title="points for an equal column")
    """What a whole column of one rank scores. null: it is no combination."""
    row: Points | None = Field(default=None, title="points for an equal row")
    """What a whole row of one rank scores. null: it is no combination."""
    diagonal: Points | None = Field(default=None, title="points for an equal diagonal")
    """What a whole diagonal of one rank scores, in a square grid. null: it is no combination."""
    square: Points | None = Field(default=None, title="points for an equal 2x2 square")
    """What four cards of one rank in a 2x2 square score. null: it is no combination."""
    equal: Map[Several, Points] = Field(default={}, title="points for equal cards anywhere")
    """From a number of equal cards in any slots to what they score, as in {2: 0}. Replaces the base's map."""
    column_bonus: Map[Several, Points] = Field(default={}, title="bonus for several equal columns")
    """From a number of equal columns of one rank to the points added in all. Replaces the base's map."""
    optional: bool = Field(default=False, title="combinations are optional")
    """true: cards count singly where that scores less. false: equal cards must combine."""
    negatives_keep_value: bool = Field(default=False, title="negative cards keep their value in combinations")
    """Cards worth less than nothing score their value on top of their combination's."""

    @property
    def exist(self) -> bool:
        shapes = (self.column, self.row, self.diagonal, self.square)
        return bool(self.equal) or any(points is not None for points in shapes)


class Rules(_Options):
    """Every option of a game. Make one with `load_rules`, which also checks that it can be played."""

    version: Literal[1] = Field(default=1, title="version")
    """The version of the file format."""
    base: str = Field(title="base")
    """The variant whose options apply wherever this file is silent."""
    players: Players = Field(title="players")
    """How many sit at the table."""
    min_players: Players = Field(default=2, title="fewest players")
    """The fewest players that the game allows."""
    max_players: Players = Field(title="most players")
    """The most players that the game allows, as far as the deck has cards for them."""
    deals: Annotated[int, Field(ge=1, le=MAX_DEALS)] | None = Field(default=9, title="deals in a match")
    """The deals in a match. null leaves the end to points_limit or time_limit."""
    points_limit: MatchLimit | None = Field(default=None, title="points limit")
    """The match ends after the deal in which a total reaches this."""
    time_limit: MatchLimit | None = Field(default=None, title="time limit")
    """Seconds after which no new deal starts. Training ignores it."""
    max_rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] = Field(default=50, title="round limit")
    """A deal that nobody has closed after this many rounds is scored as it lies."""
    starter: Literal["rotate", "fixed", "closer", "highest"] = Field(
        default="rotate", title="who starts a deal"
    )
    """rotate: the next seat starts each deal. fixed: seat 0 starts them all. highest: the highest sum of
    face-up cards after the opening. closer: the last deal's closer, or without one the highest sum."""
    rows: Side = Field(title="rows")
    """The rows of a player's grid, which has 12 slots at most."""
    columns: Side = Field(title="columns")
    """The columns of a player's grid, which has 12 slots at most."""
    deck: Map[str, Annotated[int, Field(ge=0, le=MAX_CARDS)]] = Field(title="deck")
    """From rank to copies, merged over the base's; 0 removes a rank. Turns off the base's doubling."""
    double_deck_from: Players | None = Field(default=None, title="players from which the deck is doubled")
    """With this many players or more, the deck has twice its copies. null: never."""
    values: Map[str, Points] = Field(title="values")
    """From rank to points, merged over the base's."""
    combinations: Combinations = Field(default=Combinations(), title="combinations")
    """What equal cards score together. Each key overrides the base's; null removes them all."""
    start_pile: bool = Field(default=True, title="a card starts the discard pile")
    """true: the top card of the stock starts the discard pile. false: the pile starts empty."""
    opening_flips: Cards = Field(default=0, title="cards turned up in the opening")
    """How many cards of their choice each player turns up. Replaces the base's flip_slots."""
    flip_slots: Slots = Field(default=(), title="fixed slots dealt face up")
    """The slots that are dealt face up, from 0, row by row. Replaces the base's opening_flips."""
    opening_peeks: Cards = Field(default=0, title="cards looked at in the opening")
    """How many cards of their choice each player looks at. Replaces the base's peek_slots."""
    peek_slots: Slots = Field(default=(), title="fixed slots looked at")
    """The slots that every player looks at, from 0, row by row. Replaces the base's opening_peeks."""
    stock: Literal["draw", "pass"] = Field(default="draw", title="use of the stock")
    """draw: look at its top card, then place or discard it. pass: turn it up for the next player."""
    discard_drawn: bool = Field(default=True, title="a drawn card may be discarded")
    """false: a drawn card must be placed."""
    after_discard: Literal["nothing", "may_flip", "must_flip", "must_flip_unless_last"] = Field(
        default="nothing", title="what follows a discard"
    )
    """Whether a player who discards the drawn card then turns one of their own up."""
    flip_turn: bool = Field(default=False, title="a turn may be just a flip")
    """Whether turning one of one's own cards up is a whole turn."""
    new_cards: Literal["face_up", "face_down"] = Field(default="face_up", title="how new cards lie")
    """How a card lies that is taken or placed."""
    column_locks: bool = Field(default=False, title="face-up columns lock")
    """No card of a column can be replaced once the whole column is face up."""
    clear_columns: bool = Field(default=False, title="equal face-up columns are cleared")
    """A column whose cards are all face up and equal goes onto the discard pile, and its slots are gone."""
    replace_once: bool = Field(default=False, title="slots are replaced only once")
    """A slot can be replaced only once, unless it was looked at in the opening."""
    stall_guard: bool = Field(default=False, title="stall guard")
    """After a whole round of takes into looked-at slots, the next player may not make another."""
    powers: Map[str, Power] = Field(default={}, title="powers of discarded cards")
    """From rank to what discarding a drawn card of it allows. Merged over the base's; null removes one."""
    closer_immune: bool = Field(default=False, title="the closer is safe from powers")
    """Nobody may spy on the closer or swap with them."""
    exchange_sets: bool = Field(default=False, title="equal cards may be exchanged for one")
    """A new card may replace several cards of one rank. If they differ, they are shown and stay."""
    ends_by: Literal["all_face_up", "knock", "either"] = Field(default="all_face_up", title="how a deal ends")
    """What makes a player the closer: a grid that is all face up, a knock, or either."""
    last_turn: bool = Field(default=True, title="the others get a last turn")
    """false: the deal ends as soon as it has a closer."""
    scoring: Literal["own_hand", "knocker"] = Field(default="own_hand", title="who scores")
    """own_hand: each scores their sum. knocker: the closer scores against the highest sum, the others 0."""
    others_score_hand: bool = Field(default=False, title="the others score their sums")
    """Under `scoring: knocker`, the other players score their sums and not 0."""
    zero_for: Literal["nobody", "closer", "lowest"] = Field(default="nobody", title="who scores 0 if lowest")
    """closer: a closer who is lowest scores 0. lowest: if the closer is not, those who are score 0."""
    closer_ties: Literal["right", "wrong"] = Field(default="right", title="a closer who ties for lowest is")
    """right: a closer who shares the lowest sum counts as lowest. wrong: the sum must be lower than all."""
    closer_penalty: Size = Field(default=0, title="penalty for a closer who is not lowest")
    """Points added to the score of a closer who is not lowest."""
    closer_doubled: bool = Field(default=False, title="a closer who is not lowest scores double")
    """Doubles the positive score of a closer who is not lowest, before closer_penalty is added."""
    closer_bonus: Size = Field(default=0, title="bonus for a closer who is lowest")
    """Points taken off the score of a closer who is lowest. Write it as a positive number."""

    @field_validator("powers", mode="before")
    @classmethod
    def _without_removed_powers(cls, powers: Any) -> Any:
        return {rank: power for rank, power in powers.items() if power is not None}

    @field_serializer("powers")
    def _with_removed_powers(self, powers: Mapping[str, Power]) -> dict[str, Power | None]:
        """A file must name the powers that it removes, or its base would bring them back."""
        return {**dict.fromkeys(variant_file(self.base).get("powers", ())), **powers}

    def __setattr__(self, name: str, value: Any) -> None:
        """Pydantic's `frozen` spares cached properties."""
        if name not in type(self).model_fields:
            raise AttributeError(f"{name}: rules are frozen; make others with load_rules(rules, OPTION=...)")
        super().__setattr__(name, value)

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self.fingerprint == other.fingerprint

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Pydantic's own copy would keep the cached properties of the old options."""
        return self.model_validate({**self.as_file(), **(update or {})})

    @cached_property
    def fingerprint(self) -> str:
        """All options as one text. Python remembers a text's hash, and works it out anew in each process."""
        return json.dumps(self.as_file(), sort_keys=True)

    @property
    def slots(self) -> int:
        return self.rows * self.columns

    @cached_property
    def ranks(self) -> tuple[str, ...]:
        """The deck's ranks. The engine knows a rank by its position here."""
        return tuple(sorted((rank for rank, copies in self.deck.items() if copies), key=rank_order))

    @cached_property
    def player_counts(self) -> range:
        """Every number of players that these rules allow and that leaves two cards after dealing."""
        most = self.min_players - 1
        while most < self.max_players and sum(self.copies(most + 1)) >= (most + 1) * self.slots + 2:
            most += 1
        return range(self.min_players, most + 1)

    def copies(self, players: int) -> list[int]:
        """How many cards of each of `ranks` are in play at a table of that many."""
        doubled = self.double_deck_from is not None and players >= self.double_deck_from
        return [self.deck[rank] * (2 if doubled else 1) for rank in self.ranks]

    def as_file(self) -> dict[str, Any]:
        """The content of a rules file that states every option."""
        return self.model_dump(mode="json")
