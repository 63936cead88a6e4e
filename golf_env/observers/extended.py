"""Layout 2: layout 1, then what the deal's end would score, the match, cleared columns, powers and sets."""

import math
from typing import Any

import numpy as np

from golf_env.arrays import Floats, Records
from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import count, rows, scratch
from golf_env.engine.legal import face_down, unknown, unlocked
from golf_env.engine.outcome import closer_points
from golf_env.engine.structs import NONE, Hand, Sight, Spec, ZeroFor
from golf_env.observers.features import HALF, describe_with, expected_sum
from golf_env.observers.further import describe_further
from golf_env.observers.hidden import describe_hidden
from golf_env.observers.layout import (
    COLUMN_SLOT,
    COLUMN_SLOT_SIZE,
    ENDING,
    ENDING_SIZE,
    FURTHER_SIZE,
    FURTHER_SLOT_SIZE,
)
from golf_env.observers.outlook import ODDS, ONE, OUTLOOK, ZERO, Odds, Outlook, card_on_offer, flag, unsigned

MOST_DEALS_LEFT = 20


@compiled
def describe(spec: Spec, sight: Sight, out: Floats) -> None:
    odds, own = scratch(ODDS), scratch(OUTLOOK)
    start = describe_with(spec, sight, odds, own, out)
    describe_ending(spec, sight, odds, rows(out, start, 1, ENDING)[0])
    start += ENDING_SIZE
    describe_columns(spec, sight, own, rows(out, start, spec.slots, COLUMN_SLOT))
    if spec.has_powers or spec.exchange_sets:
        describe_hidden(spec, sight, odds, out, start + spec.slots * COLUMN_SLOT_SIZE)
    if spec.has_further:
        describe_further(spec, sight, odds, out, len(out) - FURTHER_SIZE - spec.slots * FURTHER_SLOT_SIZE)


@compiled
def squash(number: float) -> np.float32:
    """From any number to between -1 and 1; as tanh, but cheaper."""
    return np.float32(number / math.sqrt(1 + number * number))


@compiled
def describe_ending(spec: Spec, sight: Sight, odds: Odds, ending: Any) -> None:
    """What closing now would bring, if every hand came to its expected sum."""
    hand, share = sight.hands[sight.seat], ONE / np.float32(sight.players - 1)
    own, doubt = expected_sum(hand, odds), np.float32(1 + count(unknown(hand)))
    best, highest, mean = np.float32(1e9), own, ZERO
    for seat in range(sight.players):
        if seat != sight.seat:
            theirs = expected_sum(sight.hands[seat], odds)
            best, highest, mean = min(best, theirs), max(highest, theirs), mean + theirs * share
            doubt += np.float32(count(unknown(sight.hands[seat]))) * share
    others = mean if spec.others_score_hand or not spec.knocker_scores else ZERO
    spared = best * share if spec.zero_for == ZeroFor.LOWEST else ZERO
    right = squash((others - closer_points(spec, own, highest, True)) * spec.unit / 8) * 4
    wrong = squash((others - spared - closer_points(spec, own, highest, False)) * spec.unit / 8) * 4
    chance = HALF + HALF * squash((best - own) * spec.unit / math.sqrt(doubt))
    ending.lowest_chance, ending.if_lowest, ending.if_not_lowest = chance, right, wrong
    ending.closing_margin = chance * right + (ONE - chance) * wrong
    ending.behind_closer = 0
    if sight.closer != NONE:
        ending.behind_closer = squash((own - expected_sum(sight.hands[sight.closer], odds)) * spec.unit / 2)
    describe_standing(spec, sight, own, odds, ending)


@compiled
def describe_standing(spec: Spec, sight: Sight, own: np.float32, odds: Odds, ending: Any) -> None:
    match = sight.match
    ending.urgency = ending.standing = ending.final_standing = ending.own_limit = ending.nearest_limit = 0
    if match.deals > 1:
        total, lead, lead_after, highest = match.totals[sight.seat], 1e9, 1e9, -1e9
        scores_sums = spec.others_score_hand or not spec.knocker_scores
        for seat in range(sight.players):
            if seat != sight.seat:
                in_deal = (expected_sum(sight.hands[seat], odds) - own) * scores_sums
                lead, highest = min(lead, match.totals[seat] - total), max(highest, match.totals[seat])
                lead_after = min(lead_after, match.totals[seat] - total + in_deal)
        ending.urgency = 1 / math.sqrt(1 + min(match.deals - match.deal - (not sight.over), MOST_DEALS_LEFT))
        ending.standing = squash(lead * ending.urgency * spec.unit / 3)
        ending.final_standing = squash(lead_after * ending.urgency * spec.unit / 3)
        ending.own_limit = squash(total / spec.points_limit)
        ending.nearest_limit = squash(highest / spec.points_limit)


@compiled
def describe_columns(spec: Spec, sight: Sight, own: Outlook, slots: Records) -> None:
    hand, offer = sight.hands[sight.seat], card_on_offer(sight)
    last = (
        face_down(hand) if spec.ends_face_up and sight.closer == NONE and count(face_down(hand)) == 1 else 0
    )
    offered = hand.holds[offer] if offer != NONE else 0
    clears = unlocked(hand) if spec.clear_columns and spec.new_cards_face_up else 0
    for slot in range(spec.slots):
        row, others = slots[slot], spec.column[slot] & ~(1 << slot)
        row.gone, row.closes = ONE - flag(hand.present, slot), flag(last, slot)
        row.partners = partners(hand, slot, others)
        row.offer_partners = np.float32(count(offered & others)) * HALF
        completes = np.float32(offered & hand.face_up & others == others) * flag(clears, slot)
        row.clear_gain = completes * own.gain[slot] * spec.unit


@compiled
def partners(hand: Hand, slot: int, others: int) -> np.float32:
    return (
        np.float32(count(hand.holds[unsigned(max(hand.cards[slot], 0))] & others))
        * HALF
        * flag(hand.known, slot)
    )
