"""Grades each decision of one seat in one deal."""

from collections.abc import Iterable
from dataclasses import dataclass

from golf_agents.arena.intervals import Mean
from golf_agents.bot import Bot
from golf_agents.loading import load
from golf_agents.review.playouts import Dispute, losses, plan_for
from golf_agents.review.symmetry import is_same_move
from golf_agents.search.guide import guide_for
from golf_env import GolfError, Record
from golf_env.state import tables_of
from golf_env.views.writing import View

LEAST_MISTAKE = 0.1
"""Points. The coach's own estimates are not finer."""


@dataclass(frozen=True)
class Grade:
    index: int
    """Of the move in `record.moves`."""
    seat: int
    view: View
    """What the seat knew."""
    move: str
    best: str
    """The coach's move; the move made, if that is the coach's on an interchangeable slot."""
    loss: float
    """The expected margin given up: 0 for the coach's move, and negative for one that measures better."""
    loss_ci95: float

    @property
    def is_mistake(self) -> bool:
        return self.loss > max(self.loss_ci95, LEAST_MISTAKE)


def review_deal(record: Record, seat: int, coach: Bot | None = None, *, effort: float = 1) -> list[Grade]:
    """The seat's decisions in order. `coach` picks the best moves, and by default is the champion.

    The time taken follows `effort`, and at 1 is a second or two.
    """
    rules = record.rules
    if seat not in range(rules.players):
        raise GolfError(f"seat: {rules.players} players have seats 0 to {rules.players - 1}, not {seat!r}")
    before = enumerate(record.states())
    states = {index: state for index, state in before if not state.is_over and state.seat == seat}
    if not states:
        return []
    coach = load(coach or "champion", rules)
    tables = tables_of([*states.values()])
    best = coach.choose(tables.decisions(tables.rows)).tolist()
    views, decisions = {index: state.view(seat) for index, state in states.items()}, {}
    for (index, state), action in zip(states.items(), best, strict=True):
        made = state.action_of(record.moves[index])
        agrees = is_same_move(rules, views[index], state.move_of(made), state.move_of(action))
        decisions[index] = Dispute(state, made, made if agrees else action)
    disputes = {index: decision for index, decision in decisions.items() if decision.made != decision.best}
    measured = _measure(disputes, effort)
    return [
        Grade(
            index,
            seat,
            views[index],
            state.move_of(made),
            state.move_of(action),
            *measured.get(index, (0.0, 0.0)),
        )
        for index, (state, made, action) in decisions.items()
    ]


def review_seats(record: Record, seats: Iterable[int], coach: Bot) -> dict[int, list[Grade]]:
    """By seat. Each gets an equal share of a deal's time, whichever others are reviewed."""
    return {seat: review_deal(record, seat, coach, effort=1 / record.rules.players) for seat in seats}


def costliest(grades: Iterable[Grade], count: int = 3) -> list[Grade]:
    """The clear mistakes, worst first."""
    return sorted((grade for grade in grades if grade.is_mistake), key=lambda grade: -grade.loss)[:count]


def _measure(disputes: dict[int, Dispute], effort: float) -> dict[int, tuple[float, float]]:
    """Each one's loss and its interval."""
    if not disputes:
        return {}
    rules = next(iter(disputes.values())).state.rules
    found = losses([*disputes.values()], guide_for(rules), plan_for(rules, len(disputes), effort))
    means = (Mean().add(row) for row in found)
    return {index: (mean.value, mean.ci95) for index, mean in zip(disputes, means, strict=True)}
