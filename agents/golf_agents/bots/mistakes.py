"""Finds moves that look nearly as good as a bot's own, one turn ahead."""

from golf_env.arrays import Ints, Records
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.intrinsics import count, lowest, scratch
from golf_env.engine.legal import face_down, nth_action
from golf_env.engine.structs import NONE, Phase, Sight, Spec, Verb
from golf_env.observers.outlook import ODDS, OUTLOOK, Outlook, card_on_offer, count_unseen, survey

PRIME, FACTOR = 4091, 1237
"""Of a hash that a bot file can compute too: the square of this prime fits float32, and cubes permute it."""

LEAST_GAIN = 1e-3
"""A smaller one is a rounding error."""


@kernel
def make_mistakes(spec: Spec, percent: int, size: float, sights: Records, actions: Ints) -> None:
    """Changes `percent` of the actions to a plausible mistake, where there is one.

    The position itself decides which, so the same view always gets the same move.
    """
    for index in range(len(sights)):
        number = fingerprint(spec, sights[index])
        if number**3 % PRIME % 100 < percent:
            mistakes = plausible(spec, size, sights[index], actions[index])
            if mistakes:
                actions[index] = nth_action(mistakes, number % count(mistakes))


@compiled
def plausible(spec: Spec, size: float, sight: Sight, best: int) -> int:
    """The other legal actions that gain at most `size` standard deviations of a card's value less."""
    if (
        sight.phase == Phase.OPENING
        or sight.phase >= Phase.PEEK
        or sight.marked
        or spec.verb[best] == Verb.KNOCK
    ):
        return 0
    odds, outlook = scratch(ODDS), scratch(OUTLOOK)
    count_unseen(spec, sight, odds)
    survey(spec, sight.hands[sight.seat], odds, card_on_offer(sight), outlook)
    least = gain(spec, outlook, best) - size / spec.unit
    mistakes, pending = 0, sight.legal & ~(1 << best)
    while pending:
        action = lowest(pending)
        pending &= pending - 1
        if gain(spec, outlook, action) >= least and not is_blunder(spec, sight, outlook, action):
            mistakes |= 1 << action
    return mistakes


@compiled
def gain(spec: Spec, outlook: Outlook, action: int) -> float:
    verb = spec.verb[action]
    if verb == Verb.TAKE or verb == Verb.PLACE:
        return float(outlook.gain[spec.slot[action]])
    return float(outlook.draw_gain) if verb == Verb.DRAW else 0.0


@compiled
def is_blunder(spec: Spec, sight: Sight, outlook: Outlook, action: int) -> bool:
    """Ending the deal by accident, giving up a known card for no better one, or taking a poor discard."""
    verb, slot, hand = spec.verb[action], spec.slot[action], sight.hands[sight.seat]
    replaces = verb == Verb.TAKE or verb == Verb.PLACE
    if replaces and (verb == Verb.TAKE or hand.known >> slot & 1) and outlook.gain[slot] < LEAST_GAIN:
        return True
    turns_last_card = (replaces or verb == Verb.FLIP) and face_down(hand) == 1 << slot
    return bool(
        verb == Verb.KNOCK
        or verb == Verb.MARK
        or (spec.ends_face_up and sight.closer == NONE and turns_last_card)
    )


@compiled
def fingerprint(spec: Spec, sight: Sight) -> int:
    """A number below `PRIME` from the round, the phase, the card on offer and the known cards."""
    number, weight = 0, 1
    for fact in (int(sight.round), int(sight.phase), card_on_offer(sight)):
        weight = weight * FACTOR % PRIME
        number += weight * (fact + 1)
    for distance in range(sight.players):
        hand = sight.hands[(sight.seat + distance) % sight.players]
        for slot in range(spec.slots):
            weight = weight * FACTOR % PRIME
            number += weight * (hand.cards[slot] + 1)
    return number % PRIME
