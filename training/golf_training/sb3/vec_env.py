"""One seat of many tables as a Stable-Baselines3 `VecEnv`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import DummyVecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from golf_env import GolfError, RulesLike
from golf_env.envs.many import ManyTables
from golf_env.envs.options import read_options
from golf_env.envs.seat import SeatTables, read_actions
from golf_env.observers import Observation


class GolfVecEnv(ManyTables, DummyVecEnv):
    """A `DummyVecEnv` of `golf_env.gym_env`s on the compiled engine. It takes that function's keywords."""

    def __init__(self, rules: RulesLike, num_envs: int, **options: Any) -> None:
        self.solo = SeatTables(rules, num_envs, **options)
        super().__init__(self._makers())

    def reset(self) -> Observation:
        solo = self.solo
        if len(self._options) != self.num_envs:
            raise GolfError(f"set_options: give one dict, or a list of {self.num_envs}, one a table")
        decks = [read_options(options).get("deck") for options in self._options]
        prepared = [row for row, deck in enumerate(decks) if deck is not None]
        self._seed(solo.rows, self._seeds)
        solo.start(np.delete(solo.rows, prepared))
        for row in prepared:
            solo.start(solo.rows[row : row + 1], decks[row])
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = solo.infos(solo.rows)
        return self._observe()

    def step_async(self, actions: NDArray[Any]) -> None:
        self.actions = read_actions(actions, self.solo.rows.shape)

    def step_wait(self) -> VecEnvStepReturn:
        solo = self.solo
        rewards, over, truncated = solo.step(solo.rows, self.actions)
        infos, ended = solo.infos(solo.rows), solo.rows[over | truncated]
        for info, cut_short in zip(infos, (truncated & ~over).tolist(), strict=True):
            info["TimeLimit.truncated"] = cut_short
        for row, observation in zip(ended.tolist(), solo.observe_each(ended), strict=True):
            infos[row]["terminal_observation"] = observation
        solo.start(ended)
        for row, info in zip(ended.tolist(), solo.infos(ended), strict=True):
            self.reset_infos[row] = info
        return self._observe(), rewards.astype(np.float32), over | truncated, infos

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        if method_name == "action_masks" and indices is None:  # MaskablePPO asks at every step.
            return list(self.action_masks())
        return super().env_method(method_name, *method_args, indices=indices, **method_kwargs)
