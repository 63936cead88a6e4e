"""What every bot is."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Self

import numpy as np

from golf_env import GolfError, Rules
from golf_env.engine.features import Floats
from golf_env.engine.kernels import Ints
from golf_env.moves import move_names
from golf_env.tables import Decisions, Seed


class BotError(GolfError):
    """A bot that cannot be loaded, cannot play the rules, or failed to move."""


class Judgement(NamedTuple):
    """A bot's opinion of some decisions, a row for each."""

    probabilities: Floats
    """By action; zero for illegal ones."""
    margin: Floats | None
    """The margin that it expects from the deal, in points, if it has a view on that."""


class Bot(ABC):
    """Plays one set of rules at all their player counts, and keeps no memory between moves."""

    needs_views = False
    """Whether it reads `Decisions.view`, for which tables must record their moves."""

    def __init__(self, name: str, rules: Rules) -> None:
        self.name, self.rules = name, rules
        self.seed(None)

    @abstractmethod
    def choose(self, decisions: Decisions) -> Ints:
        """A legal action for each decision."""

    def judge(self, decisions: Decisions) -> Judgement:
        probabilities = np.zeros((len(decisions), len(move_names(self.rules.slots))), np.float32)
        probabilities[np.arange(len(decisions)), self.choose(decisions)] = 1
        return Judgement(probabilities, None)

    def seed(self, seed: Seed) -> None:
        """Restarts the bot's own random stream."""
        self._random = np.random.default_rng(seed)

    def close(self) -> None:  # noqa: B027 (most bots hold nothing)
        """Releases what the bot holds, such as a child process."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()
