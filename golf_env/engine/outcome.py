"""The points of a deal whose cards are all shown."""

from typing import Any

from golf_env.engine.compiler import compiled
from golf_env.engine.structs import NONE, Spec, Table, ZeroFor


@compiled
def score_deal(spec: Spec, table: Table) -> None:
    public, closer = table.public, table.public.closer
    lowest_other, highest = 1 << 30, -1 << 30
    for seat in range(public.players):
        points = int(public.hands[seat].known_sum)
        table.scores[seat] = points if spec.others_score_hand or not spec.knocker_scores else 0
        highest = max(highest, points)
        if seat != closer:
            lowest_other = min(lowest_other, points)
    if closer == NONE:
        return
    own = int(public.hands[closer].known_sum)
    is_lowest = own < lowest_other or (own == lowest_other and spec.ties_are_right)
    if spec.zero_for == ZeroFor.LOWEST and not is_lowest:
        for seat in range(public.players):
            table.scores[seat] *= public.hands[seat].known_sum != lowest_other
    table.scores[closer] = closer_points(spec, own, highest, is_lowest)


@compiled
def closer_points(spec: Spec, own: Any, highest: Any, is_lowest: bool) -> float:
    """The closer's score for the sum `own`, where `highest` is the table's highest. Both may be estimates."""
    if is_lowest:
        points = own - highest if spec.knocker_scores else own * (spec.zero_for == ZeroFor.NOBODY)
        return float(points - spec.closer_bonus)
    points = abs(highest) if spec.knocker_scores else own
    return float(points + max(points, 0) * spec.closer_doubled + spec.closer_penalty)
