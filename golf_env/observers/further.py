"""Layout 2's last blocks, for rules with a call, empty turns, cleared rows, or points that hang on a sum."""

import math
from typing import Any

import numpy as np

from golf_env.arrays import Floats, Records
from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import count, rows
from golf_env.engine.legal import unknown, unlocked
from golf_env.engine.match import reset_by
from golf_env.engine.structs import NONE, Hand, Phase, Sight, Spec
from golf_env.observers.features import HALF, expected_sum
from golf_env.observers.layout import FURTHER, FURTHER_SIZE, FURTHER_SLOT
from golf_env.observers.outlook import Odds, card_on_offer, cost, flag

MOST = 8.0
"""No number here is larger, in standard deviations of a card's value."""


@compiled
def describe_further(spec: Spec, sight: Sight, odds: Odds, out: Floats, start: int) -> None:
    hand, deal, others = sight.hands[sight.seat], rows(out, start, 1, FURTHER)[0], 0
    for seat in range(sight.players):
        others += sight.hands[seat].failed_sets * (seat != sight.seat)
    now = windfall(spec, sight, hand.known_sum) * (unknown(hand) == 0)
    deal.call, deal.empty_turn = sight.phase == Phase.CALL, spec.empty_turn and sight.phase == Phase.TURN
    deal.own_failed = capped(spec, hand.failed_sets * spec.failed_set_penalty)
    deal.others_failed = capped(spec, others * spec.failed_set_penalty / (sight.players - 1))
    deal.windfall = capped(spec, now)
    describe_slots(spec, sight, odds, now, rows(out, start + FURTHER_SIZE, spec.slots, FURTHER_SLOT))


@compiled
def describe_slots(spec: Spec, sight: Sight, odds: Odds, now: float, slots: Records) -> None:
    hand, offer, risk = sight.hands[sight.seat], card_on_offer(sight), capped(spec, spec.failed_set_penalty)
    marked, offered = sight.marked * (sight.mover == sight.seat), hand.holds[offer] * (offer != NONE)
    for slot in range(spec.slots):
        row, bit = slots[slot], 1 << slot
        equal = hand.holds[max(hand.cards[slot], 0)] * (hand.known >> slot & 1)
        row.row_length = count(spec.row[slot] & hand.present) / spec.columns
        row.column_length = count(spec.column[slot] & hand.present) / spec.rows
        row.partners = np.float32(count(equal & spec.row[slot] & ~bit)) * HALF
        row.offer_partners = np.float32(count(offered & spec.row[slot] & ~bit)) * HALF
        gain = 0.0
        if offer != NONE and unlocked(hand) & ~offered & bit and not marked:
            gain = line_saving(spec, hand, int(offered), offer, slot) - now
            if not unknown(hand) & ~bit:
                gain += windfall(spec, sight, sum_with(spec, hand, odds, offer, slot))
        row.gain = capped(spec, gain)
        fits = flag(equal & ~marked, slot) * (marked & ~equal == 0)
        row.mark_risk = risk * (1 - fits * (equal & ~marked & ~bit != 0))
        row.exchange_risk = risk * (1 - fits) * (marked != 0)


@compiled
def capped(spec: Spec, points: Any) -> np.float32:
    return np.float32(min(max(points * spec.unit, -MOST), MOST))


@compiled
def line_saving(spec: Spec, hand: Hand, holds: int, rank: int, slot: int) -> float:
    """The points that go if a card completes a row or a shortened column, which the score table lacks."""
    row, column = spec.row[slot] & hand.present, spec.column[slot] & hand.present
    lacks, cards = ~(holds | 1 << slot), 0
    if count(column) > 1 and not column & lacks:
        cards = count(column) * (column != spec.column[slot])
    elif count(row) > 1 and not row & lacks:
        cards = count(row)
    return float(spec.values[rank] * cards * spec.clear_rows)


@compiled
def sum_with(spec: Spec, hand: Hand, odds: Odds, rank: int, slot: int) -> float:
    """The expected sum with a new card in a slot."""
    old, holds = int(hand.cards[slot]), int(hand.holds[rank])
    lost = odds.mean if old == NONE else cost(spec, int(hand.holds[old]), old, slot)
    added = cost(spec, holds, rank, slot) - line_saving(spec, hand, holds, rank, slot)
    return float(expected_sum(hand, odds) - lost + added)


@compiled
def windfall(spec: Spec, sight: Sight, own: Any) -> float:
    """What `zero_at` and `total_resets` take off, if the seat ends with just that sum and scores it."""
    whole = math.floor(own + 0.5)
    points = whole * (whole != spec.zero_at)
    saved = whole - points
    if sight.match.deals > 1 and (spec.others_score_hand or not spec.knocker_scores):
        points += spec.failed_set_penalty * sight.hands[sight.seat].failed_sets
        saved -= reset_by(spec, int(sight.match.totals[sight.seat] + points))
    return float(saved)
