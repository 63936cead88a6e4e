"""What Gymnasium's and Stable-Baselines3's vector environments share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from golf_env.arrays import Flags, Floats, Ints
from golf_env.envs.gym import GolfGymEnv
from golf_env.envs.seat import SeatTables
from golf_env.observers import Observation
from golf_env.rules import Rules


class ManyTables:
    """For a subclass of a library's own looping class, which steps all its tables at once.

    Its `envs` are `gym_env`s that each look at one table of `solo`, so the library's code serves the rest.
    """

    solo: SeatTables
    envs: list[Any]
    render_mode: str | None

    @property
    def rules(self) -> Rules:
        return self.solo.rules

    @property
    def illegal_penalty(self) -> float:
        """What an illegal move costs at the first table. Setting it sets it for all."""
        return float(self.solo.referee.penalties[0])

    @illegal_penalty.setter
    def illegal_penalty(self, penalty: float) -> None:
        self.solo.referee.set_penalty(self.solo.rows, penalty)

    def action_masks(self) -> Flags:
        return self.solo.action_masks(self.solo.rows)

    def state(self) -> Floats:
        """Each table with its secrets, from the learner's seat on."""
        return self.solo.states(self.solo.rows)

    def _makers(self) -> list[Callable[[], Any]]:
        return [partial(GolfGymEnv.at, self.solo, row) for row in self.solo.rows.tolist()]

    def _seed(self, rows: Ints, seeds: Sequence[int | None]) -> None:
        self.solo.seed(rows, seeds)
        for row, seed in zip(rows.tolist(), seeds, strict=True):
            self.envs[row].seed_np_random(seed)

    def _observe(self) -> Observation:
        if self.render_mode == "human":
            for env in self.envs:
                env.render()
        return self.solo.observe(self.solo.rows)
