"""The champion's network alone. With the engine's features it is several times as fast as its file."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from golf_agents.bot import Bot, Judgement
from golf_agents.bot_file.runtime import open_session
from golf_agents.bots.champion import champion_for
from golf_agents.bots.trained import ROWS_AT_ONCE
from golf_env import Rules
from golf_env.arrays import Floats, Ints, Records
from golf_env.tables import Decisions


@lru_cache(maxsize=8)
def guide_for(rules: Rules) -> "Guide":
    return Guide(rules)


class Guide(Bot):
    def __init__(self, rules: Rules) -> None:
        from golf_agents.bot_file.slot_network import network_alone  # It imports onnx; see `read_metadata`.

        super().__init__("champion", rules)
        champion = champion_for(rules)
        self._observer = champion.observer
        self._session = open_session(network_alone(champion.model, champion.observer))

    def __reduce__(self) -> tuple[Callable[[Rules], "Guide"], tuple[Rules]]:
        return guide_for, (self.rules,)

    def choose(self, decisions: Decisions) -> Ints:
        return self.pick(self.judge(decisions).probabilities)

    def judge(self, decisions: Decisions) -> Judgement:
        return Judgement(*self.of_sights(decisions.sights))

    def of_sights(self, sights: Records) -> tuple[Floats, Floats]:
        """The probabilities and the expected margins."""
        logits = np.empty((len(sights), self._observer.actions), np.float32)
        margins = np.empty(len(sights), np.float32)
        for start in range(0, len(sights), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            seen = self._observer.of_sights(sights[rows])
            found, margins[rows] = self._session.run(None, {"observation": seen["observation"]})
            logits[rows] = np.where(seen["action_mask"], found, -np.inf)
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return weights / weights.sum(axis=1, keepdims=True), margins
