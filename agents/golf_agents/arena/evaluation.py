"""The figures for one bot against another. docs/evaluation.md explains each."""

import math
import os
import warnings
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from golf_agents.arena.contestants import line_up
from golf_agents.arena.intervals import Mean
from golf_agents.arena.outcomes import Outcomes
from golf_agents.arena.recording import recording
from golf_agents.arena.seatings import Progress, Seatings, decks_for, match_sets_for
from golf_agents.loading import BotLike
from golf_agents.stopping import giving
from golf_env import GolfError, Rules, RulesLike

DEALS = 10_000
MOST_DEALS_FOR_PRECISION = 10_000_000

LEAST_DECKS = 200
"""With fewer, `precision` would often stop on an interval that is narrow by luck."""
LEAST_TELLING_DECKS, DECKS_TO_FIND_THEM = 30, 2000
"""Bots that nearly always play alike are level on most decks, so only the others tell the spread."""


@dataclass(frozen=True)
class Evaluation:
    """Means are for one deal. A `_ci95` is half the width of a 95% interval; one deck leaves it infinite."""

    points: float
    margin: float
    """The opponents' mean points minus the bot's."""
    margin_ci95: float
    deals: int
    points_ci95: float
    opponent_points: float
    deal_win_rate: float
    """A tie shares the win, so equal bots have 1 / players."""
    deal_win_rate_ci95: float
    match_win_rate: float | None
    """None unless matches were played."""
    match_win_rate_ci95: float | None
    matches: int
    decks: int
    turns: float
    """The bot's own."""
    knocks: int
    """The deals that the bot closed, by a knock or by having all its cards face up first."""
    right_knocks: int
    """Those in which nobody had a lower sum."""
    deals_at_round_limit: int
    real_matches: bool = False
    """Whether the bots played whole matches and saw the totals, and not lone deals."""
    partial: bool = False
    """Whether play was stopped before all that was asked for."""


def evaluate(
    bot: BotLike,
    opponent: BotLike = "heuristic",
    rules: RulesLike | None = None,
    *,
    deals: int | None = None,
    matches: int | None = None,
    seed: int = 0,
    precision: float | None = None,
    progress: Progress | None = None,
    record: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> Evaluation:
    """`bot` in one seat and `opponent` in the rest, over all seatings of the same decks.

    With `precision` it plays until `margin_ci95` is that small, and `deals` is the most that it plays.
    With `matches` it plays that many real matches instead.
    `seed` decides the cards, and restarts both bots' random streams. `record` is a file for the deals.
    A `KeyboardInterrupt` has the result so far, or None, as its attribute `partial`.
    """
    if precision is not None and not 0 < precision < math.inf:
        raise GolfError(f"precision: {precision} is not a number of points above 0")
    if precision is not None and matches is not None:
        raise GolfError("precision, matches: give one of them, not both")
    with (
        line_up([bot, opponent], rules) as (rules, (first, second)),
        recording(record, overwrite) as recorder,
    ):
        seatings, tally = Seatings(first, second, rules, seed, recorder), _Tally(rules, matches is not None)

        def so_far() -> Evaluation | None:
            if recorder:
                recorder.keep_first(tally.deals)
            return tally.result(partial=True) if tally.deals else None

        if matches is not None:
            tallies = _of_matches(seatings, rules, match_sets_for(matches, rules, deals))
        else:
            usual = DEALS if precision is None else MOST_DEALS_FOR_PRECISION
            tallies = _of_deals(
                seatings, rules, decks_for(usual if deals is None else deals, rules), precision
            )
        with giving(so_far):
            for tally, sets in tallies:
                if progress is not None:
                    each = 1 if matches else rules.players
                    progress(tally.margin.count * each, sets * each)
    result = tally.result()
    if precision is not None and result.margin_ci95 > precision:
        warnings.warn(
            f"the interval is still wider than {precision:g} after {result.deals:,} deals; allow more deals",
            stacklevel=2,
        )
    return result


def _of_deals(
    seatings: Seatings, rules: Rules, most: int, precision: float | None
) -> Iterator[tuple["_Tally", int]]:
    """After each batch the figures, in a copy that no stop can leave half done, and the decks to expect."""
    tally, goal = _Tally(rules, False), most if precision is None else min(LEAST_DECKS, most)
    while tally.margin.count < goal:
        tally = deepcopy(tally).add(seatings.play(goal - tally.margin.count))
        if precision is not None:
            goal = math.ceil(min(tally.decks_needed(precision), most))
        yield tally, goal


def _of_matches(seatings: Seatings, rules: Rules, sets: int) -> Iterator[tuple["_Tally", int]]:
    """Likewise. Matches differ in length, so their means are made from all of them at once."""
    parts = []
    for outcomes in seatings.batches(sets, "match"):
        parts.append(outcomes)
        yield _Tally(rules, True).add(Outcomes.joined(parts)), sets


class _Tally:
    """Running figures. A match holds many deals, so its share of the deals won needs no padding as a rate."""

    def __init__(self, rules: Rules, real_matches: bool) -> None:
        self.margin, self._points, self._wins, self._matches = Mean(), Mean(), Mean(), Mean()
        self._real_matches, self._players = real_matches, rules.players
        self._counts: Counter[str] = Counter()

    @property
    def deals(self) -> int:
        return self._counts["deals"]

    def add(self, outcomes: Outcomes) -> "_Tally":
        self.margin.add(outcomes.margins)
        self._points.add(outcomes.per_deal(outcomes.points))
        self._wins.add(outcomes.per_deal(outcomes.deals_won))
        if self._real_matches:
            self._matches.add(outcomes.matches_won)
        self._counts.update(
            telling=int(np.count_nonzero(outcomes.margins)),
            decks=int(outcomes.deals.max(axis=1).sum()),
            deals=int(outcomes.deals.sum()),
            turns=int(outcomes.turns.sum()),
            knocks=int(outcomes.knocks.sum()),
            right_knocks=int(outcomes.right_knocks.sum()),
            at_limit=int(outcomes.at_limit.sum()),
        )
        return self

    def decks_needed(self, precision: float) -> float:
        """How many in all, as far as can be told now."""
        decks = self.margin.count
        least = LEAST_DECKS
        if decks >= least and self._counts["telling"] < LEAST_TELLING_DECKS:
            least = min(2 * decks, DECKS_TO_FIND_THEM)
        excess = self.margin.ci95 / precision
        return max(least, decks if excess <= 1 else 1.02 * decks * excess * excess)

    def result(self, *, partial: bool = False) -> Evaluation:
        deals, matches = self.deals, self._matches
        return Evaluation(
            points=self._points.value,
            margin=self.margin.value,
            margin_ci95=self.margin.ci95,
            deals=deals,
            points_ci95=self._points.ci95,
            opponent_points=self._points.value + self.margin.value,
            deal_win_rate=self._wins.value,
            deal_win_rate_ci95=self._wins.ci95 if self._real_matches else self._wins.rate_ci95,
            match_win_rate=matches.value if matches.count else None,
            match_win_rate_ci95=matches.rate_ci95 if matches.count else None,
            matches=matches.count * self._players,
            decks=self._counts["decks"],
            turns=self._counts["turns"] / deals,
            knocks=self._counts["knocks"],
            right_knocks=self._counts["right_knocks"],
            deals_at_round_limit=self._counts["at_limit"],
            real_matches=self._real_matches,
            partial=partial,
        )
