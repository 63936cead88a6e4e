"""Loops over many tables, which Python calls.

`specs` is the array whose one record is the spec: Numba takes an array ten times as fast as a bare record.
`logs` has a row for each table.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from golf_env.arrays import Flags, Ints, Records
from golf_env.engine.chance import STRIDE, below
from golf_env.engine.compiler import kernel
from golf_env.engine.intrinsics import count, each
from golf_env.engine.legal import is_legal, nth_action
from golf_env.engine.match import next_deal, pay
from golf_env.engine.sight import forget, look
from golf_env.engine.structs import NONE, Spec
from golf_env.engine.turns import deal, gather_cards, play


@kernel
def deal_tables(specs: Records, tables: Records, logs: Records, rows: Ints, deck: Ints) -> None:
    """Starts the next deal at those tables, with the cards in the order of `deck` unless that is empty."""
    for row in rows:
        table = tables[row]
        next_deal(specs[0], table)
        gather_cards(specs[0], table)
        table.stacked = len(deck) > 0
        for depth, rank in enumerate(deck):
            table.stock[len(deck) - 1 - depth] = rank
        deal(specs[0], table, logs[row])


@kernel
def play_table(
    specs: Records, tables: Records, logs: Records, row: int, action: int
) -> tuple[int, bool, int]:
    """Gives the next mover (NONE if the action is illegal), whether the deal is over, and its events."""
    table = tables[row]
    if not is_legal(table.public.legal, action):
        return NONE, False, 0
    play(specs[0], table, logs[row], action)
    return int(table.public.mover), table.public.over, int(table.events)


@kernel
def play_tables(specs: Records, tables: Records, logs: Records, rows: Ints, actions: Ints) -> tuple[int, int]:
    """Plays all the actions, or none. Gives the position of an illegal one or NONE, and the most events."""
    events = 0
    for index, row in enumerate(rows):
        if not is_legal(tables[row].public.legal, actions[index]):
            return index, events
    for index, row in enumerate(rows):
        events = max(events, play_table(specs, tables, logs, row, actions[index])[2])
    return NONE, events


@kernel
def look_tables(specs: Records, tables: Records, rows: Ints, seats: Ints, sights: Records) -> None:
    for index, row in enumerate(rows):
        look(specs[0], tables[row], seats[index], sights[index])


@kernel
def forget_sights(spec: Spec, sights: Records, which: Flags) -> None:
    for index in range(len(sights)):
        if which[index]:
            forget(spec, sights[index])


@kernel
def pay_tables(tables: Records, rows: Ints, reward: int, rewards: NDArray[Any]) -> None:
    for index, row in enumerate(rows):
        pay(tables[row], reward, rewards[index])


@kernel
def first_illegal(legal: Ints, actions: Ints) -> int:
    for index in range(len(actions)):
        if not is_legal(legal[index], actions[index]):
            return index
    return NONE


@kernel
def take_actions(legal: Ints, given: Ints, actions: Ints, refused: Flags) -> None:
    """Copies integers of any type to `actions`, and sets the one flag of `refused` if any is illegal."""
    for row in each(len(legal)):
        actions[row] = given[row]
        if not is_legal(legal[row], actions[row]):
            refused[0] = True


@kernel
def pick_at_random(legal: Ints, stream: np.uint64, actions: Ints) -> None:
    """Picks one action of each mask, by the stream's next numbers."""
    for row in each(len(legal)):
        actions[row] = nth_action(legal[row], below(stream + np.uint64(row + 1) * STRIDE, count(legal[row])))


@kernel
def read_rounds(tables: Records, rounds: Ints) -> None:
    for row in each(len(tables)):
        rounds[row] = tables[row].public.round


@kernel
def read_phases(tables: Records, phases: Ints) -> None:
    for row in each(len(tables)):
        phases[row] = tables[row].public.phase
