"""Finds matches to a points limit that will not end, because the totals fall or stand still."""

import numpy as np

from golf_agents.arena.outcomes import Outcomes
from golf_env import GolfError
from golf_env.limits import MAX_DEALS
from golf_env.tables import Tables

LEAST_DEALS, LEAST_SAMPLES = 20, 200
"""Of a match, and of all the matches of one seating, before their trend is judged."""
DOUBT = 4
"""Standard errors. A total is taken to rise at its mean rate plus these."""


class Trend:
    """The points a deal in the matches at some tables, by the bot's seat and by seat."""

    def __init__(self, tables: Tables) -> None:
        self._tables, players = tables, tables.rules.players
        self._deals, self._sums, self._squares = np.zeros((3, players, players))

    def add(self, deal: Outcomes) -> None:
        """Refuses to go on once a match is out of reach of its limit, since it can have no winner."""
        rules, match = self._tables.rules, self._tables.match
        if rules.deals is not None or rules.points_limit is None:
            return
        self._deals += deal.deals.sum(axis=0)[:, None]
        self._sums += deal.scores.sum(axis=0)
        self._squares += np.square(deal.scores, dtype=np.float64).sum(axis=0)
        if (played := int(match["deal"].max())) < LEAST_DEALS:
            return
        means = self._sums / self._deals
        errors = np.sqrt(np.maximum(self._squares / self._deals - means**2, 0) / self._deals)
        totals = match["totals"][:, : rules.players].reshape(deal.scores.shape)
        reach = totals + np.maximum(means + DOUBT * errors, 0) * (MAX_DEALS - played)
        is_clear = (self._deals[:, 0] >= LEAST_SAMPLES) | (played == MAX_DEALS)
        hopeless = (reach.max(axis=2) < rules.points_limit) & is_clear
        if hopeless.any():
            raise GolfError(
                f"points_limit: these matches do not end. After {played:,} deals the highest total of one is"
                f" {totals[hopeless].max(axis=1).min():,}, and it will not reach {rules.points_limit:,}"
                f" within {MAX_DEALS:,} deals; give the rules a number of deals, such as `deals: 9`"
            )
