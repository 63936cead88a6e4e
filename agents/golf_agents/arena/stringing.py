"""Strings single deals together into the rules' matches, so that match results cost no more play.

Every deck is played with the bot at each distance from the starter. So for a match with the bot in
any seat, and whoever starts its next deal, the next deck has a seating that fits.
"""

import numpy as np

from golf_agents.arena.intervals import Mean
from golf_agents.arena.outcomes import wins
from golf_env import Rules
from golf_env.arrays import Ints
from golf_env.match import Matches


class StrungMatches:
    """Runs one match for each seat of the bot, all on the same decks, and then the next such set."""

    def __init__(self, rules: Rules) -> None:
        self.won = Mean()
        """A sample for each finished set: the share of its matches that the bot won."""
        self._matches = Matches(rules, rules.players, 0)
        self._going = self._matches.rows

    def add(self, scores: Ints) -> None:
        """Takes points by deck, the bot's seat and seat, from lone deals."""
        matches, finished = self._matches, []
        if matches.rules.deals is None and matches.rules.points_limit is None:
            return  # Only a clock ends such a match.
        over, totals = matches.match["over"], matches.match["totals"][:, : len(matches.rows)]
        for deck in scores:
            matches.enter(self._going, deck)
            self._going = self._going[~over[self._going]]
            if not len(self._going):
                finished.append(totals.copy())
                self._going = matches.rows
        if finished:
            self.won.add(wins(np.stack(finished)).mean(axis=1))
