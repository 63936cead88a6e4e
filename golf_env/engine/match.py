"""A match: its totals, its end, who starts each deal, and rewards. A lone deal is a match of one."""

from golf_env.arrays import Floats
from golf_env.engine.compiler import compiled
from golf_env.engine.structs import NONE, Reward, Spec, Starter, Table


@compiled
def next_deal(spec: Spec, table: Table) -> None:
    """Moves on to the match's next deal, or to a new match if this one is over."""
    public, match = table.public, table.public.match
    if match.over:
        match.deal, match.over = 0, False
        match.totals[:] = 0
    if spec.starter == Starter.ROTATE:
        match.starter = match.deal % public.players
    elif spec.starter == Starter.FIXED:
        match.starter = 0
    else:
        match.starter = public.closer if spec.starter == Starter.CLOSER and match.deal else NONE


@compiled
def add_scores(spec: Spec, table: Table) -> None:
    """Counts the deal that just ended. A time limit is kept by `golf_env.match`."""
    match = table.public.match
    match.deal += 1
    match.over = match.deal >= match.deals
    for seat in range(table.public.players):
        match.totals[seat] += table.scores[seat]
        if spec.resets:
            table.reset_by[seat] = reset_by(spec, int(match.totals[seat]))
            match.totals[seat] += table.reset_by[seat]
        match.over |= match.totals[seat] >= spec.points_limit


@compiled
def reset_by(spec: Spec, total: int) -> int:
    """What `total_resets` adds to a total."""
    for index in range(spec.resets):
        if total == spec.total_resets[index, 0]:
            return int(spec.total_resets[index, 1] - total)
    return 0


@compiled
def pay(table: Table, reward: int, rewards: Floats) -> None:
    """Writes each seat's reward for the deal that just ended."""
    players, match = table.public.players, table.public.match
    points, best, winners = 0, int(match.totals[0]), 0
    for seat in range(players):
        points += table.scores[seat]
        best = min(best, match.totals[seat])
    for seat in range(players):
        winners += match.totals[seat] == best
    for seat in range(players):
        own = table.scores[seat]
        if reward == Reward.MARGIN:
            rewards[seat] = (points - own * players) / (players - 1)  # So that every device rounds alike.
        elif reward == Reward.POINTS:
            rewards[seat] = -own
        else:
            rewards[seat] = (match.over and match.totals[seat] == best) / winners
