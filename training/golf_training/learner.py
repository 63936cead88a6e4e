"""What the training loop needs of an algorithm."""

from collections.abc import Callable
from typing import Protocol

from torch import Tensor

from golf_training.networks import Network

Average = Callable[[Tensor], None]
"""Replaces a tensor, in place, by its mean over all workers."""


class Learner(Protocol):
    steps: int
    """The decisions that this worker has learned from."""

    @property
    def network(self) -> Network:
        """What a checkpoint's bot plays with."""

    def iterate(self, progress: float) -> dict[str, float]:
        """Plays and learns for a moment, and returns figures to log. `progress` runs from 0 to 1."""

    def state(self) -> dict[str, Tensor]:
        """Everything that `restore` needs to go on as if there had been no pause."""

    def restore(self, state: dict[str, Tensor]) -> None: ...
