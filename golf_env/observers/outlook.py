"""What a hand stands to gain, in points, from the card on offer and from the unseen cards."""

from typing import Any, TypeAlias

import numpy as np

from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import lowest
from golf_env.engine.lanes import Lanes, differ, flags, highest, lanes, larger, store, total
from golf_env.engine.legal import unknown, unlocked
from golf_env.engine.structs import NONE, Hand, Sight, Spec, record
from golf_env.limits import MAX_RANKS, MAX_SLOTS

ODDS = record(
    cards=np.float32,  # how many are unseen
    mean=np.float32,  # their mean value
    rank=(np.float32, MAX_RANKS),  # the chance that one of them has each rank
)
OUTLOOK = record(
    offer_gain=np.float32,  # from the card on offer in its best slot; never negative
    draw_gain=np.float32,  # the same from an unseen card, on average
    best_prospect=np.float32,
    worth=(np.float32, MAX_SLOTS),  # what the slot adds to the sum; the mean where its card is unknown
    gain=(np.float32, MAX_SLOTS),  # how far the sum falls with the card on offer there
    luck=(np.float32, MAX_SLOTS),  # expected points from combining with, or as, an unknown card
    prospect=(np.float32, MAX_SLOTS),  # the best gain from combining one more card of this slot's rank
    rank_gain=(np.float32, MAX_RANKS),  # the best gain from a card of each rank
)
Odds: TypeAlias = Any
Outlook: TypeAlias = Any

ZERO = np.float32(0)
ONE = np.float32(1)
FAR = np.float32(1e9)
"""Taken from a number, it keeps that out of a maximum."""

unsigned = np.uint64
"""An index of this type is spared Numba's check for a negative one."""


@compiled
def flag(mask: int, slot: int) -> np.float32:
    """Multiplying by a flag is faster than branching on it, since no processor can predict the cards."""
    return np.float32(mask >> slot & 1)


@compiled
def count_unseen(spec: Spec, sight: Sight, odds: Odds) -> None:
    unseen = lanes(sight.unseen)
    odds.cards = total(unseen)
    chances = unseen * (ONE / max(odds.cards, ONE))
    store(odds.rank, chances)
    odds.mean = total(chances * lanes(spec.values))


@compiled
def card_on_offer(sight: Sight) -> int:
    return int(sight.top if sight.drawn == NONE else sight.drawn)


@compiled
def cost(spec: Spec, holds: int, rank: int, slot: int) -> np.float32:
    """What a card in `slot` adds to the sum, given the slots that hold its rank."""
    return np.float32(spec.costs[unsigned(holds), unsigned(rank)].slot[unsigned(slot)])


@compiled
def costs(spec: Spec, holds: int, rank: int) -> Lanes:
    """The `cost` in every slot."""
    return lanes(spec.costs[unsigned(holds), unsigned(rank)].slot)


@compiled
def survey(spec: Spec, hand: Hand, odds: Odds, offer: int, outlook: Outlook, with_luck: bool = True) -> None:
    """Fills the outlook of a hand. Without `with_luck`, it leaves out `luck` and `prospect`."""
    worth, combining = flags(~int(hand.known)) * odds.mean, 0
    for slot in range(spec.slots):
        rank, known = unsigned(max(hand.cards[slot], 0)), hand.known & 1 << slot
        holds = unsigned(hand.holds[rank])
        worth = worth + flags(known) * spec.costs[holds, rank].slot[slot]
        combining |= known * (spec.completes[holds, rank] != 0)
    free = flags(unlocked(hand))
    gain = (worth - costs(spec, int(hand.holds[max(offer, 0)]), max(offer, 0))) * free * (offer != NONE)
    rank_gain = larger(highest(worth - flags(~unlocked(hand)) * FAR) - lanes(spec.values), ZERO)
    store(outlook.worth, worth)
    store(outlook.gain, gain)
    store(outlook.rank_gain, rank_gain)
    outlook.offer_gain, outlook.draw_gain = max(highest(gain), ZERO), total(lanes(odds.rank) * rank_gain)
    survey_combinations(spec, hand, odds, combining, outlook, with_luck)


@compiled
def survey_combinations(
    spec: Spec, hand: Hand, odds: Odds, pending: int, outlook: Outlook, with_luck: bool
) -> None:
    """What one more card of each `pending` slot's rank would bring: as an unknown card, or in a free slot."""
    worth, hidden, free = lanes(outlook.worth), flags(unknown(hand)), unlocked(hand)
    luck = prospect = flags(0)
    outlook.best_prospect = ZERO
    while pending:
        rank = unsigned(hand.cards[unsigned(lowest(pending))])
        holds = int(hand.holds[rank])
        pending &= ~holds
        added = costs(spec, holds, int(rank))
        best = max(highest((worth - added) * flags(spec.completes[unsigned(holds), rank] & free)), ZERO)
        further = max(best - outlook.rank_gain[rank], ZERO)
        outlook.rank_gain[rank] += further
        outlook.draw_gain += further * odds.rank[rank]
        outlook.best_prospect = max(outlook.best_prospect, best)
        if with_luck:
            shares, held = (added - spec.values[rank]) * hidden * odds.rank[rank], flags(holds)
            luck, prospect = luck + shares + held * total(shares), prospect + held * best
    store(outlook.luck, luck)
    store(outlook.prospect, prospect)


@compiled
def chances_of_offer(spec: Spec, hand: Hand, odds: Odds, offer: int, outlook: Outlook) -> tuple[Lanes, Lanes]:
    """The luck and the prospect that the card on offer would have in each slot."""
    luck = prospect = flags(0)
    if not spec.combines or offer == NONE:
        return luck, prospect
    holds, value, free = int(hand.holds[offer]), spec.values[offer], unlocked(hand)
    alone, lacks = costs(spec, holds, offer), flags(~holds)
    pending = 0
    for slot in range(spec.slots):
        pending |= spec.completes[unsigned(holds | 1 << slot), unsigned(offer)]
    while pending:
        other = lowest(pending)  # Where one more of the rank would lie.
        pending &= pending - 1
        added = (costs(spec, holds | 1 << other, offer) - alone) * lacks + cost(spec, holds, offer, other)
        bonus = (added - value) * flags(~(1 << other))
        luck = luck + bonus * flag(unknown(hand), other)
        gain = (outlook.worth[unsigned(other)] - added) * flag(free, other)
        prospect = larger(prospect, gain * differ(bonus, ZERO))
    return luck * flags(free) * odds.rank[offer], prospect * flags(free)


@compiled
def value_in(spec: Spec, hand: Hand, odds: Odds, slot: int) -> np.float32:
    """The value of a slot's card, or the mean if it is unknown."""
    return np.float32(odds.mean if hand.cards[slot] == NONE else spec.values[hand.cards[slot]])


@compiled
def value_range(spec: Spec, hand: Hand, odds: Odds) -> tuple[np.float32, np.float32]:
    """The lowest and the highest `value_in` the slots that are not gone."""
    least, most = np.float32(1e9), np.float32(-1e9)
    for slot in range(spec.slots):
        if hand.present >> slot & 1:
            value = value_in(spec, hand, odds, slot)
            least, most = min(least, value), max(most, value)
    return least, most


@compiled
def gain_from_looking(spec: Spec, odds: Odds) -> np.float32:
    """The gain from seeing an unknown card, if one of the mean's value could then take its place."""
    return np.float32(total(lanes(odds.rank) * larger(lanes(spec.values) - odds.mean, ZERO)))
