"""The log of a deal. Views' history, keys, records, narration and the raw observation all come from it.

A log is an array apart from its table. Its length is a power of two, and it keeps that many of the latest
events; one of length 0 keeps none.
"""

from typing import Any

import numpy as np

from golf_env.engine.compiler import compiled
from golf_env.engine.structs import NONE, Log, Table
from golf_env.limits import MAX_PLAYERS, MAX_SLOTS

MOST_AT_ONCE = (MAX_PLAYERS + 1) * MAX_SLOTS
"""More events than dealing, or any one move, can add."""


@compiled
def event_at(log: Log, index: int) -> Any:
    return log[np.uint64(index & len(log) - 1)]


@compiled
def write(table: Table, log: Log, kind: int, seat: int, slot: int) -> None:
    """Starts the next event. What it does to cards is added as that happens."""
    if len(log):
        event = event_at(log, int(table.events))
        event.kind, event.seat, event.slot, event.top = kind, seat, slot, table.public.top
        event.card = event.origin = event.top_origin = NONE
        event.seen_by = 0
        table.events += 1


@compiled
def write_card(table: Table, log: Log, rank: int, origin: int, seen_by: int) -> None:
    if len(log):
        event = event_at(log, table.events - 1)
        event.card, event.origin, event.seen_by = rank, origin, seen_by


@compiled
def write_top(table: Table, log: Log, origin: int) -> None:
    if len(log):
        event = event_at(log, table.events - 1)
        event.top, event.top_origin = table.public.top, origin


@compiled
def origin_of(table: Table, log: Log, seat: int, slot: int) -> int:
    """Of the card in a slot. Without a log there is none, and looking would only cost time."""
    return int(table.origins[seat, slot]) if len(log) else NONE
