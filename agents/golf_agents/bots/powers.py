"""How the heuristic uses powers: it looks at what it does not know, and swaps its worst card for the best."""

from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import count, lowest
from golf_env.engine.legal import unknown
from golf_env.engine.structs import NONE, Power, Sight, Spec, Verb
from golf_env.observers.features import expected_sum
from golf_env.observers.outlook import Odds, gain_from_looking, value_in, value_range

KEPT = 0.5
"""How far below the mean a card that its owner knows and keeps is taken to be, in standard deviations."""
SPYING = 0.25
"""What a look at an opponent's card is worth, as a share of a look at one's own."""


@compiled
def gain_from_power(spec: Spec, sight: Sight, odds: Odds, rank: int) -> float:
    """What discarding a drawn card of that rank would gain."""
    power, best = spec.power[rank], 0.0
    if power == Power.PEEK:
        return float(gain_from_looking(spec, odds) * (unknown(sight.hands[sight.seat]) != 0))
    for seat in range(sight.players if power != NONE else 0):
        if seat != sight.seat and not (spec.closer_immune and seat == sight.closer):
            best = max(best, gain_from_target(spec, sight, odds, power, seat))
    return best


@compiled
def gain_from_target(spec: Spec, sight: Sight, odds: Odds, power: int, seat: int) -> float:
    if power == Power.SPY:
        return float(SPYING * gain_from_looking(spec, odds) * (count(unknown(sight.hands[seat])) > 0))
    least = 1e9
    for slot in range(spec.slots):
        if sight.hands[seat].present >> slot & 1:
            least = min(least, guess(spec, sight, odds, seat, slot))
    return float(value_range(spec, sight.hands[sight.seat], odds)[1] - least)


@compiled
def guess(spec: Spec, sight: Sight, odds: Odds, seat: int, slot: int) -> float:
    """The value of an opponent's card."""
    hand = sight.hands[seat]
    is_kept = unknown(hand) >> slot & hand.seen_by[slot] >> seat & 1
    return float(value_in(spec, hand, odds, slot) - is_kept * KEPT / spec.unit)


@compiled
def choose_power_move(spec: Spec, sight: Sight, odds: Odds) -> int:
    hand, best, best_gain, pending = sight.hands[sight.seat], lowest(sight.legal), -1e9, sight.legal
    while pending:
        action = lowest(pending)
        pending &= pending - 1
        verb, slot, gain = spec.verb[action], int(spec.slot[action]), 0.0
        if verb == Verb.TARGET:  # Of equal targets, the one with the lowest sum.
            seat = (sight.seat + slot + 1) % sight.players
            gain = gain_from_target(spec, sight, odds, int(sight.power), seat) - 0.01
            gain -= 1e-5 * expected_sum(sight.hands[seat], odds) * spec.unit
        elif verb == Verb.PEEK:
            gain = 1.0 if unknown(hand) >> slot & 1 else -1.0
        elif verb == Verb.SPY:
            gain = 1e6 * (unknown(sight.hands[sight.target]) >> slot & 1) - guess(
                spec, sight, odds, int(sight.target), slot
            )
        elif verb == Verb.GIVE:
            gain = float(value_in(spec, hand, odds, slot))
        elif verb == Verb.GET:
            gain = -guess(spec, sight, odds, int(sight.target), slot)
        if gain > best_gain:
            best, best_gain = action, gain
    return best
