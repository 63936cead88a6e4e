"""`random`: the weakest baseline."""

import numpy as np

from golf_agents.bot import Bot, Judgement
from golf_env import Rules
from golf_env.arrays import Ints
from golf_env.moves import legal_masks, random_actions
from golf_env.tables import Decisions


class RandomBot(Bot):
    """Picks any legal move with equal chance."""

    samples = True

    def __init__(self, rules: Rules) -> None:
        super().__init__("random", rules)

    def choose(self, decisions: Decisions) -> Ints:
        return random_actions(decisions.sights["legal"], self._random.integers(0, 2**64, 1, np.uint64))

    def judge(self, decisions: Decisions) -> Judgement:
        masks = legal_masks(self.rules, decisions.sights["legal"]).astype(np.float32)
        return Judgement(masks / masks.sum(axis=1, keepdims=True), None)
