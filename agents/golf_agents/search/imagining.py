"""Compiled code for imagined tables: laying one out, playing on at it, and playing its past again."""

import numpy as np

from golf_env.arrays import Ints, Records
from golf_env.engine.cards import restock, roll
from golf_env.engine.chance import STRIDE, scramble
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.intrinsics import copy_bytes, scratch
from golf_env.engine.replaying import lay_known_cards
from golf_env.engine.sight import look
from golf_env.engine.structs import INCIDENTS, NONE, TABLE, Incident, Log, Sight, Spec, Table, record
from golf_env.engine.turns import deal, end_deal, gather_cards, play, uses_stock
from golf_env.limits import MAX_RANKS

POOL = record(cards=(np.int16, MAX_RANKS), restocked=(np.int16, MAX_RANKS))
"""By rank, the unseen cards that have no place yet, and how many of them belong in the stock."""

TABLE_BYTES = TABLE.itemsize


@kernel
def imagine_tables(
    spec: Spec, sight: Sight, hidden: Ints, ranks: Ints, seed: np.uint64, tables: Records
) -> None:
    """Fills each column of `tables` with what the sight knows, and its own guess at the rest.

    `hidden` has the seat and the slot of each unknown card, and `ranks` a row of wishes for each guess.
    """
    known = scratch(TABLE)
    lay_known_cards(spec, sight, known)
    for index in range(len(ranks)):
        table = tables[0, index]
        copy_bytes(table, known, TABLE_BYTES)
        seed += STRIDE
        table.shuffle = scramble(seed)
        lay_unseen_cards(spec, sight, hidden, ranks[index], table)
        for row in range(1, len(tables)):
            copy_bytes(tables[row, index], table, TABLE_BYTES)


@compiled
def lay_unseen_cards(spec: Spec, sight: Sight, hidden: Ints, ranks: Ints, table: Table) -> None:
    """Fills the hidden slots in order: as wished, or else with any card. The rest are the stock."""
    pool, outside_stock = scratch(POOL), 0
    for rank in range(spec.ranks):
        pool.cards[rank] = sight.unseen[rank]
        pool.restocked[rank] = min(sight.restocked[rank], sight.unseen[rank])
        outside_stock += pool.cards[rank] - pool.restocked[rank]
    for index in range(len(hidden)):
        if index == outside_stock:  # The rest were drawn after the restocking, and placed face down.
            pool.restocked[:] = 0
        chosen = ranks[index]
        if chosen == NONE or pool.cards[chosen] == pool.restocked[chosen]:
            free = 0
            for rank in range(spec.ranks):
                free += pool.cards[rank] - pool.restocked[rank]
            position, chosen = roll(table, free), 0
            while position >= pool.cards[chosen] - pool.restocked[chosen] and chosen + 1 < spec.ranks:
                position, chosen = position - pool.cards[chosen] + pool.restocked[chosen], chosen + 1
        table.cards[hidden[index, 0], hidden[index, 1]] = chosen
        pool.cards[chosen] -= 1

    size = 0
    for rank in range(spec.ranks):
        for _ in range(pool.cards[rank]):
            table.stock[size], size = rank, size + 1
    table.public.stock = size
    stack_stock(table)


@compiled
def stack_stock(table: Table) -> None:
    """Shuffles it now, and not card by card, so that `play_in_step` can give each turn its own card."""
    for last in range(1, table.public.stock):
        position = roll(table, last + 1)
        table.stock[last], table.stock[position] = table.stock[position], table.stock[last]
    table.stacked = True


@kernel
def play_in_step(spec: Spec, tables: Records, no_log: Log, rows: Ints, actions: Ints, firsts: Ints) -> None:
    """Each turn has its own stock card, drawn or not, so that one move changes few of the later cards."""
    for index, row in enumerate(rows):
        table, public = tables[row], tables[row].public
        card, top = firsts[row] - table.turns, public.stock - 1
        if uses_stock(int(spec.verb[actions[index]])) and table.stacked and 0 <= card < top:
            table.stock[card], table.stock[top] = table.stock[top], table.stock[card]
        play(spec, table, no_log, actions[index])
        if not public.legal and not public.over:  # A partial view's opening can leave a seat without a move.
            end_deal(spec, table, no_log)


@kernel
def look_back(
    spec: Spec, now: Table, log: Log, no_log: Log, cards: Ints, moments: Ints, sights: Records
) -> None:
    """Plays the log's deal again for each row of `cards`, which has the card that each event drew.

    That row of `sights` gets what the mover knew before each of the events in `moments`.
    """
    table = scratch(TABLE)
    copy_bytes(table, now, TABLE_BYTES)
    for row in range(len(cards)):
        gather_cards(spec, table)
        dealt, taken = 0, 0
        for index in range(len(log)):
            if log[index].kind == Incident.DEALT or log[index].kind == Incident.TURNED:
                table.stock[table.public.stock - 1 - dealt], dealt = cards[row, index], dealt + 1
        table.stacked = True
        deal(spec, table, no_log)
        for index in range(moments[-1] + 1):
            event = log[index]
            if index == moments[taken]:
                look(spec, table, int(table.public.mover), sights[row, taken])
                taken += 1
            if uses_stock(event.kind):
                if table.public.stock == 0:
                    restock(table, no_log)
                table.stock[table.public.stock - 1], table.stacked = cards[row, index], True
            if event.kind < INCIDENTS:
                play(spec, table, no_log, spec.first_action[event.kind] + event.slot * (event.slot > 0))
