"""Enters a view's cards in a sight with the engine's own functions, so that no rule is stated twice."""

from golf_env.arrays import Ints
from golf_env.engine.cards import lock_full_column
from golf_env.engine.compiler import kernel
from golf_env.engine.legal import legal_moves
from golf_env.engine.sight import blank, note_card, note_declined
from golf_env.engine.structs import NONE, Records, Spec


@kernel
def enter_cards(spec: Spec, sights: Records, cards: Ints, marks: Ints, pile: Ints, drawn: int) -> None:
    """Fills the one sight in `sights`. `cards` is by seat and slot; `marks` has each seat's `Marks`."""
    sight = sights[0]
    blank(spec, sight, len(cards))
    for seat in range(sight.players):
        hand = sight.hands[seat]
        hand.face_up, hand.public, hand.looked_at = marks[seat, 0], marks[seat, 1], marks[seat, 2]
        hand.locked, hand.replaced, declined = marks[seat, 3], marks[seat, 4], marks[seat, 5]
        for slot in range(spec.slots):
            lock_full_column(spec, hand, slot)
            if cards[seat, slot] != NONE:
                note_card(spec, hand, slot, cards[seat, slot])
                sight.unseen[cards[seat, slot]] -= 1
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
    sight.stock = spec.deck_size[sight.players] - sight.players * spec.slots - len(pile) - (drawn != NONE)


@kernel
def find_legal(spec: Spec, sights: Records) -> int:
    return legal_moves(spec, sights[0])
