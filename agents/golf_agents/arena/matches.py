"""Strings single deals together into the rules' matches, so that match results cost no more play.

Every deck is played with the bot at each distance from the starter. So for a match with the bot in
any seat, and whoever starts its next deal, the next deck has a seating that fits.
"""

import numpy as np

from golf_agents.arena.intervals import Mean
from golf_agents.arena.seatings import wins
from golf_env import Rules
from golf_env.arrays import Ints
from golf_env.limits import MAX_DEALS


class Matches:
    """Runs one match for each seat of the bot, all on the same decks, and then the next such set."""

    def __init__(self, rules: Rules) -> None:
        self.won = Mean()
        """A sample for each finished set: the share of its matches that the bot won."""
        self._rules, self._seats = rules, np.arange(rules.players)
        self._start_set()

    def add(self, scores: Ints) -> None:
        """Takes points by deck, the bot's seat and seat, from deals that seat 0 started."""
        rules, finished = self._rules, []
        if rules.deals is None and rules.points_limit is None:
            return  # Only a clock ends such a match.
        for deck in scores:
            from_starter = (self._seats - self._deals * (rules.starter == "rotate")) % rules.players
            self._totals += deck[from_starter[:, None], from_starter] * self._going[:, None]
            self._deals += 1
            if rules.points_limit is not None:
                self._going &= self._totals.max(axis=1) < rules.points_limit
            if self._deals == (rules.deals or MAX_DEALS) or not self._going.any():
                finished.append(self._totals)
                self._start_set()
        if finished:
            self.won.add(wins(np.stack(finished)).mean(axis=1))

    def _start_set(self) -> None:
        players = self._rules.players
        self._deals = 0
        self._totals = np.zeros((players, players), np.int64)
        self._going = np.ones(players, np.bool_)
