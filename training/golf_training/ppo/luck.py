"""`cancel_luck`: takes out of the rewards two kinds of luck whose mean is zero, so no best move changes."""

import numpy as np

from golf_env.arrays import Floats, Ints, Records
from golf_env.engine.cards import roll
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.intrinsics import lowest
from golf_env.engine.match import pay
from golf_env.engine.outcome import score_deal
from golf_env.engine.sight import erase_card, note_card
from golf_env.engine.structs import Reward, Spec, Table
from golf_env.limits import MAX_CARDS
from golf_env.observers import Observer
from golf_env.tables import Tables
from golf_training.ppo.advantages import NO_DECISION

SHOWINGS = 16
MARGIN = int(Reward.MARGIN)


class Luck:
    """At some tables whose rules have no powers or sets, for a learner that reads the features."""

    def __init__(self, tables: Tables, observer: Observer) -> None:
        self._tables = tables
        names = "deal.drawn", "deal.offer_gain", "deal.draw_gain"
        self._columns = np.array([observer.names.index(name) for name in names], np.int64)
        self._seen = np.zeros(tables.public["hands"].shape, np.int64)

    def credit_draws(self, rows: Ints, observations: Floats, decisions: Ints, luck: Floats) -> None:
        """Adds to `luck` how much more than expected the cards just drawn gain in each seat's margin.

        `observations` are the movers' at those tables, and `decisions` the seats' latest positions in `luck`.
        """
        _credit_draws(self._tables.state, rows, observations, self._columns, decisions, luck)

    def note_seen(self) -> None:
        """Before each move, since the one that ends a deal shows every card."""
        _note_seen(self._tables.specs, self._tables.state, self._seen)

    def mean_margins(self, rows: Ints) -> Floats:
        """Of finished deals, over what the cards that nobody saw could have been. It spoils those tables."""
        tables, pool = self._tables, np.empty(MAX_CARDS, np.int64)
        margins = np.zeros((len(rows), SHOWINGS, tables.public["players"].max()), np.float32)
        _pay_showings(tables.specs, tables.state, rows, self._seen, pool, margins)
        return np.asarray(margins.mean(axis=1))


def without_luck(rewards: Floats, surprises: Floats, luck: Floats) -> Floats:
    """Less the multiple of `luck` that best explains the surprises: an early gain is not kept to the end."""
    return np.asarray(rewards - luck * (surprises @ luck / (luck @ luck + 1e-9)), np.float32)


@kernel
def _credit_draws(
    tables: Records, rows: Ints, observations: Floats, columns: Ints, decisions: Ints, luck: Floats
) -> None:
    # The cards that others keep face down leave the stock a little worse than it looks, so the mean goes.
    total = draws = 0.0
    for index in range(len(rows)):
        total += _surplus(observations[index], columns)
        draws += observations[index, columns[0]]
    for index, row in enumerate(rows):
        if observations[index, columns[0]]:
            public, surplus = tables[row].public, _surplus(observations[index], columns) - total / draws
            for seat in range(public.players):
                share = 1.0 if seat == public.mover else -1 / (public.players - 1)
                if decisions[index, seat] != NO_DECISION:
                    luck[decisions[index, seat]] += share * surplus


@compiled
def _surplus(observation: Floats, columns: Ints) -> float:
    has_drawn, gain, expected = observation[columns[0]], observation[columns[1]], observation[columns[2]]
    return float(has_drawn * (gain - expected))


@kernel
def _note_seen(specs: Records, tables: Records, seen: Ints) -> None:
    for row in range(len(tables)):
        public = tables[row].public
        for seat in range(public.players):
            seen[row, seat] = public.hands[seat].public | public.hands[seat].secret
        if specs[0].clear_columns:  # The card that this move may flip decides whether a column goes.
            seen[row, public.mover] = -1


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
