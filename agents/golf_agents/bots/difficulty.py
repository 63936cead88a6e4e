"""A bot that plays as another does, except for its mistakes."""

from typing import NamedTuple

import numpy as np

from golf_agents.bot import Bot, Judgement
from golf_agents.bots.mistakes import make_mistakes
from golf_env import Rules
from golf_env.arrays import Ints
from golf_env.engine.spec import spec_of
from golf_env.tables import Decisions, Seed


class Level(NamedTuple):
    percent: int
    """The share of decisions at which the bot looks for a mistake to make."""
    size: float
    """The most that one may cost a turn ahead, in standard deviations of a card's value."""


LEVELS = {"easy": Level(percent=75, size=1.5), "medium": Level(percent=35, size=1.2)}
DIFFICULTIES = (*LEVELS, "hard")


class FallibleBot(Bot):
    def __init__(self, bot: Bot, level: Level) -> None:
        self.bot, self.level, seed = bot, level, bot.last_seed
        self.needs_views, self.history_length, self.samples = bot.needs_views, bot.history_length, bot.samples
        self.warnings = bot.warnings
        super().__init__(bot.name, bot.own_rules)
        self.seed(seed)

    def choose(self, decisions: Decisions) -> Ints:
        return self._lapse(decisions, self.bot.checked_choice(decisions))

    def judge(self, decisions: Decisions) -> Judgement:
        """The mistake and the best move swap probabilities. The margin is that of play without mistakes."""
        probabilities, margin = self.bot.judge(decisions)
        rows, best = np.arange(len(decisions)), probabilities.argmax(axis=1)
        played = self._lapse(decisions, best)
        probabilities[rows, played], probabilities[rows, best] = (
            probabilities[rows, best],
            probabilities[rows, played],
        )
        return Judgement(probabilities, margin)

    def seed(self, seed: Seed) -> None:
        super().seed(seed)
        self.bot.seed(seed)

    def close(self) -> None:
        super().close()
        self.bot.close()

    def _make_sibling(self, rules: Rules) -> Bot:
        return FallibleBot(self.bot.under(rules), self.level)

    def _lapse(self, decisions: Decisions, best: Ints) -> Ints:
        actions = best.astype(np.int64)
        make_mistakes(spec_of(self.rules), *self.level, decisions.sights, actions)
        return actions
