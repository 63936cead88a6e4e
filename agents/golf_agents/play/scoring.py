"""Explains the points: which cards score together, how a deal went, and who won."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from golf_agents.play.scene import Combination, Seat
from golf_agents.words import YOU, capitalized, in_sentence
from golf_env import Record, Rules, State
from golf_env.rules.scoring import cleared_lines, score_table
from golf_env.rules.words import counted, series
from golf_env.views.writing import View

_LAST_STEPS = [key for key, about in Rules.declared().items() if about.says and about.says[0] == "deal"]
"""The options that change the points after the closer's scoring, in their order."""


def combinations(
    rules: Rules, cards: Sequence[str | None], *, is_shown: bool = False
) -> Iterator[Combination]:
    """For each rank among a grid's known cards, those that do not just add their value to the rest."""
    if rules.clear_rows and is_shown:
        yield from (Combination(line, 0) for line in cleared_lines(rules, cards))
        return
    table = score_table(rules)
    for index, rank in enumerate(rules.ranks):
        slots = [slot for slot, card in enumerate(cards) if card == rank]
        mask = sum(1 << slot for slot in slots)
        for slot in slots:
            if table[mask, index] - table[mask ^ 1 << slot, index] == rules.values[rank]:
                mask ^= 1 << slot
        if mask:
            yield Combination([slot for slot in slots if mask >> slot & 1], int(table[mask, index]))


def closing(view: View, seats: Sequence[Seat]) -> str:
    knocked = any(made["move"] == "knock" for made in view["history"])
    return f"{seats[view['closer']].name} {'knocked' if knocked else 'finished first'}"


def deal_ending(record: Record, view: View, seats: Sequence[Seat]) -> str:
    """Why the deal ended, and why anybody's points differ from their sum, or total from their points."""
    rules, steps = record.rules, [key for key in _LAST_STEPS if getattr(record.rules, key)]
    points = [*(_scores_without(record, steps[done:]) for done in range(len(steps))), record.scores]
    zeroed = [seat for seat in seats if seat.known_sum == rules.zero_at]
    told = [f"{capitalized(_whose(seat))} sum of {rules.zero_at} counts as 0." for seat in zeroed]
    counted_as = [
        replace(seat, known_sum=0 if seat in zeroed else seat.known_sum, points=[own])
        for seat, own in zip(seats, points[0], strict=True)
    ]
    told.append(_how_it_closed(rules, view, counted_as))
    for key, before, after in zip(steps, points, points[1:], strict=False):
        changes = zip(seats, before, after, strict=True)
        if whom := [f"{in_sentence(seat.name)} {new - old:+}" for seat, old, new in changes if new != old]:
            told.append(f"{capitalized(Rules.model_fields[key].title or key)}: {', '.join(whom)}.")
    for seat, total, own in zip(seats, record.totals, record.scores, strict=True):
        if seat.total != total + own:
            told.append(f"{capitalized(_whose(seat))} total of {total + own} is reset to {seat.total}.")
    return " ".join(told)


def _scores_without(record: Record, options: Sequence[str]) -> list[int]:
    rules = record.rules.model_copy(update=dict.fromkeys(options))
    return State.replay(rules, record.cards, record.moves, starter=record.starter).scores or []


def _how_it_closed(rules: Rules, view: View, seats: Sequence[Seat]) -> str:
    if view["closer"] is None:
        limit = f"The limit of {counted(rules.max_rounds, 'round')} ended the deal."
        return limit + (" With no knock, nobody scores." if _only_closer_scores(rules) else "")
    closer = seats[view["closer"]]
    others = [seat for seat in seats if seat is not closer]
    own, least = closer.known_sum, min(seat.known_sum for seat in others)
    if own < least or (own == least and rules.closer_ties == "right"):
        reasons = _for_being_lowest(rules, closer, seats)
        return f"{closing(view, seats)} with the lowest sum, {own}{_points(closer, reasons)}"
    rivals = [seat for seat in others if seat.known_sum == least]
    names = series([in_sentence(seat.name) for seat in rivals])
    text = f"{closing(view, seats)} with {own}, but {names} had {least}{' too' if least == own else ''}"
    text += _points(closer, _for_not_being_lowest(rules, closer, seats))
    return text + (" The lowest sum scores 0." if rules.zero_for == "lowest" else "")


def result(seats: Sequence[Seat]) -> str:
    """Who won the match."""
    winners = [seat for seat in seats if seat.place == 1]
    names = series([seat.name for seat in sorted(winners, key=lambda seat: seat.name != YOU)])
    verb = "share the match" if len(winners) > 1 else "win the match" if names == YOU else "wins the match"
    return f"{names} {verb} with {counted(winners[0].total, 'point')}, the lowest total."


def _for_being_lowest(rules: Rules, closer: Seat, seats: Sequence[Seat]) -> Iterator[str]:
    if rules.scoring == "knocker":
        yield f"less {_highest([seat for seat in seats if seat is not closer])}"
    if rules.zero_for != "nobody":
        yield "the lowest sum is waived"
    if rules.closer_bonus:
        yield f"less a bonus of {rules.closer_bonus}"


def _for_not_being_lowest(rules: Rules, closer: Seat, seats: Sequence[Seat]) -> Iterator[str]:
    if rules.scoring == "knocker":
        sign = ", with a plus sign" if max(seat.known_sum for seat in seats) < 0 else ""
        yield f"a wrong knock costs {_highest(seats)}{sign}"
    if rules.closer_doubled and closer.points[-1] > rules.closer_penalty:
        yield "doubled"
    if rules.closer_penalty:
        yield f"plus a penalty of {rules.closer_penalty}"


def _points(closer: Seat, reasons: Iterator[str]) -> str:
    listed = ", ".join(reasons)
    return f". {capitalized(listed)}: that scores {closer.points[-1]}." if listed else "."


def _highest(seats: Sequence[Seat]) -> str:
    seat = max(seats, key=lambda seat: seat.known_sum)
    return f"the highest sum, {_whose(seat)} {seat.known_sum}"


def _whose(seat: Seat) -> str:
    return "your" if seat.name == YOU else f"{seat.name}'s"


def _only_closer_scores(rules: Rules) -> bool:
    return rules.scoring == "knocker" and not rules.others_score_hand
