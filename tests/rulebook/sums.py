"""A grid's sum by trying every grouping, and a deal's scores. They share nothing with the engine."""

from itertools import combinations
from types import SimpleNamespace


def brute_force_sum(rules, grid):
    """A slot that is gone is None."""
    return sum(
        _lowest(rules, rank, frozenset(at for at, card in enumerate(grid) if card == rank))
        for rank in set(grid) - {None}
    )


def deal_scores(rules, sums, closer, failed_sets=None):
    scores = _closers_scores(rules, [0 if own == rules.zero_at else own for own in sums], closer)
    scores = [points - (rules.closing_bonus if seat == closer else 0) for seat, points in enumerate(scores)]
    scores = [points - (rules.lowest_bonus if points == min(scores) else 0) for points in scores]
    scores = [points + (rules.tie_penalty if scores.count(points) > 1 else 0) for points in scores]
    failures = failed_sets or [0] * len(sums)
    return [points + rules.failed_set_penalty * count for points, count in zip(scores, failures, strict=True)]


def _closers_scores(rules, sums, closer):
    by_knock = rules.scoring == "knocker"
    scores = [0 if by_knock and not rules.others_score_hand else own for own in sums]
    if closer is None:
        return scores
    own, others = sums[closer], sums[:closer] + sums[closer + 1 :]
    if own < min(others) or (own == min(others) and rules.closer_ties == "right"):
        points = own - max(others) if by_knock else own
        scores[closer] = (points if rules.zero_for == "nobody" else 0) - rules.closer_bonus
        return scores
    if rules.zero_for == "lowest":
        scores = [0 if each == min(others) else each for each in sums]
    points = abs(max(sums)) if by_knock else own
    scores[closer] = points + (max(points, 0) if rules.closer_doubled else 0) + rules.closer_penalty
    return scores


def _combinations_of(rules, rank):
    general = rules.as_file()["combinations"]
    scored = general | general["by_rank"].get(rank, {})
    for key in ("equal", "column_bonus"):
        scored[key] = {int(count): points for count, points in (scored[key] or {}).items()}
    return SimpleNamespace(**scored)


def _lowest(rules, rank, slots):
    scored, value = _combinations_of(rules, rank), rules.values[rank]
    groups = list(_groups(rules, scored, slots))
    sums = []
    for chosen in _groupings(sorted(slots), groups):
        loose = slots.difference(*(cards for _, cards, _ in chosen))
        if not scored.optional and any(cards <= loose for _, cards, _ in groups):
            continue
        columns = sum(kind == "column" for kind, _, _ in chosen)
        reached = [count for count in scored.column_bonus if count <= columns]
        bonus = scored.column_bonus[max(reached)] if reached else 0
        counted = slots if scored.negatives_keep_value and value < 0 else loose
        sums.append(sum(points for _, _, points in chosen) + bonus + value * len(counted))
    return min(sums)


def _groupings(free, groups):
    if not free:
        yield []
        return
    yield from _groupings(free[1:], groups)
    for group in groups:
        if free[0] in group[1] and group[1] <= set(free):
            for others in _groupings([slot for slot in free if slot not in group[1]], groups):
                yield [group, *others]


def _groups(rules, scored, slots):
    """Every combination among these slots, as its kind, its slots and its points."""
    for size in {rules.rows, rules.columns, 4, *scored.equal}:
        for cards in combinations(sorted(slots), size):
            places = [divmod(slot, rules.columns) for slot in cards]
            rows, columns = {row for row, _ in places}, {column for _, column in places}
            crosses = all(r == c for r, c in places) or all(r + c == rules.rows - 1 for r, c in places)
            kinds = {
                "column": len(columns) == 1 and size == rules.rows,
                "row": len(rows) == 1 and size == rules.columns,
                "diagonal": crosses and size == rules.rows,
                "square": size == 4 and max(rows) - min(rows) == max(columns) - min(columns) == 1,
            }
            for kind, is_one in kinds.items():
                if is_one and getattr(scored, kind) is not None:
                    yield kind, frozenset(cards), getattr(scored, kind)
            if size in scored.equal:
                yield "equal", frozenset(cards), scored.equal[size]
