"""`ppo.distil`: searches some of the learner's decisions as `search` does, with the network as the guide."""

import numpy as np

from golf_agents.search.belief import guesses_at
from golf_agents.search.lookahead import HORIZON, ImaginedTables, likeliest, margins_ahead
from golf_env.arrays import Floats, Ints, Masks, Records
from golf_env.rules.scoring import unit_of
from golf_training.networks import Network
from golf_training.networks.bot import NetworkBot
from golf_training.recipes.match_objective import MatchModel
from golf_training.torch_settings import drawn_seed

DISTILLING_WEIGHT = 20.0
"""A search's findings are far less noisy than PPO's advantages."""
LATE = 2
"""A decision is searched once the mover has no more cards face down. Earlier ones cost more and gain less."""
LOGITS_A_UNIT = 20
"""What a move's logit gains for a lead of one standard deviation of a card's value."""


class Searcher:
    """With `match_model`, a deal that belongs to a match is judged by what it does for the match."""

    def __init__(self, network: Network, guesses: int, match_model: MatchModel | None) -> None:
        self._bot, self._guesses, self._match_model = NetworkBot(network), guesses, match_model

    def leads(self, sights: Records, logits: Floats, legal: Masks) -> Floats:
        """By decision and action, what to add to its logit for its lead over the likeliest move."""
        rules, leads, random = self._bot.rules, np.zeros_like(logits), np.random.default_rng(drawn_seed())
        hands = sights["hands"][np.arange(len(sights)), sights["seat"]]
        is_late = np.bitwise_count(hands["present"] & ~hands["public"]) <= LATE
        if len(rows := np.flatnonzero(is_late & (legal.sum(1) > 1))):
            candidates = likeliest(logits[rows], legal[rows])
            counts, tried = np.array([*map(len, candidates)]), np.concatenate(candidates)
            guesses = [guesses_at(rules, sight, self._guesses, random) for sight in sights[rows]]
            margins = self._margins(np.array(guesses, guesses[0].dtype).repeat(counts, axis=0), tried)
            of_likeliest = margins[counts.cumsum() - counts].repeat(counts)
            leads[rows.repeat(counts), tried] = (margins - of_likeliest) * LOGITS_A_UNIT * unit_of(rules)
        return leads

    def _margins(self, guesses: Records, actions: Ints) -> Floats:
        """The mean for each action over its row of guesses."""
        tables = ImaginedTables(self._bot.rules, guesses.ravel())
        seats, in_match = tables.movers(tables.rows), tables.match["deals"] > 1
        margins = margins_ahead(tables, actions.repeat(self._guesses), self._bot, HORIZON)
        if self._match_model and len(rows := np.flatnonzero(tables.public["over"] & in_match)):
            rewards = self._match_model.rewards(tables, rows, tables.settle(rows))
            margins[rows] = rewards[np.arange(len(rows)), seats[rows]]
        return np.asarray(margins.reshape(guesses.shape).mean(1), np.float32)
