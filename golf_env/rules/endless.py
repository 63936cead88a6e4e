"""Tells from the rules alone whether good players' totals can be expected to reach a points limit."""

from functools import lru_cache
from statistics import fmean

from golf_env.limits import MAX_DEALS
from golf_env.rules.model import Rules


@lru_cache(maxsize=256)
def why_endless(rules: Rules) -> str | None:
    """Why a match without a number of deals may go on to the last deal that any match can have."""
    if rules.deals is not None or rules.points_limit is None:
        return None
    if rules.scoring == "knocker" and not rules.others_score_hand:
        return "only the closer scores, and a right closer's total falls"
    if (points := _points_a_deal(rules)) * MAX_DEALS < rules.points_limit:
        return f"good play scores about {points:.0f} points a deal"
    return None


def _points_a_deal(rules: Rules) -> float:
    """Roughly: cards from the lower half of the deck, half of them in a combination if that is below 0."""
    copies = zip(rules.ranks, rules.copies(rules.players), strict=True)
    values = sorted(rules.values[rank] for rank, count in copies for _ in range(count))
    card, scored = fmean(values[: len(values) // 2]), rules.combinations
    lines = (scored.column, scored.row, scored.diagonal, scored.square)
    by_size = [*zip((rules.rows, rules.columns, rules.rows, 4), lines, strict=True), *scored.equal.items()]
    if (combined := min((points or 0) / size for size, points in by_size)) < 0:
        card = min(card, (card + combined) / 2)
    seats = rules.players - 2 * (rules.scoring == "knocker") - (rules.zero_for != "nobody")
    bonuses = rules.closer_bonus + rules.closing_bonus + rules.lowest_bonus
    return (seats * rules.slots * card - bonuses) / rules.players
