"""How both learners' learning rate and entropy bonus fall as `progress` runs from 0 to 1."""

from golf_training.ppo.settings import PpoSettings
from golf_training.sb3.settings import Sb3Settings

FINAL_LEARNING_RATE = 0.02
"""As a share of the first."""
IMITATION_END = 0.8
DISTILLING_WEIGHT = 20.0
"""A search's findings are far less noisy than PPO's advantages."""


def learning_rate_at(settings: PpoSettings | Sb3Settings, progress: float) -> float:
    return settings.learning_rate * (1 - progress * (1 - FINAL_LEARNING_RATE))


def entropy_at(settings: PpoSettings | Sb3Settings, progress: float) -> float:
    return settings.entropy + progress * (settings.final_entropy - settings.entropy)


def imitation_at(settings: PpoSettings, progress: float) -> float:
    """It is gone before the end, so that the student can outgrow its teacher, unless that searches."""
    if settings.distil:
        return DISTILLING_WEIGHT
    return settings.imitation * max(1 - progress / IMITATION_END, 0) ** 2
