"""One seat of one table as a Gymnasium environment."""

from typing import Any, Self

import gymnasium
import numpy as np

from golf_env import moves
from golf_env.arrays import Flags, Floats
from golf_env.envs.options import read_options
from golf_env.envs.seat import SeatTables, read_actions
from golf_env.observers import Observation
from golf_env.rendering import RENDERING, Camera, Frame
from golf_env.rules import Rules, RulesLike
from golf_env.state import State
from golf_env.views.writing import View


class GolfGymEnv(gymnasium.Env[Observation, Any]):
    """Make it with `golf_env.gym_env`, which explains the keywords."""

    metadata = RENDERING

    def __init__(self, rules: RulesLike, **options: Any) -> None:
        self._sit(SeatTables(rules, 1, **options), 0)

    @classmethod
    def at(cls, solo: SeatTables, row: int) -> Self:
        """One of the tables of a vector environment."""
        env = cls.__new__(cls)
        env._sit(solo, row)
        return env

    def _sit(self, solo: SeatTables, row: int) -> None:
        self._solo, self._row, self._rows = solo, row, solo.rows[row : row + 1]
        self.render_mode, self.metadata = solo.render_mode, dict(RENDERING)
        self.observation_space, self.action_space = solo.observation_space, solo.action_space
        self.state_space = solo.state_space

    @property
    def rules(self) -> Rules:
        return self._solo.rules

    @property
    def illegal_penalty(self) -> float:
        """What an illegal move costs."""
        return float(self._solo.referee.penalties[self._row])

    @illegal_penalty.setter
    def illegal_penalty(self, penalty: float) -> None:
        self._solo.referee.set_penalty(self._rows, penalty)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts an episode. `options={"deck": [ranks]}` prepares its first deal."""
        deck = read_options(options).get("deck")
        self._solo.seed(self._rows, [seed])
        self.seed_np_random(seed)
        self._solo.start(self._rows, deck)
        return self._show()

    def seed_np_random(self, seed: int | None) -> None:
        """Seeds Gymnasium's own generator, which wrappers may use. The cards do not."""
        super().reset(seed=None if seed is None else int(seed))

    def step(self, action: int | np.integer[Any]) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        rewards, over, truncated = self._solo.step(self._rows, read_actions(action, ()))
        observation, info = self._show()
        return observation, float(rewards[0]), bool(over[0]), bool(truncated[0]), info

    def action_masks(self) -> Flags:
        """Which actions are legal, as sb3-contrib asks for it."""
        return np.asarray(self._solo.action_masks(self._rows)[0])

    def state(self) -> Floats:
        """The whole table with its secrets, from the learner's seat on."""
        return np.asarray(self._solo.states(self._rows)[0])

    def view(self) -> View:
        """All that the learner's seat knows, as bots and frontends exchange it."""
        return self._solo.tables.view(self._row, self._seat())

    def snapshot(self) -> State:
        """The deal under way, as a state of its own."""
        self._solo.check_dealt(self._rows)
        return State(self._solo.tables, self._row)

    def action_of(self, move: str) -> int:
        return moves.action_of(self.rules, move)

    def move_of(self, action: int) -> str:
        return moves.move_of(self.rules, action)

    def render(self) -> Frame:
        camera = Camera(self.rules, self.render_mode, self._solo.render_view)
        return camera.render(self._solo.tables, self._row, self._seat())

    def close(self) -> None:
        self._solo.pool.close()

    def _seat(self) -> int:
        self._solo.check_dealt(self._rows)
        return int(self._solo.episodes["seat"][self._row])

    def _show(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        return self._solo.observe_each(self._rows)[0], self._solo.infos(self._rows)[0]
