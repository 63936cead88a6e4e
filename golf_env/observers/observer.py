"""The layouts of observations by name. Networks and bot files store that name, so a layout never changes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from golf_env.arrays import Ints, Records
from golf_env.engine.compiler import only_for
from golf_env.engine.spec import spec_of
from golf_env.engine.structs import SIGHT, SPEC, TABLE
from golf_env.errors import GolfError, suggestion
from golf_env.limits import MAX_HISTORY, MAX_PLAYERS
from golf_env.moves import move_names
from golf_env.observers import extended, features, layout, raw
from golf_env.observers.kernels import Kernels, kernels_for
from golf_env.rules import Rules

if TYPE_CHECKING:
    from golf_env.tables import Decisions, Tables

Observation = dict[str, NDArray[Any]]
"""`observation`, `action_mask` and, if raw, `history`."""

HISTORY_LENGTH = 32


class Layout(NamedTuple):
    blocks: Callable[[Rules], layout.Blocks]
    kernels: Kernels


LAYOUTS = {
    "features-1": Layout(layout.blocks, kernels_for(features.describe)),
    "features-2": Layout(layout.extended_blocks, kernels_for(extended.describe)),
    "raw-1": Layout(raw.blocks, kernels_for(raw.describe)),
    "table-1": Layout(raw.blocks, kernels_for(raw.describe_table)),
}

_NO_TABLES, _NO_SIGHTS, _NO_ROWS = np.zeros(0, TABLE), np.zeros(0, SIGHT), np.zeros(0, np.int64)
_SEATS = list(np.arange(MAX_PLAYERS, dtype=np.int64)[:, None])


@dataclass(frozen=True)
class Observer:
    """Writes one layout for some rules, at any number of players. Make it with `observer_for`."""

    rules: Rules
    name: str
    history_length: int

    @cached_property
    def is_raw(self) -> bool:
        """Whether it has bare cards and a history, as `raw` and `table` do."""
        return LAYOUTS[self.name].blocks is raw.blocks

    @property
    def kernels(self) -> Kernels:
        return LAYOUTS[self.name].kernels

    @cached_property
    def blocks(self) -> layout.Blocks:
        return LAYOUTS[self.name].blocks(self.rules)

    @cached_property
    def names(self) -> list[str]:
        """A name for each number, such as `own[2].gain`."""
        return [
            f"{block}.{number}" if rows is None else f"{block}[{row}].{number}"
            for block, (rows, numbers) in self.blocks.items()
            for row in range(1 if rows is None else rows)
            for number in numbers
        ]

    @cached_property
    def size(self) -> int:
        return len(self.names)

    @cached_property
    def actions(self) -> int:
        return len(move_names(self.rules))

    def span(self, block: str) -> slice:
        """Where a block lies in the observation."""
        places = [at for at, name in enumerate(self.names) if name.startswith((f"{block}.", f"{block}["))]
        return slice(places[0], places[-1] + 1)

    def as_json(self) -> dict[str, Any]:
        """The keywords of `observer_for` that make it again."""
        return {"observation": self.name, "history_length": self.history_length}

    def empty(self, count: int) -> Observation:
        """Unfilled arrays for that many decisions."""
        seen: Observation = {
            "observation": np.empty((count, self.size), np.float32),
            "action_mask": np.empty((count, self.actions), np.int8),
        }
        if self.is_raw:
            seen["history"] = np.empty((count, self.history_length, len(raw.HISTORY_COLUMNS)), np.int64)
        return seen

    def observe(self, decisions: "Decisions") -> Observation:
        seen = self.of_sights(decisions.sights)
        return seen | {"history": self.histories(decisions)} if self.is_raw else seen

    def histories(self, decisions: "Decisions") -> Ints:
        if self.history_length:
            return decisions.history(self.history_length)
        return np.zeros((len(decisions), 0, len(raw.HISTORY_COLUMNS)), np.int64)

    def of_sights(self, sights: Records, out: Observation | None = None) -> Observation:
        """All but the history, which a sight does not hold."""
        seen, specs = out or self.empty(len(sights)), spec_of(self.rules).base
        write = self.kernels.write
        write(specs, _NO_TABLES, _NO_ROWS, _NO_ROWS, sights, seen["observation"], seen["action_mask"])
        return seen

    def of_tables(
        self, tables: "Tables", rows: Ints, seats: Ints, out: Observation | None = None
    ) -> Observation:
        """What those seats observe, in new arrays or in `out`."""
        seen, write = out or self.empty(len(rows)), self.kernels.write
        write(tables.specs, tables.state, rows, seats, _NO_SIGHTS, seen["observation"], seen["action_mask"])
        if self.history_length:
            tables.histories(rows, seats, self.history_length, seen["history"])
        return seen

    def of_seat(self, tables: "Tables", row: int, seat: int) -> Observation:
        """`of_tables` for one seat. A single table calls it at every move, so it is kept quick."""
        rows, seats = tables.rows[row : row + 1], _SEATS[seat]
        numbers, mask = np.empty(self.size, np.float32), np.empty(self.actions, np.int8)
        _write_one(self.name)(tables.specs, tables.state, rows, seats, _NO_SIGHTS, numbers[None], mask[None])
        seen: Observation = {"observation": numbers, "action_mask": mask}
        if self.is_raw:
            seen["history"] = tables.histories(rows, seats, self.history_length)[0]
        return seen


@cache
def _write_one(name: str) -> Callable[..., None]:
    out = np.zeros((0, 0), np.float32), np.zeros((0, 0), np.int8)
    return only_for(
        LAYOUTS[name].kernels.write, np.zeros(0, SPEC), _NO_TABLES, _NO_ROWS, _NO_ROWS, _NO_SIGHTS, *out
    )


def observer_for(
    rules: Rules, observation: str | int = "features", history_length: int | None = None
) -> Observer:
    """`observation` is `features`, `raw`, `table` or a layout's full name. Old files have a bare 1."""
    if history_length is not None and not (
        isinstance(history_length, int | np.integer) and 0 <= history_length <= MAX_HISTORY
    ):
        raise GolfError(f"history_length: {history_length!r} is not a whole number from 0 to {MAX_HISTORY}")
    return _observer(rules, str(observation), None if history_length is None else int(history_length))


@lru_cache(maxsize=64)
def _observer(rules: Rules, observation: str, history_length: int | None) -> Observer:
    is_new = bool(rules.clear_columns or rules.powers or rules.exchange_sets or rules.is_further)
    short = {"features": "features-2" if is_new else "features-1", "raw": "raw-1", "table": "table-1"}
    name = (short | {"1": "features-1"}).get(observation, observation)
    if name not in LAYOUTS:
        choices = suggestion(observation, [*short, *LAYOUTS])
        newer = " (a newer golf-env may have it)" if observation[-1:].isdigit() else ""
        raise GolfError(f"observation: {observation!r:.40} is unknown{newer}; {choices}")
    if name == "features-1" and is_new:
        raise GolfError(
            "observation: features-1 has no cleared columns, powers, sets or the like; use features-2"
        )
    if LAYOUTS[name].blocks is raw.blocks:
        return Observer(rules, name, HISTORY_LENGTH if history_length is None else history_length)
    if history_length:
        raise GolfError("history_length: only `observation: raw` and `table` have one; set that, or omit it")
    return Observer(rules, name, 0)
