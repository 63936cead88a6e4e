"""Adds up the grades of many deals. A deck is one sample, because its seatings share their luck."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from golf_agents.arena.intervals import Mean
from golf_agents.review.grades import Grade, costliest
from golf_env import Record

WORST = 5


@dataclass(frozen=True)
class Figures:
    """Means are for one deal."""

    deals: int
    points_lost: float
    points_lost_ci95: float
    """Over the decks; of a single deck, only the error of the review itself."""
    mistakes: float
    margin: float
    skill: float | None
    """The opponents' mean points lost, minus its own. None unless they were graded too."""
    luck: float | None
    """The rest of the margin."""


class Mistake(NamedTuple):
    deal: int
    """Counted from 1."""
    record: Record
    grade: Grade


class _Hand(NamedTuple):
    """How one seat played one deal."""

    seat: int
    bot: str
    deck: str
    lost: float
    lost_ci95: float
    mistakes: int
    margin: float
    skill: float | None


class Summary:
    """One assignment adds a deal, so a stop at any moment leaves whole deals."""

    def __init__(self) -> None:
        self.deals = 0
        self.worst: list[Mistake] = []
        self._hands: list[_Hand] = []

    def add(self, record: Record, graded: dict[int, list[Grade]]) -> None:
        """`graded` is by seat."""
        lost = {seat: math.fsum(grade.loss for grade in grades) for seat, grades in graded.items()}
        hands, worst = [], [*self.worst]
        for seat, grades in graded.items():
            hands.append(
                _Hand(
                    seat,
                    record.bots[seat],
                    record.deck_id,
                    lost[seat],
                    lost_ci95=math.hypot(*(grade.loss_ci95 for grade in grades)),
                    mistakes=sum(grade.is_mistake for grade in grades),
                    margin=_lead(record.scores, seat),
                    skill=_lead([*lost.values()], seat) if len(lost) == record.rules.players else None,
                )
            )
            known = [mistake.grade for mistake in worst]  # Equal bots play a deck's seatings alike.
            worst += [
                Mistake(self.deals + 1, record, grade)
                for grade in costliest(grades, WORST)
                if grade not in known
            ]
        worst = sorted(worst, key=lambda mistake: -mistake.grade.loss)[:WORST]
        self.deals, self.worst, self._hands = self.deals + 1, worst, self._hands + hands

    def by_seat(self) -> dict[int, Figures]:
        return {hands[0].seat: _figures(hands) for hands in _grouped(self._hands, "seat")}

    def by_bot(self) -> dict[str, Figures]:
        return {hands[0].bot: _figures(hands) for hands in _grouped(self._hands, "bot")}


def _lead(points: Sequence[float], seat: int) -> float:
    """The other seats' mean, minus this seat's."""
    return (sum(points) - points[seat]) / (len(points) - 1) - points[seat]


def _grouped(hands: Iterable[_Hand], field: str) -> list[list[_Hand]]:
    groups = defaultdict(list)
    for hand in hands:
        groups[getattr(hand, field)].append(hand)
    return [*groups.values()]


def _figures(hands: list[_Hand]) -> Figures:
    decks = Mean().add([fmean(hand.lost for hand in deck) for deck in _grouped(hands, "deck")])
    margin, skills = (
        fmean(hand.margin for hand in hands),
        [hand.skill for hand in hands if hand.skill is not None],
    )
    skill = fmean(skills) if len(skills) == len(hands) else None
    return Figures(
        deals=len(hands),
        points_lost=fmean(hand.lost for hand in hands),
        points_lost_ci95=decks.ci95 if decks.count > 1 else fmean(hand.lost_ci95 for hand in hands),
        mistakes=fmean(hand.mistakes for hand in hands),
        margin=margin,
        skill=skill,
        luck=None if skill is None else margin - skill,
    )
