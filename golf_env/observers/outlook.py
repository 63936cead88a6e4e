"""What a hand stands to gain, in points, from the card on offer and from the unseen cards."""

from typing import Any, TypeAlias

import numpy as np

from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import lowest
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

unsigned = np.uint64
"""An index of this type is spared Numba's check for a negative one."""


@compiled
def flag(mask: int, slot: int) -> np.float32:
    """Multiplying by a flag is faster than branching on it, since no processor can predict the cards."""
    return np.float32(mask >> slot & 1)


@compiled
def count_unseen(spec: Spec, sight: Sight, odds: Odds) -> None:
    cards, points = ZERO, ZERO
    for rank in range(spec.lanes):
        odds.rank[rank] = sight.unseen[rank]
        cards += odds.rank[rank]
    share = ONE / max(cards, ONE)
    for rank in range(spec.lanes):
        odds.rank[rank] *= share
        points += odds.rank[rank] * spec.values[rank]
    odds.cards, odds.mean = cards, points


@compiled
def card_on_offer(sight: Sight) -> int:
    return int(sight.top if sight.drawn == NONE else sight.drawn)


@compiled
def cost(spec: Spec, holds: int, rank: int, slot: int) -> np.float32:
    """What a card in `slot` adds to the sum, given the slots that hold its rank."""
    with_it, without = unsigned(holds | 1 << slot), unsigned(holds & ~(1 << slot))
    return np.float32(spec.sums[with_it, unsigned(rank)] - spec.sums[without, unsigned(rank)])


@compiled
def survey(spec: Spec, hand: Hand, odds: Odds, offer: int, outlook: Outlook) -> None:
    """Fills the outlook of a hand."""
    worst, best_gain = np.float32(-1e9), ZERO
    for slot in range(spec.slots):
        rank = int(hand.cards[slot])
        worth = odds.mean if rank == NONE else cost(spec, int(hand.holds[rank]), rank, slot)
        gain = ZERO
        if unlocked(hand) >> slot & 1:
            worst = max(worst, worth)
            if offer != NONE:
                gain = worth - cost(spec, int(hand.holds[offer]), offer, slot)
        best_gain = max(best_gain, gain)
        outlook.worth[slot], outlook.gain[slot] = worth, gain
        outlook.luck[slot] = outlook.prospect[slot] = ZERO
    outlook.offer_gain, outlook.best_prospect = best_gain, ZERO
    for rank in range(spec.lanes):
        outlook.rank_gain[rank] = max(worst - spec.values[rank], ZERO)
    if spec.combines:
        survey_combinations(spec, hand, odds, outlook)
    draw_gain = ZERO
    for rank in range(spec.lanes):
        draw_gain += odds.rank[rank] * outlook.rank_gain[rank]
    outlook.draw_gain = draw_gain


@compiled
def survey_combinations(spec: Spec, hand: Hand, odds: Odds, outlook: Outlook) -> None:
    pending = int(hand.known)
    while pending:
        rank = int(hand.cards[lowest(pending)])
        holds = int(hand.holds[rank])
        pending &= ~holds
        luck, prospect = one_more(spec, hand, odds, outlook, rank, holds, True)
        outlook.rank_gain[rank] = max(outlook.rank_gain[rank], prospect)
        outlook.best_prospect = max(outlook.best_prospect, prospect)
        while holds:
            outlook.luck[lowest(holds)], outlook.prospect[lowest(holds)] = luck, prospect
            holds &= holds - 1


@compiled
def one_more(
    spec: Spec, hand: Hand, odds: Odds, outlook: Outlook, rank: int, holds: int, share_luck: bool
) -> tuple[np.float32, np.float32]:
    """The luck and the prospect of a rank that lies in `holds`.

    With `share_luck`, each unknown slot's part of that luck is added to its own.
    """
    luck, prospect = ZERO, ZERO
    free, hidden = unlocked(hand), unknown(hand)
    before, value, chance = spec.sums[holds, rank], spec.values[rank], odds.rank[rank]
    slots = spec.completes[holds, rank] & (free | hidden)
    while slots:
        slot = lowest(slots)
        slots &= slots - 1
        added = np.float32(spec.sums[unsigned(holds | 1 << slot), unsigned(rank)] - before)
        share = chance * (added - value) * flag(hidden, slot)
        luck += share
        if share_luck:
            outlook.luck[slot] += share
        prospect = max(prospect, (outlook.worth[slot] - added) * flag(free, slot))
    return luck, prospect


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
    gain = ZERO
    for rank in range(spec.lanes):
        gain += odds.rank[rank] * max(spec.values[rank] - odds.mean, ZERO)
    return gain
