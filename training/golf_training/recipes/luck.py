"""`cancel_luck`: takes out of the rewards two kinds of luck whose mean is zero, so no best move changes."""

import numpy as np
from torch import Tensor

from golf_agents.search.imagining import TABLE_BYTES
from golf_env.arrays import Floats, Ints, Records
from golf_env.engine.cards import from_stock, roll
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.intrinsics import copy_bytes, lowest, scratch
from golf_env.engine.match import pay
from golf_env.engine.outcome import score_deal
from golf_env.engine.sight import erase_card, look, note_card
from golf_env.engine.structs import NONE, SIGHT, TABLE, Phase, Reward, Spec, Table, Verb
from golf_env.limits import MAX_CARDS
from golf_env.observers.outlook import ODDS, OUTLOOK, count_unseen, survey
from golf_env.tables import Tables

SHOWINGS = 16
MARGIN = int(Reward.MARGIN)


def draw_luck(tables: Tables, actions: Ints) -> Floats:
    """For each move that is about to draw, how much more its card gains than the mean of the stock's.

    The stock is not what a seat takes it for: where others keep good cards in secret, it is worse.
    """
    luck = np.zeros(len(actions), np.float32)
    _draw_luck(tables.specs, tables.state, actions, luck)
    return luck


def without_luck(td_errors: Tensor, luck: Tensor) -> Tensor:
    """Less the multiple of `luck` that best explains them: an early gain is not kept to the end."""
    return td_errors - luck * (td_errors @ luck / (luck @ luck + 1e-9))


class UnseenCards:
    """The cards that nobody has seen, at some tables."""

    def __init__(self, tables: Tables) -> None:
        self._tables, self._seen = tables, np.zeros(tables.public["hands"].shape, np.int64)

    def note_seen(self, rows: Ints) -> None:
        """Before each move, since the one that ends a deal shows every card."""
        _note_seen(self._tables.specs, self._tables.state, rows, self._seen)

    def mean_margins(self, rows: Ints) -> Floats:
        """Of finished deals, over what the cards that nobody saw could have been. It spoils those tables."""
        tables, pool = self._tables, np.empty(MAX_CARDS, np.int64)
        margins = np.zeros((len(rows), SHOWINGS, tables.public["players"].max()), np.float32)
        _pay_showings(tables.specs, tables.state, rows, self._seen, pool, margins)
        return np.asarray(margins.mean(axis=1))


@kernel
def _draw_luck(specs: Records, tables: Records, actions: Ints, luck: Floats) -> None:
    spec, ahead, sight = specs[0], scratch(TABLE), scratch(SIGHT)
    odds, outlook = scratch(ODDS), scratch(OUTLOOK)
    for row in range(len(actions)):
        stock = int(tables[row].public.stock)
        if spec.verb[actions[row]] != Verb.DRAW or stock == 0:
            continue
        copy_bytes(ahead, tables[row], TABLE_BYTES)
        look(spec, ahead, int(ahead.public.mover), sight)
        count_unseen(spec, sight, odds)
        survey(spec, sight.hands[sight.seat], odds, NONE, outlook, False)
        for position in range(stock):
            luck[row] -= outlook.rank_gain[ahead.stock[position]] / stock
        luck[row] += outlook.rank_gain[from_stock(ahead)]


@kernel
def _note_seen(specs: Records, tables: Records, rows: Ints, seen: Ints) -> None:
    for row in rows:
        public = tables[row].public
        for seat in range(public.players):
            seen[row, seat] = public.hands[seat].public | public.hands[seat].secret
        if specs[0].clear_columns or public.marked:  # Its cards decide whether this move takes some away.
            seen[row, public.mover] = -1
        if public.phase == Phase.GET:  # This move swaps two cards.
            seen[row, public.mover] = seen[row, public.target] = -1


@kernel
def _pay_showings(
    specs: Records, tables: Records, rows: Ints, seen: Ints, pool: Ints, margins: Floats
) -> None:
    for index, row in enumerate(rows):
        table = tables[row]
        size = _gather_unseen(table, seen[row], pool)
        for showing in range(SHOWINGS):
            _show_others(specs[0], table, seen[row], pool[:size])
            score_deal(specs[0], table)
            pay(table, MARGIN, margins[index, showing])


@compiled
def _unseen(table: Table, seen: Ints, seat: int) -> int:
    hand = table.public.hands[seat]
    return int(hand.present & ~hand.replaced & ~seen[seat])


@compiled
def _gather_unseen(table: Table, seen: Ints, pool: Ints) -> int:
    """The cards of the unseen slots, and the stock unless it is made of discards. Says how many."""
    size = 0 if table.public.restocked.any() else int(table.public.stock)
    for position in range(size):
        pool[position] = table.stock[position]
    for seat in range(table.public.players):
        slots = _unseen(table, seen, seat)
        while slots:
            pool[size] = table.cards[seat, lowest(slots)]
            size, slots = size + 1, slots & (slots - 1)
    return size


@compiled
def _show_others(spec: Spec, table: Table, seen: Ints, pool: Ints) -> None:
    """Shows cards drawn from the pool in the unseen slots."""
    used = 0
    for seat in range(table.public.players):
        hand, slots = table.public.hands[seat], _unseen(table, seen, seat)
        while slots:
            drawn = used + roll(table, len(pool) - used)
            pool[used], pool[drawn] = pool[drawn], pool[used]
            erase_card(spec, hand, lowest(slots))
            note_card(spec, hand, lowest(slots), pool[used])
            used, slots = used + 1, slots & (slots - 1)
