"""Layout 2's blocks for powers and sets: who knows what, and what each power would gain."""

from typing import Any

import numpy as np

from golf_env.arrays import Floats, Records
from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import clear_bytes, count, rows
from golf_env.engine.legal import unknown
from golf_env.engine.sight import seat_after
from golf_env.engine.structs import NONE, Hand, Phase, Power, Sight, Spec
from golf_env.moves import TARGETS
from golf_env.observers.features import HALF, THIRD, expected_sum
from golf_env.observers.layout import (
    POWER,
    POWER_SIZE,
    SECRET_SLOT,
    SECRET_SLOT_SIZE,
    TARGET,
    TARGET_SIZE,
    THEIR_SLOT,
    THEIR_SLOT_SIZE,
)
from golf_env.observers.outlook import (
    ONE,
    ZERO,
    Odds,
    card_on_offer,
    flag,
    gain_from_looking,
    value_in,
    value_range,
)


@compiled
def describe_hidden(spec: Spec, sight: Sight, odds: Odds, out: Floats, start: int) -> None:
    power = rows(out, start, 1, POWER)[0]
    own = rows(out, start + POWER_SIZE, spec.slots, SECRET_SLOT)
    start += POWER_SIZE + spec.slots * SECRET_SLOT_SIZE
    theirs = rows(out, start, spec.slots, THEIR_SLOT)
    targets = rows(out, start + spec.slots * THEIR_SLOT_SIZE, TARGETS, TARGET)

    hand = sight.hands[sight.seat]
    other = int(sight.target) if sight.target != NONE else seat_after(sight, int(sight.seat))
    _, worst = value_range(spec, hand, odds)
    is_giving = sight.given != NONE and sight.mover == sight.seat
    describe_power(spec, sight, power)
    describe_secrets(spec, sight, odds, value_range(spec, sight.hands[other], odds)[0], power, own)
    given = value_in(spec, hand, odds, int(sight.given)) if is_giving else worst
    describe_theirs(spec, sight.hands[other], other, odds, given, theirs)
    describe_targets(spec, sight, odds, worst, power, targets)


@compiled
def describe_power(spec: Spec, sight: Sight, power: Any) -> None:
    phase, held = sight.phase, NONE if sight.drawn == NONE else spec.power[sight.drawn]
    power.peek, power.target, power.spy = phase == Phase.PEEK, phase == Phase.TARGET, phase == Phase.SPY
    power.give, power.get, power.marking = phase == Phase.GIVE, phase == Phase.GET, sight.marked != 0
    power.swapping = sight.power == Power.SWAP
    power.holds_peek, power.holds_spy, power.holds_swap = (
        held == Power.PEEK,
        held == Power.SPY,
        held == Power.SWAP,
    )


@compiled
def describe_secrets(
    spec: Spec, sight: Sight, odds: Odds, their_best: np.float32, power: Any, slots: Records
) -> None:
    hand, offer, unit = sight.hands[sight.seat], card_on_offer(sight), spec.unit
    marked = sight.marked if sight.mover == sight.seat else 0
    look = gain_from_looking(spec, odds) * unit
    power.look_gain, power.set_gain = look * (unknown(hand) != 0), ZERO
    for slot in range(spec.slots):
        row, rank, known = slots[slot], max(hand.cards[slot], 0), flag(hand.known, slot)
        row.marked = flag(marked, slot)
        watchers = count(hand.seen_by[slot] & ~(1 << sight.seat))
        row.exposed = np.float32(watchers) / np.float32(sight.players - 1)
        row.look_gain = look * flag(unknown(hand), slot)
        row.give_gain = (value_in(spec, hand, odds, slot) - their_best) * unit * flag(hand.present, slot)
        equal = hand.holds[rank]
        row.fits = known * (marked & ~equal == 0) * (ONE - row.marked) * spec.exchange_sets
        row.twins = np.float32(count(equal & ~marked & ~(1 << slot))) * row.fits
        gain = spec.values[rank] * np.float32(count(equal)) - spec.values[offer]
        row.set_gain = gain * unit * row.fits * (offer != NONE and count(equal) > 1)
        power.set_gain = max(power.set_gain, row.set_gain)


@compiled
def describe_theirs(
    spec: Spec, hand: Hand, owner: int, odds: Odds, given: np.float32, slots: Records
) -> None:
    for slot in range(spec.slots):
        row, value = slots[slot], value_in(spec, hand, odds, slot)
        row.present, row.known = flag(hand.present, slot), flag(hand.known, slot)
        row.owner_knows = flag(hand.seen_by[slot], owner)
        row.value = (value - odds.mean) * spec.unit
        row.get_gain = (given - value) * spec.unit * row.present


@compiled
def describe_targets(
    spec: Spec, sight: Sight, odds: Odds, worst: np.float32, power: Any, targets: Records
) -> None:
    seat, own = int(sight.seat), expected_sum(sight.hands[sight.seat], odds)
    power.swap_gain = ZERO
    for distance in range(TARGETS):
        row = targets[distance]
        clear_bytes(row, TARGET_SIZE * 4)
        if distance < sight.players - 1:
            seat = seat_after(sight, seat)
            hand = sight.hands[seat]
            row.seated, row.closer = ONE, seat == sight.closer
            row.lead = (expected_sum(hand, odds) - own) * spec.unit * HALF
            row.unknown = np.float32(count(unknown(hand))) * THIRD
            for slot in range(spec.slots):
                row.kept += flag(hand.seen_by[slot], seat) * flag(unknown(hand), slot) * THIRD
            is_immune = spec.closer_immune and seat == sight.closer
            row.swap_gain = (worst - value_range(spec, hand, odds)[0]) * spec.unit * (not is_immune)
            power.swap_gain = max(power.swap_gain, row.swap_gain)
