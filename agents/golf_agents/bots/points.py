"""What the heuristic makes of points that hang on an exact sum, or on how it compares with the others'."""

import numpy as np

from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import scratch
from golf_env.engine.legal import unknown
from golf_env.engine.outcome import score_sums
from golf_env.engine.structs import NONE, Hand, Sight, Spec, record
from golf_env.limits import MAX_PLAYERS
from golf_env.observers.features import expected_sum
from golf_env.observers.further import sum_with, windfall
from golf_env.observers.outlook import Odds

POINTS = record(seat=(np.float32, MAX_PLAYERS))
INEXACT = 0.01
"""Added to an estimate, so that it equals no other sum."""


@compiled
def further_gain(spec: Spec, sight: Sight, odds: Odds, rank: int, slot: int, of_set: float) -> float:
    """What a new card gains besides lowering the sum. `of_set` are the points that go with the old one."""
    hand = sight.hands[sight.seat]
    after = sum_with(spec, hand, odds, rank, slot) - of_set
    before = further_points(spec, sight, odds, float(expected_sum(hand, odds)), not unknown(hand))
    return further_points(spec, sight, odds, after, not unknown(hand) & ~(1 << slot)) - before


@compiled
def further_points(spec: Spec, sight: Sight, odds: Odds, own: float, is_exact: bool) -> float:
    """How much better than its sum the seat would do. Only in a last turn are the others' sums settled."""
    saved = windfall(spec, sight, own) if is_exact else 0.0
    if sight.closer == NONE or not (spec.lowest_bonus or spec.tie_penalty):
        return saved
    points = scratch(POINTS).seat
    for seat in range(sight.players):
        points[seat] = counted_sum(spec, sight.hands[seat], odds) + INEXACT * (
            unknown(sight.hands[seat]) != 0
        )
    points[sight.seat] = np.floor(own + 0.5) if is_exact else own - INEXACT
    plain = points[sight.seat] * (points[sight.seat] != spec.zero_at)
    score_sums(spec, sight, points)
    margin = 0.0
    for seat in range(sight.players):
        margin += (points[seat] - points[sight.seat]) / (sight.players - 1)
    return float(saved + margin + plain)


@compiled
def counted_sum(spec: Spec, hand: Hand, odds: Odds) -> np.float32:
    """The expected sum, or 0 if it is known to be `zero_at`."""
    return np.float32(expected_sum(hand, odds) * (unknown(hand) != 0 or hand.known_sum != spec.zero_at))
