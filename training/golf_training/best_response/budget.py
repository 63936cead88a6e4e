"""How long a best response may train, and PPO's settings for that length."""

from dataclasses import dataclass

from golf_agents import Bot
from golf_agents.search import SearchBot
from golf_env import GolfError
from golf_training.ppo.settings import PpoSettings

SECONDS = 120
"""The budget where none is given."""
MAX_SECONDS, MAX_STEPS = 30 * 86_400, 10**12
UPDATES = 150
"""Short budgets get smaller batches, so that they still have about this many updates."""
MINIBATCH = 2048

BOLD = {"entropy": 0.15, "learning_rate": 0.006}
"""A bot's weak spots lie off the usual paths, and with less exploration PPO settles before it finds them."""
CAREFUL = {"entropy": 0.04, "learning_rate": 0.003}
"""For a start that already plays as well as the bot, and should not forget how."""


@dataclass(frozen=True)
class Budget:
    """In seconds of training, or else in the learner's decisions, with which a result repeats."""

    seconds: float | None = None
    steps: int | None = None

    def __post_init__(self) -> None:
        if (self.seconds is None) == (self.steps is None):
            raise GolfError("give a budget in either seconds or steps, and not both")
        for name, size, most in (("seconds", self.seconds, MAX_SECONDS), ("steps", self.steps, MAX_STEPS)):
            if size is not None and not 0 < size <= most:
                raise GolfError(f"{name}: {size} is not a number above 0 and up to {most:,}")

    def spent(self, seconds: float, steps: int) -> float:
        """The share of the budget that this much training takes."""
        return steps / self.steps if self.steps else seconds / (self.seconds or 1)


def pace(opponent: Bot | None) -> int:
    """Roughly the steps a second that can be learned against a bot. It only sizes batches and samples."""
    if isinstance(opponent, SearchBot):
        return 30
    return 2000 if opponent is not None and opponent.needs_views else 50_000


def settings_for(budget: Budget, share: float, opponent: Bot | None) -> dict[str, float]:
    """Settings that spend that share of the budget on one number of players, with whole views."""
    usual = PpoSettings()
    steps = share * (budget.steps or (budget.seconds or 0) * pace(opponent))
    batch = int(min(max(steps / UPDATES, min(2 * MINIBATCH, pace(opponent)), 64), usual.batch))
    tables = min(max(batch // 8, 8), usual.tables)
    return {"batch": batch, "tables": tables, "minibatches": max(batch // MINIBATCH, 4)}
