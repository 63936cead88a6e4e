"""Layout 1, whose numbers are frozen. Exported bots compute the same numbers; a test holds them equal."""

from typing import Any

import numpy as np

from golf_env.arrays import Floats, Records
from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import clear_bytes, copy_bytes, count, rows, scratch
from golf_env.engine.lanes import flags, lanes, store
from golf_env.engine.legal import face_down, unknown, unlocked
from golf_env.engine.sight import seat_after
from golf_env.engine.structs import NONE, Hand, Phase, Sight, Spec, record
from golf_env.limits import MAX_SLOTS
from golf_env.observers.layout import (
    DEAL,
    DEAL_SIZE,
    MATCH,
    MATCH_SIZE,
    NEXT_SLOT,
    NEXT_SLOT_SIZE,
    OWN_SLOT,
    OWN_SLOT_SIZE,
    RANK,
    RANK_SIZE,
    SEAT,
    SEAT_ROWS,
    SEAT_SIZE,
    names,
)
from golf_env.observers.outlook import (
    ODDS,
    ONE,
    OUTLOOK,
    ZERO,
    Odds,
    Outlook,
    card_on_offer,
    chances_of_offer,
    count_unseen,
    survey,
    unsigned,
)

HALF = np.float32(1 / 2)
THIRD = np.float32(1 / 3)
ODDS_SCALE = np.float32(10)
LUCK_SCALE = np.float32(3)
SEAT_BYTES = SEAT.itemsize

BY_SLOT = record(**dict.fromkeys(names(OWN_SLOT), (np.float32, MAX_SLOTS)))
"""Numbers of the `own` block, as lanes give them."""


@compiled
def describe(spec: Spec, sight: Sight, out: Floats) -> None:
    describe_with(spec, sight, scratch(ODDS), scratch(OUTLOOK), out)


@compiled
def describe_with(spec: Spec, sight: Sight, odds: Odds, own: Outlook, out: Floats) -> int:
    """Writes layout 1, and says where it ended. It leaves the odds and the seat's own outlook filled."""
    hand, next_hand = sight.hands[sight.seat], sight.hands[seat_after(sight, int(sight.seat))]
    following = scratch(OUTLOOK)
    offer = card_on_offer(sight)
    count_unseen(spec, sight, odds)
    survey(spec, hand, odds, offer, own)
    survey(spec, next_hand, odds, offer, following, False)

    deal = rows(out, 0, 1, DEAL)[0]
    describe_progress(spec, sight, odds, deal)
    describe_offer(spec, next_hand, odds, offer, own, following, deal)
    start = DEAL_SIZE
    describe_seats(spec, sight, odds, deal, rows(out, start, SEAT_ROWS, SEAT))
    start += SEAT_ROWS * SEAT_SIZE
    describe_own(spec, hand, next_hand, odds, offer, own, following, rows(out, start, spec.slots, OWN_SLOT))
    start += spec.slots * OWN_SLOT_SIZE
    describe_next(spec, next_hand, odds, following, rows(out, start, spec.slots, NEXT_SLOT))
    start += spec.slots * NEXT_SLOT_SIZE
    describe_ranks(odds, offer, rows(out, start, spec.ranks, RANK))
    start += spec.ranks * RANK_SIZE
    describe_match(spec, sight, rows(out, start, 1, MATCH)[0])
    return int(start + MATCH_SIZE)


@compiled
def describe_progress(spec: Spec, sight: Sight, odds: Odds, deal: Any) -> None:
    deal.opening, deal.turn = sight.phase == Phase.OPENING, sight.phase == Phase.TURN
    deal.drawn, deal.flip = sight.phase == Phase.DRAWN, sight.phase == Phase.FLIP
    deal.to_move = sight.legal != 0
    deal.last_turns = sight.closer != NONE
    rounds = np.float32(max(sight.round, 0))
    deal.round_known = sight.round != NONE
    deal.early_round = min(rounds, np.float32(3)) * THIRD
    deal.round = min(rounds, np.float32(20)) * np.float32(0.1)
    deal.round_limit = rounds / np.float32(spec.max_rounds)
    deal.stall = np.float32(min(sight.stall, sight.players)) / np.float32(sight.players)
    deal.stall_next = sight.stall == sight.players - 1
    deal.opponents = ONE / np.float32(sight.players - 1)
    deal.unseen = odds.cards / np.float32(spec.deck_size[sight.players])
    deal.mean = odds.mean * spec.unit


@compiled
def describe_offer(
    spec: Spec, next_hand: Hand, odds: Odds, offer: int, own: Outlook, following: Outlook, deal: Any
) -> None:
    deal.offer = offer != NONE
    deal.offer_value = deal.offer_odds = deal.offer_next_holds = 0
    if offer != NONE:
        deal.offer_value = (spec.values[offer] - odds.mean) * spec.unit
        deal.offer_odds = odds.rank[offer] * ODDS_SCALE
        deal.offer_next_holds = np.float32(count(next_hand.holds[offer])) * HALF
    deal.offer_gain, deal.offer_gift = own.offer_gain * spec.unit, following.offer_gain * spec.unit
    deal.draw_gain, deal.draw_gift = own.draw_gain * spec.unit, following.draw_gain * spec.unit
    deal.best_prospect = own.best_prospect * spec.unit * THIRD
    deal.next_best_prospect = following.best_prospect * spec.unit * THIRD


@compiled
def expected_sum(hand: Hand, odds: Odds) -> np.float32:
    """The known cards with their combinations, and the mean for each unknown one."""
    return np.float32(hand.known_sum + np.float32(count(unknown(hand))) * odds.mean)


@compiled
def describe_seats(spec: Spec, sight: Sight, odds: Odds, deal: Any, seats: Records) -> None:
    own, other, mean = scratch(SEAT), scratch(SEAT), scratch(SEAT)
    seat, share = int(sight.seat), deal.opponents
    describe_seat(spec, sight, odds, seat, ZERO, own)
    clear_bytes(mean, SEAT_BYTES)
    best, worst, fewest = np.float32(np.inf), np.float32(-np.inf), np.float32(np.inf)
    for distance in range(1, sight.players):
        seat = seat_after(sight, seat)
        describe_seat(spec, sight, odds, seat, own.sum, other)
        if distance == 1:
            copy_bytes(seats[1], other, SEAT_BYTES)
        add_share(mean, other, share)
        best, worst = min(best, other.sum), max(worst, other.sum)
        fewest = min(fewest, other.face_down)
    deal.lead_over_best, deal.lead_over_worst, deal.fewest_face_down = best, worst, fewest
    own.sum *= THIRD
    copy_bytes(seats[0], own, SEAT_BYTES)
    copy_bytes(seats[2], other, SEAT_BYTES)
    copy_bytes(seats[3], mean, SEAT_BYTES)


@compiled
def describe_seat(spec: Spec, sight: Sight, odds: Odds, seat: int, relative_to: np.float32, row: Any) -> None:
    hand = sight.hands[seat]
    secret, down = ~hand.public, count(face_down(hand))
    row.sum = expected_sum(hand, odds) * spec.unit * HALF - relative_to
    row.unknown = np.float32(count(unknown(hand))) * THIRD
    row.kept = np.float32(count(secret & hand.looked_at & ~hand.replaced)) * HALF
    row.drawn_in = np.float32(count(secret & hand.replaced)) * HALF
    row.face_down = np.float32(down) * THIRD
    row.one_left = down == 1
    row.unlocked = np.float32(count(unlocked(hand))) * THIRD
    row.done = sight.closer != NONE and turns_until(sight, seat) >= turns_until(sight, int(sight.closer))
    row.declined = np.float32(spec.highest_value - hand.lowest_declined) * spec.unit * HALF


@compiled
def turns_until(sight: Sight, seat: int) -> int:
    return int(seat - sight.mover + (sight.players if seat < sight.mover else 0))


@compiled
def add_share(mean: Any, row: Any, share: np.float32) -> None:
    mean.sum += row.sum * share
    mean.unknown += row.unknown * share
    mean.kept += row.kept * share
    mean.drawn_in += row.drawn_in * share
    mean.face_down += row.face_down * share
    mean.one_left += row.one_left * share
    mean.unlocked += row.unlocked * share
    mean.done += row.done * share
    mean.declined += row.declined * share


@compiled
def describe_own(
    spec: Spec,
    hand: Hand,
    next_hand: Hand,
    odds: Odds,
    offer: int,
    own: Outlook,
    following: Outlook,
    slots: Records,
) -> None:
    unit, mean, each = spec.unit, odds.mean, scratch(BY_SLOT)
    offer_luck, offer_prospect = chances_of_offer(spec, hand, odds, offer, own)
    store(each.known, flags(hand.known))
    store(each.face_down, flags(face_down(hand)))
    store(each.locked, flags(hand.locked))
    store(each.looked_at, flags(hand.looked_at))
    store(each.public, flags(hand.public))
    store(each.equals_offer, flags(hand.holds[offer] * (offer != NONE)))
    store(each.worth, (lanes(own.worth) - mean) * unit)
    store(each.luck, lanes(own.luck) * (unit * LUCK_SCALE))
    store(each.prospect, lanes(own.prospect) * (unit * THIRD))
    store(each.gain, lanes(own.gain) * unit)
    store(each.offer_luck, offer_luck * (unit * LUCK_SCALE))
    store(each.offer_prospect, offer_prospect * (odds.rank[offer] * ODDS_SCALE * unit * THIRD))
    for slot in range(spec.slots):
        row, rank, known = slots[slot], unsigned(max(hand.cards[slot], 0)), each.known[slot]
        row.known, row.face_down, row.locked = known, each.face_down[slot], each.locked[slot]
        row.looked_at, row.public, row.equals_offer = (
            each.looked_at[slot],
            each.public[slot],
            each.equals_offer[slot],
        )
        row.worth, row.luck, row.gain = each.worth[slot], each.luck[slot], each.gain[slot]
        row.offer_luck, row.offer_prospect = each.offer_luck[slot], each.offer_prospect[slot]
        row.value = (spec.values[rank] - mean) * unit * known
        row.odds = rank_odds = odds.rank[rank] * ODDS_SCALE * known
        row.prospect = each.prospect[slot] * rank_odds
        row.gift = (following.draw_gain + (following.rank_gain[rank] - following.draw_gain) * known) * unit
        row.next_holds = np.float32(count(next_hand.holds[rank])) * HALF * known


@compiled
def describe_next(spec: Spec, hand: Hand, odds: Odds, outlook: Outlook, slots: Records) -> None:
    unit, mean, each = spec.unit, odds.mean, scratch(BY_SLOT)
    store(each.known, flags(hand.known))
    store(each.locked, flags(hand.locked))
    for slot in range(spec.slots):
        row, value = slots[slot], spec.values[unsigned(max(hand.cards[slot], 0))]
        row.known, row.locked = each.known[slot], each.locked[slot]
        row.value, row.gain = (value - mean) * unit * each.known[slot], outlook.gain[slot] * unit


@compiled
def describe_ranks(odds: Odds, offer: int, ranks: Records) -> None:
    for rank in range(len(ranks)):
        ranks[rank].unseen, ranks[rank].offer = odds.rank[rank] * ODDS_SCALE, ZERO
    if offer != NONE:
        ranks[offer].offer = ONE


@compiled
def describe_match(spec: Spec, sight: Sight, row: Any) -> None:
    """All zero for a lone deal."""
    match, others, best = sight.match, 0, 1 << 62
    row.lead = row.lead_over_best = row.deals_left = 0
    if match.deals > 1:
        for other in range(sight.players):
            if other != sight.seat:
                others += match.totals[other]
                best = min(best, match.totals[other])
        own, scale = match.totals[sight.seat], spec.unit / 10
        row.lead = np.tanh((others / (sight.players - 1) - own) * scale)
        row.lead_over_best = np.tanh((best - own) * scale)
        row.deals_left = min(match.deals - match.deal - (not sight.over), 20) / 10
