"""Imagined tables that agree with one seat's sight, and the compiled code that plays on at them."""

import numpy as np

from golf_agents.bots.heuristic import Nerve, choose_move
from golf_env.arrays import Floats, Ints, Records
from golf_env.engine.cards import roll
from golf_env.engine.chance import STRIDE, scramble
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.intrinsics import copy_bytes, scratch
from golf_env.engine.replaying import lay_known_cards
from golf_env.engine.sight import look
from golf_env.engine.structs import SIGHT, TABLE, Log, Sight, Spec, Table, record
from golf_env.engine.turns import end_deal, play, uses_stock
from golf_env.limits import MAX_RANKS

HIDDEN = record(seat=np.int64, slot=np.int64, weight=(np.float32, MAX_RANKS))
"""A slot whose card the sight does not know, and how readily a card of each rank is put there."""

POOL = record(cards=(np.int16, MAX_RANKS), restocked=(np.int16, MAX_RANKS))
"""By rank, the unseen cards that have no place yet, and how many of them belong in the stock."""

TABLE_BYTES = TABLE.itemsize
FRACTIONS = 1 << 24


@kernel
def imagine_tables(spec: Spec, sight: Sight, hidden: Records, seed: np.uint64, tables: Records) -> None:
    """Fills each table with what the sight knows, and its own random guess at the rest."""
    known = scratch(TABLE)
    lay_known_cards(spec, sight, known)
    for index in range(len(tables)):
        table = tables[index]
        copy_bytes(table, known, TABLE_BYTES)
        seed += STRIDE
        table.shuffle = scramble(seed)
        lay_unseen_cards(spec, sight, hidden, table)


@kernel
def play_moves_out(
    spec: Spec, nerve: Nerve, tables: Records, no_log: Log, actions: Ints, margins: Floats
) -> None:
    """By action and table, the mover's margin if it makes that move and the heuristic makes all others."""
    table = scratch(TABLE)
    for row in range(len(tables)):
        seat, players = tables[row].public.mover, tables[row].public.players
        for index, action in enumerate(actions):
            copy_bytes(table, tables[row], TABLE_BYTES)
            play_to_the_end(spec, nerve, table, no_log, action)
            points = 0
            for other in range(players):
                points += table.scores[other] - table.scores[seat]
            margins[index, row] = points / (players - 1)


@kernel
def play_rows_in_step(
    spec: Spec, tables: Records, no_log: Log, rows: Ints, actions: Ints, first_cards: Ints
) -> None:
    for index, row in enumerate(rows):
        play_in_step(spec, tables[row], no_log, actions[index], first_cards[row])


@compiled
def lay_unseen_cards(spec: Spec, sight: Sight, hidden: Records, table: Table) -> None:
    """Fills the hidden slots in the order given, and shuffles the other unseen cards into the stock."""
    pool, outside_stock = scratch(POOL), 0
    for rank in range(spec.ranks):
        pool.cards[rank] = sight.unseen[rank]
        pool.restocked[rank] = min(sight.restocked[rank], sight.unseen[rank])
        outside_stock += pool.cards[rank] - pool.restocked[rank]
    for index in range(len(hidden)):
        place = hidden[index]
        if index == outside_stock:  # The rest were drawn after the restocking, and placed face down.
            pool.restocked[:] = 0
        total, chosen = 0.0, 0
        for rank in range(spec.ranks):
            total += (pool.cards[rank] - pool.restocked[rank]) * place.weight[rank]
        total *= roll(table, FRACTIONS) / FRACTIONS
        for rank in range(spec.ranks):
            if pool.cards[rank] > pool.restocked[rank] and total >= 0:
                chosen = rank
                total -= (pool.cards[rank] - pool.restocked[rank]) * place.weight[rank]
        table.cards[place.seat, place.slot] = chosen
        pool.cards[chosen] -= 1

    size = 0
    for rank in range(spec.ranks):
        for _ in range(pool.cards[rank]):
            position = roll(table, size + 1)
            table.stock[size] = table.stock[position]
            table.stock[position] = rank
            size += 1
    table.public.stock, table.stacked = size, True


@compiled
def play_to_the_end(spec: Spec, nerve: Nerve, table: Table, no_log: Log, action: int) -> None:
    sight, first_card = scratch(SIGHT), table.public.stock - 1
    play_in_step(spec, table, no_log, action, first_card)
    while not table.public.over:
        look(spec, table, int(table.public.mover), sight)
        play_in_step(spec, table, no_log, choose_move(spec, nerve, sight), first_card)


@compiled
def play_in_step(spec: Spec, table: Table, no_log: Log, action: int, first_card: int) -> None:
    """Each turn has its own stock card, drawn or not, so that one move changes few of the later cards."""
    public = table.public
    card, top = first_card - table.turns, public.stock - 1
    if uses_stock(int(spec.verb[action])) and table.stacked and 0 <= card < top:
        table.stock[card], table.stock[top] = table.stock[top], table.stock[card]
    play(spec, table, no_log, action)
    if not public.legal and not public.over:  # Only a partial view's opening can leave a seat without a move.
        end_deal(spec, table, no_log)
