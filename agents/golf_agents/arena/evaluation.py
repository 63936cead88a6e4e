"""The figures for one bot against another. docs/evaluation.md explains each."""

import math
import os
import warnings
from collections import Counter
from dataclasses import dataclass

import numpy as np

from golf_agents.arena.contestants import line_up
from golf_agents.arena.intervals import Mean
from golf_agents.arena.outcomes import Outcomes
from golf_agents.arena.recording import recording
from golf_agents.arena.seatings import Progress, Seatings, decks_for, match_sets_for
from golf_agents.arena.stringing import StrungMatches
from golf_agents.loading import BotLike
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
    """None if the deals were too few for a match, or only a time limit ends one."""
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
) -> Evaluation:
    """`bot` in one seat and `opponent` in the rest, over all seatings of the same decks.

    With `precision` it plays until `margin_ci95` is that small, and `deals` is the most that it plays.
    With `matches` it plays that many real matches instead.
    `seed` decides the cards, and restarts both bots' random streams. `record` is a file for the deals.
    """
    if precision is not None and not 0 < precision < math.inf:
        raise GolfError(f"precision: {precision} is not a number of points above 0")
    if precision is not None and matches is not None:
        raise GolfError("precision, matches: give one of them, not both")
    with line_up([bot, opponent], rules) as (rules, (first, second)), recording(record) as keep:
        seatings, tally = Seatings(first, second, rules, seed, keep), _Tally(rules, matches is not None)
        if matches is not None:
            tally.add(seatings.play_matches(match_sets_for(matches, rules, deals), progress))
            return tally.result()
        if deals is None:
            deals = DEALS if precision is None else MOST_DEALS_FOR_PRECISION
        most = decks_for(deals, rules)
        goal = most if precision is None else min(LEAST_DECKS, most)
        while tally.margin.count < goal:
            tally.add(seatings.play(goal - tally.margin.count))
            if precision is not None:
                goal = math.ceil(min(tally.decks_needed(precision), most))
            if progress is not None:
                progress(tally.margin.count * rules.players, goal * rules.players)
    result = tally.result()
    if precision is not None and result.margin_ci95 > precision:
        warnings.warn(
            f"the interval is still wider than {precision:g} after {result.deals:,} deals; allow more deals",
            stacklevel=2,
        )
    return result


class _Tally:
    """Running figures. Without real matches, lone deals are strung together into matches.

    With them a sample holds many deals, so its share of the deals won needs no padding as a rate.
    """

    def __init__(self, rules: Rules, real_matches: bool) -> None:
        self.margin, self._points, self._wins = Mean(), Mean(), Mean()
        self._strung = None if real_matches else StrungMatches(rules)
        self._matches, self._players = self._strung.won if self._strung else Mean(), rules.players
        self._counts: Counter[str] = Counter()

    def add(self, outcomes: Outcomes) -> None:
        self.margin.add(outcomes.margins)
        self._points.add(outcomes.per_deal(outcomes.points))
        self._wins.add(outcomes.per_deal(outcomes.deals_won))
        if self._strung:
            self._strung.add(outcomes.scores)
        else:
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

    def decks_needed(self, precision: float) -> float:
        """How many in all, as far as can be told now."""
        decks = self.margin.count
        least = LEAST_DECKS
        if decks >= least and self._counts["telling"] < LEAST_TELLING_DECKS:
            least = min(2 * decks, DECKS_TO_FIND_THEM)
        excess = self.margin.ci95 / precision
        return max(least, decks if excess <= 1 else 1.02 * decks * excess * excess)

    def result(self) -> Evaluation:
        deals, matches = self._counts["deals"], self._matches
        return Evaluation(
            points=self._points.value,
            margin=self.margin.value,
            margin_ci95=self.margin.ci95,
            deals=deals,
            points_ci95=self._points.ci95,
            opponent_points=self._points.value + self.margin.value,
            deal_win_rate=self._wins.value,
            deal_win_rate_ci95=self._wins.rate_ci95 if self._strung else self._wins.ci95,
            match_win_rate=matches.value if matches.count else None,
            match_win_rate_ci95=matches.rate_ci95 if matches.count else None,
            matches=matches.count * self._players,
            decks=self._counts["decks"],
            turns=self._counts["turns"] / deals,
            knocks=self._counts["knocks"],
            right_knocks=self._counts["right_knocks"],
            deals_at_round_limit=self._counts["at_limit"],
            real_matches=self._strung is None,
        )
