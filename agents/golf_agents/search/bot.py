"""The search bot: guesses the hidden cards many times, and plays each move out on every guess."""

from dataclasses import replace

import numpy as np

from golf_agents.bot import Bot, BotError, Judgement
from golf_agents.search.belief import guesses_at
from golf_agents.search.guides import guide_for
from golf_agents.search.race import race
from golf_env import Rules
from golf_env.arrays import Floats, Ints
from golf_env.engine.structs import Sight
from golf_env.moves import move_names
from golf_env.tables import Decisions, Seed

MIN_PLAYOUTS, MAX_PLAYOUTS = 100, 200_000


class SearchBot(Bot):
    """Improves on the champion's move, or the heuristic's, with at most `playouts` imagined deals.

    The same view and seed give the same move. Without a seed it behaves as with seed 0.
    """

    def __init__(self, rules: Rules, playouts: int | None = None) -> None:
        if playouts is not None and not MIN_PLAYOUTS <= playouts <= MAX_PLAYOUTS:
            raise BotError(f"playouts: {playouts} is not from {MIN_PLAYOUTS} to {MAX_PLAYOUTS:,}")
        super().__init__("search", rules)
        self.playouts, self.guide = playouts, guide_for(rules)

    def seed(self, seed: Seed) -> None:
        super().seed(seed or 0)
        self._key = int(self._random.integers(2**63))

    def choose(self, decisions: Decisions) -> Ints:
        chosen = (
            self._search(sight, candidates)[0] if len(candidates) > 1 else candidates[0]
            for sight, candidates in self._choices(decisions)
        )
        return np.fromiter(chosen, np.int64)

    def judge(self, decisions: Decisions) -> Judgement:
        probabilities = np.zeros((len(decisions), len(move_names(self.rules))), np.float32)
        margins = np.empty(len(decisions), np.float32)
        for index, choice in enumerate(self._choices(decisions)):
            action, margins[index] = self._search(*choice)
            probabilities[index, action] = 1
        return Judgement(probabilities, margins)

    def budget(self, players: int) -> int:
        """The most playouts for a move at a table of that many."""
        return self.playouts or self.guide.usual_playouts(players)

    def _choices(self, decisions: Decisions) -> list[tuple[Sight, Ints]]:
        """Each sight as that of a lone deal, whose margin is what the playouts measure, and its moves."""
        sights = decisions.sights.copy()
        match = sights["match"]
        match["totals"], match["deal"], match["deals"] = 0, 0, 1
        return list(zip(sights, self.guide.candidates(replace(decisions, sights=sights)), strict=True))

    def _search(self, sight: Sight, candidates: Ints) -> tuple[int, float]:
        random = np.random.default_rng([self._key, int(sight["legal"]), *sight["unseen"].tolist()])

        def trial(actions: Ints, count: int) -> Floats:
            return self.guide.margins(guesses_at(self.rules, sight, count, random), actions)

        return race(trial, candidates, self.budget(int(sight["players"])), self.guide.terms)
