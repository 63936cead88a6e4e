"""Deals that are made to fit: given cards and moves, what one seat knows, or what one seat has seen happen.

Each kernel works on the first table of its arrays, whose log must have room for the whole deal.
"""

from typing import Any

import numpy as np

from golf_env.arrays import Ints, Records
from golf_env.engine.cards import from_stock, restock, roll
from golf_env.engine.chance import scramble
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.events import write, write_card
from golf_env.engine.intrinsics import clear_bytes, copy_bytes, scratch
from golf_env.engine.kernels import play_table
from golf_env.engine.legal import is_legal, legal_moves
from golf_env.engine.sight import erase_card
from golf_env.engine.structs import EVENT, NONE, SIGHT, TABLE, Incident, Log, Sight, Spec, Table, record
from golf_env.engine.turns import deal, gather_cards, uses_stock
from golf_env.limits import MAX_RANKS

POOL = record(size=np.int16, cards=(np.int16, MAX_RANKS))
"""Cards that have no place yet, by rank."""

POOL_BYTES, EVENT_BYTES = POOL.itemsize, EVENT.itemsize
SIGHT_BYTES, TABLE_BYTES = SIGHT.itemsize, TABLE.itemsize


@kernel
def deal_cards(specs: Records, tables: Records, logs: Records, cards: Ints) -> bool:
    """Deals so that `cards` leave the stock in that order; NONE is any card. False if the deck lacks them."""
    gather_cards(specs[0], tables[0])
    fits = stack(tables[0], cards)
    deal(specs[0], tables[0], logs[0])
    return fits


@kernel
def play_moves(specs: Records, tables: Records, logs: Records, actions: Ints, cards: Ints) -> tuple[int, int]:
    """Plays on, drawing `cards` likewise, up to an action that is illegal or whose card is not there.

    Gives how many actions were played, and how many cards were drawn.
    """
    table, drawn = tables[0], 0
    for index, action in enumerate(actions):
        if not is_legal(table.public.legal, action):
            return index, drawn
        if uses_stock(int(specs[0].verb[action])):
            if table.public.stock == 0:
                restock(table, logs[0])
            if (drawn == 0 or not table.stacked) and not stack(table, cards[drawn:]):
                return index, drawn
            drawn += 1
        play_table(specs, tables, logs, 0, action)
    return len(actions), drawn


@compiled
def stack(table: Table, cards: Ints) -> bool:
    """Puts as many of `cards` on top of the stock as it has, and shuffles the rest. False if it lacks one."""
    pool, size = scratch(POOL), int(table.public.stock)
    clear_bytes(pool, POOL_BYTES)
    for position in range(size):
        add(pool, int(table.stock[position]), 1)
    for rank in cards[:size]:
        if rank != NONE and add(pool, rank, -1) < 0:
            return False
    for depth in range(size):
        rank = cards[depth] if depth < len(cards) else NONE
        table.stock[size - 1 - depth] = pick(table, pool) if rank == NONE else rank
    table.stacked = True
    return True


@kernel
def resample(specs: Records, tables: Records, logs: Records, old_logs: Records, seat: int, seed: int) -> None:
    """Deals anew, in a copy of a table and its log, every card that `seat` has not seen.

    Each stock, the first or a reshuffled one, held known cards. Those of them that the seat never saw are
    shared out evenly among the draws that it never saw, and what is left of that stock.
    """
    table, log, old, pool = tables[0], logs[0], old_logs[0], scratch(POOL)
    table.seed = scramble(np.uint64(seed))
    table.shuffle, table.stacked = scramble(table.seed), False
    hide_unseen(log, old, int(table.events), seat)
    clear_bytes(pool, POOL_BYTES)
    for position in range(table.public.stock):
        add(pool, int(table.stock[position]), 1)
    end = int(table.events)
    for start in range(end - 1, -1, -1):
        if log[start].origin == start and log[start].card == NONE:
            add(pool, int(old[start].card), 1)
        if start == 0 or log[start].kind == Incident.RESTOCKED:
            for index in range(start, end):
                if log[index].origin == index and log[index].card == NONE:
                    log[index].card = pick(table, pool)
            pour(table, pool)
            end = start
    for event in log[: table.events]:
        if event.origin != NONE:
            event.card = log[event.origin].card
    table.drawn = log[table.drawn_origin].card
    for owner in range(table.public.players):
        for slot in range(specs[0].slots):
            if table.origins[owner, slot] != NONE:
                table.cards[owner, slot] = log[table.origins[owner, slot]].card


@compiled
def hide_unseen(log: Log, old: Log, events: int, seat: int) -> None:
    """Copies `old` to `log`, where a card that left the stock stays only if the seat saw it at some time."""
    for index in range(events):
        event = old[index]
        copy_bytes(log[index], event, EVENT_BYTES)
        if event.origin == index:
            log[index].card = NONE
        if event.origin != NONE and event.seen_by >> seat & 1:
            log[event.origin].card = event.card
        if event.top_origin != NONE:
            log[event.top_origin].card = event.top


@kernel
def lay_position(specs: Records, tables: Records, logs: Records, sights: Records) -> None:
    """Makes a table that agrees with a sight. Its log begins as if the hands had been dealt as they lie."""
    spec, table, log, public = specs[0], tables[0], logs[0], tables[0].public
    lay_known_cards(spec, sights[0], table)
    public.stock = 0
    for rank in range(spec.ranks):
        for _ in range(sights[0].unseen[rank]):
            table.stock[public.stock] = rank
            public.stock += 1
    for seat in range(public.players):
        for slot in range(spec.slots):
            table.origins[seat, slot] = NONE
            if public.hands[seat].present >> slot & 1:
                if table.cards[seat, slot] == NONE:
                    table.cards[seat, slot] = from_stock(table)
                seen_by = int(public.hands[seat].seen_by[slot])
                table.origins[seat, slot] = write_dealt(
                    table, log, seat, slot, int(table.cards[seat, slot]), seen_by
                )
    if sights[0].drawn != NONE:
        table.drawn_origin = write_dealt(
            table, log, int(public.mover), NONE, int(table.drawn), 1 << public.mover
        )
    public.legal = legal_moves(spec, public)


@compiled
def write_dealt(table: Table, log: Log, seat: int, slot: int, rank: int, seen_by: int) -> int:
    write(table, log, Incident.DEALT.value, seat, slot)
    write_card(table, log, rank, table.events - 1, seen_by)
    return int(table.events - 1)


@compiled
def lay_known_cards(spec: Spec, sight: Sight, table: Table) -> None:
    """The reverse of `look`, for the mover's sight. Unknown slots hold NONE, and the stock is not laid."""
    clear_bytes(table, TABLE_BYTES)
    public = table.public
    copy_bytes(public, sight, SIGHT_BYTES)
    public.starter, public.round = max(sight.starter, 0), max(sight.round, 0)
    public.seat = public.drawn = NONE
    if sight.drawn != NONE:
        table.drawn = sight.drawn
        public.unseen[sight.drawn] += 1
    for seat in range(sight.players):
        hand = public.hands[seat]
        for slot in range(spec.slots):
            rank = table.cards[seat, slot] = hand.cards[slot]
            if rank != NONE and not hand.public >> slot & 1:
                erase_card(spec, hand, slot)
                public.unseen[rank] += 1
    for rank in range(spec.ranks):
        for _ in range(sight.discards[rank] - (rank == sight.top)):
            table.pile[table.pile_size] = rank
            table.pile_size += 1
    table.pile[table.pile_size] = sight.top
    table.pile_size += sight.top != NONE


@compiled
def add(pool: Any, rank: int, cards: int) -> int:
    pool.size += cards
    pool.cards[rank] += cards
    return int(pool.cards[rank])


@compiled
def pick(table: Table, pool: Any) -> int:
    """Takes any one card out of the pool."""
    position, rank = roll(table, int(pool.size)), 0
    while position >= pool.cards[rank]:
        position -= pool.cards[rank]
        rank += 1
    add(pool, rank, -1)
    return rank


@compiled
def pour(table: Table, pool: Any) -> None:
    """Empties the pool into the stock, in the order of the ranks."""
    for rank in range(MAX_RANKS):
        while pool.cards[rank]:
            add(pool, rank, -1)
            table.stock[pool.size] = rank
