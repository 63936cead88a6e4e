"""The complete rules of one game."""

import json
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import field_serializer, field_validator

from golf_env.rules.options import (
    Combinations,
    OfTheCards,
    OfTheEnd,
    OfTheMatch,
    OfThePowers,
    OfTheTurns,
    Power,
)
from golf_env.rules.ranks import rank_order
from golf_env.rules.variants import variant_file


class Rules(OfTheEnd, OfThePowers, OfTheTurns, OfTheCards, OfTheMatch):
    """Every option of a game. Make one with `load_rules`, which also checks that it can be played."""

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
        content = self.as_file()
        for section, added in ((content, self.added()), (content["combinations"], Combinations.added())):
            for key in added:
                if not section[key]:
                    del section[key]
        return json.dumps(content, sort_keys=True)

    @property
    def slots(self) -> int:
        return self.rows * self.columns

    @property
    def is_further(self) -> bool:
        """Whether an option is on that the features have further numbers for."""
        turns = self.knock_after_turn or self.empty_turn or self.clear_rows
        return bool(turns or self.zero_at or self.failed_set_penalty or self.total_resets)

    @property
    def shapes(self) -> dict[str, list[list[int]]]:
        """The slots of every column, row, diagonal and 2x2 square of the grid."""
        grid = np.arange(self.slots).reshape(self.rows, self.columns)
        diagonals = [grid.diagonal().tolist(), grid[:, ::-1].diagonal().tolist()]
        corners = grid[:-1, :-1].ravel().tolist()
        return {
            "column": grid.T.tolist(),
            "row": grid.tolist(),
            "diagonal": diagonals if self.rows == self.columns else [],
            "square": [[slot, slot + 1, slot + self.columns, slot + self.columns + 1] for slot in corners],
        }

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

    def total_after(self, total: int, points: int) -> int:
        """A match total after a deal with those points."""
        return self.total_resets.get(total + points, total + points)

    def as_file(self) -> dict[str, Any]:
        """The content of a rules file that states every option."""
        return self.model_dump(mode="json")
