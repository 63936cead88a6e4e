"""The end of a deal: points, totals and rewards."""

import numpy as np
from numpy.typing import NDArray

from golf_env.engine.cards import show_slot
from golf_env.engine.compiler import compiled
from golf_env.engine.structs import Reward, Sight, Spec, Table


@compiled
def end_deal(spec: Spec, table: Table) -> None:
    public = table.public
    for seat in range(public.players):
        for slot in range(spec.slots):
            show_slot(spec, table, seat, slot)
        public.hands[seat].face_up = spec.all_slots
    scores_hand = spec.others_score_hand or not spec.knocker_scores
    for seat in range(public.players):
        if seat == public.closer:
            table.scores[seat] = closer_points(spec, public)
        else:
            table.scores[seat] = public.hands[seat].known_sum if scores_hand else 0
        table.totals[seat] += table.scores[seat]
    table.deal += 1
    public.over = True


@compiled
def closer_points(spec: Spec, public: Sight) -> int:
    own = int(public.hands[public.closer].known_sum)
    highest, is_lowest = own, True
    for seat in range(public.players):
        highest = max(highest, public.hands[seat].known_sum)
        is_lowest &= own <= public.hands[seat].known_sum
    if is_lowest:
        return int((own - highest if spec.knocker_scores else own) - spec.closer_bonus)
    points = abs(highest) if spec.knocker_scores else own
    if spec.closer_doubled and points > 0:
        points *= 2
    return int(points + spec.closer_penalty)


@compiled
def match_is_over(spec: Spec, table: Table) -> bool:
    """Whether the deal that just ended was the last. A time limit is the caller's to keep."""
    for seat in range(table.public.players):
        if table.totals[seat] >= spec.points_limit:
            return True
    return bool(table.deal >= table.deals)


@compiled
def pay(table: Table, reward: int, last_deal: bool, rewards: NDArray[np.float32]) -> None:
    """Writes each seat's reward for the deal that just ended."""
    players = table.public.players
    points, best, winners = 0, int(table.totals[0]), 0
    for seat in range(players):
        points += table.scores[seat]
        best = min(best, table.totals[seat])
    for seat in range(players):
        winners += table.totals[seat] == best
    for seat in range(players):
        own = table.scores[seat]
        if reward == Reward.MARGIN:
            rewards[seat] = (points - own) / (players - 1) - own
        elif reward == Reward.POINTS:
            rewards[seat] = -own
        else:
            rewards[seat] = (last_deal and table.totals[seat] == best) / winners
