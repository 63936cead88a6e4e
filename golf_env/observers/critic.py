"""The whole table as numbers, for centralised critics. It holds secrets, so no policy may read it."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from golf_env.arrays import Floats, Ints, Records
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.intrinsics import each
from golf_env.engine.structs import NONE, Table
from golf_env.observers.observer import Observer

if TYPE_CHECKING:
    from golf_env.tables import Tables


def critic_size(observer: Observer, players: int) -> int:
    return players * (observer.size + observer.rules.slots * len(observer.rules.ranks))


def critic_states(observer: Observer, tables: "Tables", first: Ints, rows: Ints | None = None) -> Floats:
    """For each table, each seat from `first` on: its observation, then the rank in each slot, one-hot."""
    rows, seats = seatings(tables, tables.rows if rows is None else rows, first)
    states = np.empty((len(first), critic_size(observer, tables.seats)), np.float32)
    seen = observer.of_tables(tables, rows, seats)["observation"]
    write_states(tables.specs, tables.state, rows, seats, seen, states)
    return states


def seatings(tables: "Tables", rows: Ints, first: Ints) -> tuple[Ints, Ints]:
    """The row and the seat of each part of some states. A smaller table's seats go round again."""
    seats = (first[:, None] + np.arange(tables.seats)) % tables.public["players"][rows, None]
    return rows.repeat(tables.seats), seats.ravel()


@kernel
def write_states(specs: Records, tables: Records, rows: Ints, seats: Ints, seen: Floats, out: Floats) -> None:
    """Joins the observations of `seatings` with the cards. Empty seats get zeros."""
    spec, size = specs[0], seen.shape[1]
    width = size + spec.slots * spec.ranks
    places = out.shape[1] // width
    for index in each(len(out)):
        out[index, :] = 0
        table = tables[rows[index * places]]
        for place in range(table.public.players):
            part, start = index * places + place, place * width
            for number in range(size):
                out[index, start + number] = seen[part, number]
            for slot in range(spec.slots):
                card = true_card(table, seats[part], slot)
                if card != NONE:
                    out[index, start + size + slot * spec.ranks + card] = 1


@kernel
def write_cards(tables: Records, out: NDArray[np.int8]) -> None:
    """By table, seat from the mover's on, and slot. Empty seats get NONE."""
    for row in each(len(tables)):
        table, players = tables[row], tables[row].public.players
        for place in range(out.shape[1]):
            seat = (table.public.mover + place) % players
            for slot in range(out.shape[2]):
                out[row, place, slot] = true_card(table, seat, slot) if place < players else NONE


@compiled
def true_card(table: Table, seat: int, slot: int) -> int:
    return int(table.cards[seat, slot]) if table.public.hands[seat].present >> slot & 1 else NONE
