"""The raw observation's history: a deal's latest events, as one seat saw them."""

import numpy as np

from golf_env.arrays import Ints, Records
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.events import event_at
from golf_env.engine.intrinsics import clear_bytes, rows
from golf_env.engine.structs import NONE, Incident, Log, Table, record
from golf_env.observers.outlook import unsigned

HISTORY_COLUMNS = ("kind", "seat", "slot", "card", "top")
ROW = record(**dict.fromkeys(HISTORY_COLUMNS, np.int64))
ROW_BYTES = ROW.itemsize


def histories(tables: Records, logs: Records, at: Ints, seats: Ints, length: int, out: Ints | None) -> Ints:
    if out is None:
        out = np.empty((len(at), length, len(HISTORY_COLUMNS)), np.int64)
    write_histories(tables, logs, at, seats, out)
    return out


@kernel
def write_histories(tables: Records, logs: Records, at: Ints, seats: Ints, out: Ints) -> None:
    for index, row in enumerate(at):
        write_history(tables[row], logs[row], seats[index], out[index], False)


@compiled
def write_history(table: Table, log: Log, seat: int, out: Ints, forgotten: bool) -> None:
    """Fills `out` from its end. Cards that were dealt unseen get no row."""
    history, players = rows(out, 0, len(out), ROW), int(table.public.players)
    free, position = len(out), 0 if forgotten else int(table.events)
    while free and position:
        position -= 1
        event, row = event_at(log, position), history[unsigned(free - 1)]
        kind, owner, slot, card, top = event.kind, event.seat, event.slot, event.card, event.top
        seen = event.seen_by >> seat & 1
        row.kind, row.seat, row.slot = kind + 1, seat_number(seat, int(owner), players), slot + 1
        row.card, row.top = (card + 1) * seen, top + 1
        free -= seen | (kind != Incident.DEALT)
    if free:
        clear_bytes(history[0], free * ROW_BYTES)


@compiled
def seat_number(observer: int, seat: int, players: int) -> int:
    """1 for the observer, 2 for the next seat, and so on; 0 for NONE."""
    return (seat - observer + 1 + players * (seat < observer)) * (seat != NONE)
