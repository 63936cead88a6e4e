"""The search bot: guesses the hidden cards many times, and plays the champion's best moves on every guess."""

from functools import cached_property

import numpy as np

from golf_agents.bot import Bot, BotError, Judgement
from golf_agents.search.belief import Belief, is_open
from golf_agents.search.guide import guide_for
from golf_agents.search.lookahead import HORIZON, likeliest, margins_ahead
from golf_agents.search.match_model import MatchModel
from golf_agents.search.race import race
from golf_env import Rules, state_from_view
from golf_env.arrays import Floats, Ints
from golf_env.moves import legal_masks
from golf_env.rules.scoring import points_per_unit
from golf_env.tables import Decisions, Seed

MIN_PLAYOUTS, MAX_PLAYOUTS = 100, 200_000
EFFORT = 8000
"""The usual playouts times the players."""
JUDGEMENTS = 5
"""Of past decisions, to weigh the guesses, for each playout."""
DAMPING = 0.004
"""What a move must gain for each factor of e by which the champion likes it less, in units of the rules."""


class SearchBot(Bot):
    """Improves on the champion's move with at most `playouts` imagined deals.

    The same view and seed give the same move. Without a seed it behaves as with seed 0.
    """

    def __init__(self, rules: Rules, playouts: int | None = None) -> None:
        if playouts is not None and not MIN_PLAYOUTS <= playouts <= MAX_PLAYOUTS:
            raise BotError(f"playouts: {playouts} is not from {MIN_PLAYOUTS} to {MAX_PLAYOUTS:,}")
        super().__init__("search", rules)
        self.playouts, self.guide, self.needs_views = playouts, guide_for(rules), not is_open(rules)

    def seed(self, seed: Seed) -> None:
        super().seed(seed or 0)
        self._key = int(self._random.integers(2**63))

    def choose(self, decisions: Decisions) -> Ints:
        return self.pick(self.judge(decisions).probabilities)

    def judge(self, decisions: Decisions) -> Judgement:
        probabilities, margins = self.guide.of_sights(decisions.sights)
        for row, chances in enumerate(probabilities):
            action, margins[row] = self._search(decisions, row, chances) or (chances.argmax(), margins[row])
            chances[:] = np.arange(len(chances)) == action
        return Judgement(probabilities, margins)

    def budget(self, players: int) -> int:
        """The most playouts for a move at a table of that many."""
        return self.playouts or EFFORT // players

    @cached_property
    def _match_model(self) -> MatchModel:
        return MatchModel(self.rules)

    def _search(self, decisions: Decisions, row: int, chances: Floats) -> tuple[int, float] | None:
        """None where it cannot improve on the champion: with no choice, or no history of the secrets."""
        sight = decisions.sights[row]
        candidates = likeliest(chances, legal_masks(self.rules, decisions.sights["legal"][[row]])[0] != 0)
        if len(candidates) == 1:
            return None
        random = np.random.default_rng([self._key, int(sight["legal"]), *sight["unseen"].tolist()])
        belief, budget = Belief(self.rules, sight, random), self.budget(int(sight["players"]))
        if belief.has_secrets:
            if not (state := state_from_view(decisions.view(row), 0, rules=self.rules)).is_whole:
                return None
            belief.weigh(state, self.guide, JUDGEMENTS * budget)
        match_model = self._match_model if sight["match"]["deals"] > 1 else None

        def trial(actions: Ints, count: int) -> Floats:
            return margins_ahead(
                belief.guesses(count, len(actions)), actions, self.guide, HORIZON, match_model
            )

        handicaps = -DAMPING * points_per_unit(self.rules) * np.log(chances[candidates] + 1e-12)
        return race(trial, candidates, handicaps, budget)
