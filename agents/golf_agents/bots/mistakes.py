"""Finds moves that look nearly as good as a bot's own, one turn ahead."""

import numpy as np

from golf_env.arrays import Ints, Records
from golf_env.engine.chance import STRIDE, below, scramble
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.intrinsics import count, lowest, scratch
from golf_env.engine.legal import face_down, nth_action
from golf_env.engine.structs import NONE, Phase, Sight, Spec, Verb
from golf_env.observers.outlook import ODDS, OUTLOOK, Outlook, card_on_offer, count_unseen, survey


@kernel
def make_mistakes(spec: Spec, percent: int, size: float, sights: Records, actions: Ints) -> None:
    """Changes `percent` of the actions to a plausible mistake, where there is one.

    The position itself decides which, so the same view always gets the same move.
    """
    for index in range(len(sights)):
        luck = fingerprint(spec, sights[index])
        if below(luck, 100) < percent:
            mistakes = plausible(spec, size, sights[index], actions[index])
            if mistakes:
                actions[index] = nth_action(mistakes, below(luck + STRIDE, count(mistakes)))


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
    if replaces and (verb == Verb.TAKE or hand.known >> slot & 1) and outlook.gain[slot] <= 0:
        return True
    turns_last_card = (replaces or verb == Verb.FLIP) and face_down(hand) == 1 << slot
    return bool(
        verb == Verb.KNOCK
        or verb == Verb.MARK
        or (spec.ends_face_up and sight.closer == NONE and turns_last_card)
    )


@compiled
def fingerprint(spec: Spec, sight: Sight) -> np.uint64:
    stream = scramble(STRIDE * np.uint64(sight.round + 2) + np.uint64(sight.legal))
    stream = scramble(stream + np.uint64(card_on_offer(sight) + 1))
    for seat in range(sight.players):
        for slot in range(spec.slots):
            stream = scramble(stream + STRIDE + np.uint64(sight.hands[seat].cards[slot] + 1))
    return stream
