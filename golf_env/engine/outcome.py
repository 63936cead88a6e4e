"""The points of a deal whose cards are all shown."""

from typing import Any

from golf_env.engine.cards import equal_line
from golf_env.engine.compiler import compiled
from golf_env.engine.structs import NEVER, NONE, Hand, Sight, Spec, Table, ZeroFor


@compiled
def score_deal(spec: Spec, table: Table) -> None:
    for seat in range(table.public.players):
        hand = table.public.hands[seat]
        if spec.clear_rows:
            hand.known_sum = sum_after_clearing(spec, hand)
        table.scores[seat] = hand.known_sum
    score_sums(spec, table.public, table.scores)


@compiled
def score_sums(spec: Spec, sight: Sight, points: Any) -> None:
    """Turns each seat's sum into its points, step by step. The sums may be estimates."""
    players = int(sight.players)
    if spec.zero_at != NEVER:
        for seat in range(players):
            points[seat] *= points[seat] != spec.zero_at
    score_closer(spec, players, int(sight.closer), points)
    if spec.lowest_bonus:
        fewest = points[0]
        for seat in range(players):
            fewest = min(fewest, points[seat])
        for seat in range(players):
            points[seat] -= spec.lowest_bonus * (points[seat] == fewest)
    if spec.tie_penalty:
        tied = 0
        for seat in range(players):
            for other in range(seat):
                tied |= (1 << seat | 1 << other) * (points[seat] == points[other])
        for seat in range(players):
            points[seat] += spec.tie_penalty * (tied >> seat & 1)
    if spec.failed_set_penalty:
        for seat in range(players):
            points[seat] += spec.failed_set_penalty * sight.hands[seat].failed_sets


@compiled
def score_closer(spec: Spec, players: int, closer: int, points: Any) -> None:
    own = highest = points[max(closer, 0)]
    lowest_other, all_score = points[int(closer == 0)], spec.others_score_hand or not spec.knocker_scores
    for seat in range(players):
        highest = max(highest, points[seat])
        if seat != closer:
            lowest_other = min(lowest_other, points[seat])
        points[seat] *= all_score
    if closer == NONE:
        return
    is_lowest = own < lowest_other or (own == lowest_other and spec.ties_are_right)
    if spec.zero_for == ZeroFor.LOWEST and not is_lowest:
        for seat in range(players):
            points[seat] *= points[seat] != lowest_other
    points[closer] = closer_points(spec, own, highest, is_lowest)


@compiled
def closer_points(spec: Spec, own: Any, highest: Any, is_lowest: bool) -> float:
    """The closer's score for the sum `own`, where `highest` is the table's highest. Both may be estimates."""
    if is_lowest:
        points = own - highest if spec.knocker_scores else own * (spec.zero_for == ZeroFor.NOBODY)
        return float(points - spec.closer_bonus - spec.closing_bonus)
    points = abs(highest) if spec.knocker_scores else own
    return float(points + max(points, 0) * spec.closer_doubled + spec.closer_penalty - spec.closing_bonus)


@compiled
def sum_after_clearing(spec: Spec, hand: Hand) -> int:
    """Of a hand that is shown. The lines that would go stay on the table, and count nothing."""
    left, points = int(hand.present), 0
    line = equal_line(spec, left, left, hand.cards, 0)
    while line != NONE:
        left &= ~spec.lines[line]
        line = equal_line(spec, left, left, hand.cards, line)
    for slot in range(spec.slots):
        points += int(spec.values[hand.cards[slot]]) * (left >> slot & 1)
    return points
