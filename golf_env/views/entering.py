"""Enters a view's cards and moves with the engine's own functions, so that no rule is stated twice."""

from typing import Any

import numpy as np

from golf_env.arrays import Ints, Records
from golf_env.engine.cards import lock_full_column
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.legal import is_legal, legal_moves
from golf_env.engine.sight import blank, note_card, note_declined
from golf_env.engine.structs import NONE, Incident, Log, Phase, Spec, Table, Verb, record
from golf_env.engine.turns import deal, end_turn, gather_cards, move, uses_stock
from golf_env.limits import MAX_SLOTS

PAST_MOVE = record(
    seat=np.int64,
    action=np.int64,
    top=np.int64,  # before the move
    discarded=np.int64,  # the card that the move itself put on the pile, if it put one
    next_top=np.int64,
    stand_ins=(np.int8, MAX_SLOTS),  # for the mover's cards after it: equal just where equal cards went
    gone=(np.int8, MAX_SLOTS),  # by slot, the rank of a card that went with it
)


@kernel
def enter_cards(specs: Records, sights: Records, slots: Ints, marks: Ints, pile: Ints, drawn: int) -> None:
    """Fills the one sight. By seat, `slots` has the cards and their `seen_by`, and `marks` the `Marks`."""
    spec, sight = specs[0], sights[0]
    blank(spec, sight, len(slots))
    sight.stock = spec.deck_size[sight.players] - len(pile) - (drawn != NONE)
    for seat in range(sight.players):
        hand, (cards, seen_by) = sight.hands[seat], (slots[seat, 0], slots[seat, 1])
        hand.present, hand.face_up, hand.public, hand.looked_at, hand.locked = marks[seat, :5]
        hand.replaced, declined, hand.failed_sets = marks[seat, 5:]
        for slot in range(spec.slots):
            lock_full_column(spec, hand, slot)
            sight.stock -= hand.present >> slot & 1
            hand.seen_by[slot] = seen_by[slot]
            hand.secret |= (seen_by[slot] != 0) << slot & ~hand.public
            if cards[slot] != NONE:
                note_card(spec, hand, slot, cards[slot])
                sight.unseen[cards[slot]] -= 1
        for rank in range(spec.ranks):
            if declined >> rank & 1:
                note_declined(spec, hand, rank)
    for rank in pile:
        sight.top = rank
        sight.discards[rank] += 1
        sight.unseen[rank] -= 1
    if drawn != NONE:
        sight.drawn = drawn
        sight.unseen[drawn] -= 1


@kernel
def find_legal(specs: Records, sights: Records) -> int:
    return legal_moves(specs[0], sights[0])


@kernel
def follow(specs: Records, tables: Records, logs: Records, past: Records, ranks: Ints) -> int:
    """Makes a view's moves with stand-ins for the cards, and says how many it could.

    The table then shows how each card lies and who knows it, and `ranks` has, by its origin, the rank of each
    card that reached the pile. An app's history may lack moves, and need not keep our rules' order or limits.
    """
    spec, table, log, public = specs[0], tables[0], logs[0], tables[0].public
    gather_cards(spec, table)
    deal(spec, table, log)
    in_opening, first_turn = True, True
    for index, made in enumerate(past):
        verb, start = int(spec.verb[made.action]), int(table.events)
        in_opening &= index < public.players * spec.opening_moves and (verb == Verb.FLIP or verb == Verb.PEEK)
        if in_opening:
            public.phase = Phase.OPENING
        elif first_turn:
            public.phase, public.starter, first_turn = Phase.TURN, made.seat, False
        elif made.seat != public.mover:
            while public.phase != Phase.TURN:  # The turn, and then its call.
                end_turn(spec, table, Verb.SKIP.value, False)
        public.mover = made.seat
        if not make_move(spec, table, log, made, verb):
            return index
        for event in log[start : table.events]:
            if event.top_origin != NONE:
                ranks[event.top_origin] = (
                    made.gone[event.slot] if event.kind == Incident.GONE else made.discarded
                )
    return len(past)


@compiled
def make_move(spec: Spec, table: Table, log: Log, made: Any, verb: int) -> bool:
    public, action, slot = table.public, int(made.action), int(spec.slot[made.action])
    if verb == Verb.PLACE and public.phase != Phase.DRAWN:  # The second step of a two-step take.
        verb, action = Verb.TAKE.value, spec.first_action[Verb.TAKE.value] + slot
    is_power = verb > Verb.SKIP or (verb == Verb.PEEK and spec.has_powers and public.phase != Phase.OPENING)
    if is_power and not is_legal(legal_moves(spec, public), action):
        return False
    if verb <= Verb.PLACE and not public.hands[made.seat].present >> slot & 1:
        return False
    lacks_draw = verb == Verb.DISCARD and public.phase != Phase.DRAWN
    if (lacks_draw or uses_stock(verb)) and public.stock + table.pile_size < 2:
        return False
    public.top, table.pile_size = made.top, max(table.pile_size, int(verb == Verb.TAKE))
    if lacks_draw:
        public.top = NONE
        move(spec, table, log, int(spec.first_action[Verb.DRAW.value]))
    # The stand-ins must be equal just where the real cards were, and a discard must have its real power.
    for each in range(spec.slots):
        table.cards[made.seat, each] = made.stand_ins[each]
    table.drawn = max(made.next_top, 0) if verb == Verb.DISCARD else made.stand_ins[max(slot, 0)]
    if verb == Verb.TAKE:
        public.top = table.drawn
    if verb == Verb.PEEK and not is_power:
        public.phase = Phase.OPENING
    move(spec, table, log, action)
    return True
