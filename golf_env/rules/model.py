"""The complete, checked rules of one game."""

import json
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from golf_env.limits import MAX_CARDS, MAX_DEALS, MAX_PLAYERS, MAX_POINTS, MAX_ROUNDS, MAX_SLOTS
from golf_env.rules.ranks import rank_order

Players = Annotated[int, Field(ge=2, le=MAX_PLAYERS)]
Points = Annotated[int, Field(ge=-MAX_POINTS, le=MAX_POINTS)]


class Combinations(BaseModel):
    """What equal cards score together, in place of their values."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    column: Points | None = None
    row: Points | None = None
    diagonal: Points | None = None
    square: Points | None = None
    equal: dict[int, Points] = {}
    column_bonus: dict[int, Points] = {}
    optional: bool = False
    negatives_keep_value: bool = False


class Rules(BaseModel):
    """Every option of a game. Make one with `load_rules`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1] = 1
    base: str
    players: Players
    min_players: Players = 2
    max_players: Players
    deals: Annotated[int, Field(ge=1, le=MAX_DEALS)] | None = 9
    points_limit: int | None = None
    time_limit: int | None = None
    max_rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] = 50
    starter: Literal["rotate", "fixed"] = "rotate"
    rows: Annotated[int, Field(ge=1, le=MAX_SLOTS)]
    columns: Annotated[int, Field(ge=1, le=MAX_SLOTS)]
    deck: dict[str, Annotated[int, Field(ge=0, le=MAX_CARDS)]]
    double_deck_from: Players | None = None
    values: dict[str, Points]
    combinations: Combinations = Combinations()
    start_pile: bool = True
    opening_flips: int = 0
    opening_peeks: int = 0
    peek_slots: tuple[int, ...] = ()
    stock: Literal["draw", "pass"] = "draw"
    discard_drawn: bool = True
    after_discard: Literal["nothing", "may_flip", "must_flip", "must_flip_unless_last"] = "nothing"
    flip_turn: bool = False
    new_cards: Literal["face_up", "face_down"] = "face_up"
    column_locks: bool = False
    replace_once: bool = False
    stall_guard: bool = False
    ends_by: Literal["all_face_up", "knock", "either"] = "all_face_up"
    last_turn: bool = True
    scoring: Literal["own_hand", "knocker"] = "own_hand"
    others_score_hand: bool = False
    closer_penalty: Annotated[int, Field(ge=0, le=MAX_POINTS)] = 0
    closer_doubled: bool = False
    closer_bonus: Annotated[int, Field(ge=0, le=MAX_POINTS)] = 0

    def __hash__(self) -> int:
        return hash(json.dumps(self.model_dump(), sort_keys=True))

    @property
    def slots(self) -> int:
        return self.rows * self.columns

    @cached_property
    def ranks(self) -> tuple[str, ...]:
        """The deck's ranks. The engine knows a rank by its position here."""
        return tuple(sorted((rank for rank, copies in self.deck.items() if copies), key=rank_order))

    @property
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
