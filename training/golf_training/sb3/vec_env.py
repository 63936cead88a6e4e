"""One seat of many tables as a Stable-Baselines3 `VecEnv`."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from golf_env import GolfError, RulesLike
from golf_env.arrays import Flags, Floats
from golf_env.envs.seat import SeatTables
from golf_env.observers import Observation
from golf_env.rendering import Camera


class GolfVecEnv(VecEnv):
    """Behaves as a `DummyVecEnv` of `golf_env.gym_env`s does, and takes that function's keywords."""

    def __init__(
        self,
        rules: RulesLike,
        num_envs: int,
        *,
        render_mode: str | None = None,
        render_view: int | str | None = None,
        **options: Any,
    ) -> None:
        self.solo = solo = SeatTables(rules, num_envs, record_moves=render_mode is not None, **options)
        self._camera = Camera(solo.rules, render_mode, render_view)
        self.rules, self.render_mode = solo.rules, render_mode
        super().__init__(num_envs, solo.observation_space, solo.action_space)

    def reset(self) -> Observation:
        solo = self.solo
        solo.seed(solo.rows, self._seeds)
        decks = {row: options["deck"] for row, options in enumerate(self._options) if "deck" in options}
        solo.start(np.delete(solo.rows, list(decks)))
        for row, deck in decks.items():
            solo.start(solo.rows[row : row + 1], deck)
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = solo.infos(solo.rows)
        return self._observe()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = self.solo.read_actions(actions)

    def step_wait(self) -> VecEnvStepReturn:
        solo = self.solo
        rewards, dones = solo.step(solo.rows, self._actions)
        infos, ended = solo.infos(solo.rows), solo.rows[dones]
        for info in infos:
            info["TimeLimit.truncated"] = False  # Every end is by the rules, so none is bootstrapped.
        for row, observation in zip(ended.tolist(), solo.observe_each(ended), strict=True):
            infos[row]["terminal_observation"] = observation
        solo.start(ended)
        for row, info in zip(ended.tolist(), solo.infos(ended), strict=True):
            self.reset_infos[row] = info
        return self._observe(), rewards.astype(np.float32), dones, infos

    def action_masks(self) -> Flags:
        return self.solo.action_masks()

    def state(self) -> Floats:
        """Each table with its secrets, from the learner's seat on."""
        return self.solo.states()

    def get_images(self) -> Sequence[Any]:
        return self.solo.render(self._camera)

    def close(self) -> None:
        self.solo.pool.close()

    def env_method(
        self, method_name: str, *_args: Any, indices: VecEnvIndices = None, **_kwargs: Any
    ) -> list[Any]:
        methods = {"action_masks": self.action_masks, "state": self.state, "render": self.get_images}
        if method_name not in methods:
            raise AttributeError(f"the tables have no method {method_name!r}, only {', '.join(methods)}")
        results: Any = methods[method_name]()
        return [results[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise GolfError(f"{attr_name}: the tables share their attributes, so set it for all of them")
        setattr(self, attr_name, value)

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _observe(self) -> Observation:
        if self.render_mode == "human":
            self.get_images()
        return self.solo.observe(self.solo.rows)
