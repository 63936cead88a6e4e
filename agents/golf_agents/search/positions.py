"""Positions that people reach and self-play does not, and copies of a table that no seat can tell from it."""

import numpy as np

from golf_agents.bots.heuristic import Nerve, choose_move, nerve_for
from golf_agents.search.imagining import TABLE_BYTES, stack_stock
from golf_env import Rules
from golf_env.arrays import Flags, Ints, Records
from golf_env.engine.cards import remove, roll, show
from golf_env.engine.chance import STRIDE, scramble
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.intrinsics import copy_bytes, count, scratch
from golf_env.engine.legal import legal_moves, nth_action
from golf_env.engine.sight import everybody, look, seat_after
from golf_env.engine.structs import NONE, SIGHT, TABLE, Log, Spec, Table
from golf_env.engine.turns import play
from golf_env.events import new_logs
from golf_env.tables import Tables

SLIPS = (3, 10, 10, 30, 30, 100)
"""Each deal draws one of these: how many of a hundred moves are made at random, and not by `heuristic`."""


def play_sloppily(tables: Tables, rows: Ints, *, to_last_turn: bool = False) -> Flags:
    """Moves fresh deals on to any decision of sloppy play, without a log. Says which have such a one."""
    found = np.zeros(len(rows), np.bool_)
    _play_sloppily(
        tables.specs, nerve_for(tables.rules), tables.state, new_logs(1, 0)[0], rows, to_last_turn, found
    )
    return found


def sloppy_last_turns(rules: Rules, deals: int, seed: int) -> Tables | None:
    """Those of some sloppy deals that have a last turn, standing in it. Half of them seat any number."""
    tables = Tables(rules, deals, seed)
    tables.public["players"][::2] = np.random.default_rng(seed).choice(rules.player_counts, (deals + 1) // 2)
    tables.deal(tables.rows)
    found = play_sloppily(tables, tables.rows, to_last_turn=True)
    tables.hold(tables.state[found])
    return tables if found.any() else None


def reshuffled(tables: Tables, rows: Ints, copies: int) -> Records:
    """A row of copies for each table, in which the cards that nobody has seen lie anew."""
    result = np.empty((len(rows), copies), TABLE)
    _reshuffle(tables.specs, tables.state, rows, result)
    return result


@kernel
def _play_sloppily(
    specs: Records, nerve: Nerve, tables: Records, no_log: Log, rows: Ints, to_last_turn: bool, found: Flags
) -> None:
    spec, ahead, sight = specs[0], scratch(TABLE), scratch(SIGHT)
    for index, row in enumerate(rows):
        copy_bytes(ahead, tables[row], TABLE_BYTES)
        public, slips, positions = ahead.public, SLIPS[roll(ahead, len(SLIPS))], 0
        while not public.over:
            if not to_last_turn or seat_after(public, int(public.mover)) == public.closer:
                positions += 1
                if roll(ahead, positions) == 0:  # So each is as likely to be the one that stays.
                    copy_bytes(tables[row], ahead, TABLE_BYTES)
            if roll(ahead, 100) < slips:
                action = nth_action(public.legal, roll(ahead, count(public.legal)))
            else:
                look(spec, ahead, int(public.mover), sight)
                action = choose_move(spec, nerve, sight)
            was_open = public.closer == NONE
            play(spec, ahead, no_log, action)
            if to_last_turn and was_open and public.closer != NONE and not public.over and roll(ahead, 4):
                _hurry(spec, ahead, no_log)
        tables[row].shuffle, found[index] = scramble(ahead.shuffle), positions > 0


@compiled
def _hurry(spec: Spec, table: Table, no_log: Log) -> None:
    """As after a long deal with powers or sets: some more cards are known, and some slots are gone."""
    public, known, gone = table.public, roll(table, 12), roll(table, 5) * spec.exchange_sets
    is_open = not spec.has_powers or roll(table, 4) > 0
    for seat in range(public.players * (spec.has_powers or spec.exchange_sets)):
        hand = public.hands[seat]
        for slot in range(spec.slots):
            if hand.present >> slot & 1 and roll(table, 5) < known:
                seen_by = everybody(public) if is_open else 1 + roll(table, everybody(public))
                show(spec, table, no_log, seat, slot, seen_by)
            if hand.present >> slot & 1 and count(hand.present) > 1 and roll(table, 8) < gone:
                remove(spec, table, no_log, seat, 1 << slot)
    public.legal = legal_moves(spec, public)


@kernel
def _reshuffle(specs: Records, tables: Records, rows: Ints, copies: Records) -> None:
    for index, row in enumerate(rows):
        seed = tables[row].shuffle
        for table in copies[index]:
            copy_bytes(table, tables[row], TABLE_BYTES)
            seed += STRIDE
            table.shuffle = scramble(seed)
            _shuffle_unseen(specs[0], table)
            stack_stock(table)


@compiled
def _shuffle_unseen(spec: Spec, table: Table) -> None:
    """They mix with the stock, unless that is made of discards."""
    public, size = table.public, int(table.public.stock)
    first = size if public.restocked.any() else 0
    for is_dealing in (False, True):
        for seat in range(public.players):
            hand = public.hands[seat]
            for slot in range(spec.slots):
                if not (hand.present & ~hand.public & ~hand.secret) >> slot & 1:
                    continue
                if is_dealing:
                    position, size = first + roll(table, size - first), size - 1
                    table.cards[seat, slot], table.stock[position] = table.stock[position], table.stock[size]
                else:
                    table.stock[size], size = table.cards[seat, slot], size + 1
