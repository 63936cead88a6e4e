"""One seat of one table as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from golf_env import moves
from golf_env.arrays import Flags, Floats
from golf_env.envs.seat import SeatTables
from golf_env.envs.spaces import state_space
from golf_env.observers import Observation
from golf_env.rendering import RENDERING, Camera, Frame
from golf_env.rules import RulesLike
from golf_env.state import State
from golf_env.views.writing import View


class GolfGymEnv(gymnasium.Env[Observation, Any]):
    """Make it with `golf_env.gym_env`, which explains the keywords."""

    metadata = RENDERING

    def __init__(
        self,
        rules: RulesLike,
        *,
        render_mode: str | None = None,
        render_view: int | str | None = None,
        **options: Any,
    ) -> None:
        self._solo = solo = SeatTables(rules, 1, record_moves=True, **options)
        self._camera = Camera(solo.rules, render_mode, render_view)
        self.rules, self.render_mode, self.metadata = solo.rules, render_mode, dict(RENDERING)
        self.observation_space, self.action_space = solo.observation_space, solo.action_space
        self.state_space = state_space(solo.observer)
        self.illegal_penalty = solo.referee.penalty

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts an episode. `options={"deck": [ranks]}` prepares its first deal."""
        solo = self._solo
        solo.seed(solo.rows, [seed])
        super().reset(seed=None if seed is None else int(seed))
        solo.start(solo.rows, (options or {}).get("deck"))
        return self._show()

    def step(self, action: int | np.integer[Any]) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        solo = self._solo
        rewards, over = solo.step(solo.rows, solo.read_actions(action))
        observation, info = self._show()
        return observation, float(rewards[0]), bool(over[0]), False, info

    def action_masks(self) -> Flags:
        """Which actions are legal, as sb3-contrib asks for it."""
        return np.asarray(self._solo.action_masks()[0])

    def state(self) -> Floats:
        """The whole table with its secrets, from the learner's seat on."""
        return np.asarray(self._solo.states()[0])

    def view(self) -> View:
        """All that the learner's seat knows, as bots and frontends exchange it."""
        self._solo.check_dealt()
        return self._solo.tables.view(0, int(self._solo.episodes["seat"][0]))

    def snapshot(self) -> State:
        """The deal under way, as a state of its own."""
        self._solo.check_dealt()
        return State(self._solo.tables)

    def action_of(self, move: str) -> int:
        return moves.action_of(self.rules, move)

    def move_of(self, action: int) -> str:
        return moves.move_of(self.rules, action)

    def render(self) -> Frame:
        return self._solo.render(self._camera)[0]

    def close(self) -> None:
        self._solo.pool.close()

    def _show(self) -> tuple[Observation, dict[str, Any]]:
        solo = self._solo
        if self.render_mode == "human":
            self.render()
        return solo.observe_each(solo.rows)[0], solo.infos(solo.rows)[0]
