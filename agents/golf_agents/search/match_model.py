"""What a deal is worth in a match: the chance of winning that it adds."""

import numpy as np
from numpy.typing import NDArray

from golf_agents.bots.heuristic import HeuristicBot
from golf_env import Rules
from golf_env.arrays import Flags, Floats, Ints
from golf_env.limits import MAX_DEALS
from golf_env.match import Matches, Results

Numbers = NDArray[np.float64]

SAMPLE_DEALS = 512
LONGEST_MATCH = 24
"""In deals. Before its last so many, a match is as good as played for the margin."""
CARE_FOR_POINTS = 0.1
"""The weight of the margin, beside that of the chance in a level match. It keeps a lost match from idling."""


class MatchModel:
    """A rough model of a match under some rules, from what `heuristic` scores in a sample of deals."""

    def __init__(self, rules: Rules) -> None:
        scores = _sample_scores(rules)
        self._deals = min(rules.deals, LONGEST_MATCH) if rules.deals else MAX_DEALS
        self._limit = rules.points_limit or np.inf
        self._mean = float(scores.mean())
        self._spread = max(float(np.sqrt(scores.var(axis=1, ddof=1).mean())), 1.0)
        self._pace = max(self._mean, 0) + self._spread / 4
        """How far the highest total rises in a deal."""

    def draw(self, tables: Matches, rows: Ints, random: np.random.Generator) -> None:
        """Puts the fresh deals at those tables into matches: more often late, when the totals matter most."""
        length = min(self._deals, np.ceil(self._limit / self._pace), LONGEST_MATCH)
        played = length - np.floor((length + 1) ** random.random((len(rows), 1)))
        seated = _seated(tables, rows)
        totals = played * self._mean + np.sqrt(played) * self._spread * random.standard_normal(seated.shape)
        totals = np.minimum(totals.round(), self._limit - 1) * seated
        match = tables.match
        match["totals"][rows, : seated.shape[1]] = totals
        match["deal"][rows], match["deals"][rows] = played[:, 0], self._deals

    def rewards(self, tables: Matches, rows: Ints, results: Results) -> Floats:
        """By table and seat, the rise in the chance of winning.

        It is divided by what a point of margin was worth before the deal. That changes no best move, gives
        every deal the same weight, and keeps the network's value close to the expected margin.
        """
        seated, deals_left = _seated(tables, rows), tables.match["deals"][rows] - tables.match["deal"][rows]
        before = results.totals - results.scores - tables.state["reset_by"][rows, : seated.shape[1]]
        blur = self._blur(before, seated, deals_left + 1)
        chances = _chances(before, seated, blur)
        blur_after = np.where(results.over[:, None], 1e-3, self._blur(results.totals, seated, deals_left))
        rise = _chances(results.totals, seated, blur_after) - chances
        even = 1 / seated.sum(axis=1, keepdims=True)
        worth, care = chances * (1 - chances) / blur, CARE_FOR_POINTS * even * (1 - even) / blur
        return np.asarray((rise + care * results.rewards) / (worth + care), np.float32)

    def _blur(self, totals: Ints, seated: Flags, deals_left: Ints) -> Numbers:
        """The lead that multiplies a seat's odds of winning by e."""
        to_limit = (self._limit - totals.max(axis=1, where=seated, initial=0)) / self._pace + 0.5
        deals = np.maximum(np.minimum(deals_left, to_limit), 1)
        return np.asarray(0.8 * self._spread * np.sqrt(deals))[:, None]


def _chances(totals: Ints, seated: Flags, blur: Numbers) -> Numbers:
    strengths = np.where(seated, -totals / blur, -np.inf)
    odds = np.exp(strengths - strengths.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _seated(tables: Matches, rows: Ints) -> Flags:
    players = tables.public["players"]
    return np.asarray(np.arange(players.max()) < players[rows, None])


def _sample_scores(rules: Rules) -> Ints:
    tables, bot = Matches(rules, SAMPLE_DEALS, seed=0, episode="deal"), HeuristicBot(rules)
    bot.seed(0)
    tables.start(tables.rows)
    while len(rows := np.flatnonzero(~tables.public["over"])):
        tables.play(rows, bot.choose(tables.decisions(rows)))
    return tables.settle(tables.rows).scores
