"""One seat of many tables as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from golf_env.arrays import Flags, Floats, Ints
from golf_env.envs.seat import INFO, SeatTables
from golf_env.envs.spaces import state_space
from golf_env.errors import GolfError, suggestion
from golf_env.observers import Observation
from golf_env.rendering import RENDERING, Camera
from golf_env.rules import RulesLike
from golf_env.tables import checked_seed


class GolfVectorEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """Behaves as a `SyncVectorEnv` of `gym_env`s does. Make it with `golf_env.vector_env`."""

    def __init__(
        self,
        rules: RulesLike,
        num_envs: int,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        render_view: int | str | None = None,
        **options: Any,
    ) -> None:
        names = [mode.value for mode in AutoresetMode]
        if not isinstance(autoreset_mode, AutoresetMode) and autoreset_mode not in names:
            problem = f"autoreset_mode: {autoreset_mode!r} is unknown"
            raise GolfError(f"{problem}; {suggestion(autoreset_mode, names)}")
        self._solo = solo = SeatTables(rules, num_envs, record_moves=render_mode is not None, **options)
        self._camera = Camera(solo.rules, render_mode, render_view)
        self.rules, self.num_envs, self.render_mode = solo.rules, num_envs, render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**RENDERING, "autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = solo.observation_space, solo.action_space
        self.observation_space = batch_space(solo.observation_space, num_envs)
        self.action_space = batch_space(solo.action_space, num_envs)
        self.single_state_space = state_space(solo.observer)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Table i gets the seed `seed + i`. The options are `reset_mask` and `deck`."""
        solo, options = self._solo, options or {}
        chosen = np.asarray(options.get("reset_mask", np.ones(self.num_envs)), np.bool_)
        seeds: Sequence[int | None]
        if seed is None or isinstance(seed, Sequence):
            seeds = [None] * self.num_envs if seed is None else seed
        else:
            checked_seed(seed)
            super().reset(seed=int(seed))
            seeds = range(seed, seed + self.num_envs)
        if len(seeds) != self.num_envs or chosen.shape != (self.num_envs,):
            raise GolfError(f"a list of seeds or a reset_mask needs {self.num_envs} entries, one a table")
        if not chosen.all():
            solo.check_dealt()
        rows = solo.rows[chosen]
        solo.seed(rows, [seeds[row] for row in rows])
        solo.start(rows, options.get("deck"))
        return self._observe(), self._infos(chosen)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        solo = self._solo
        rewards, ended = np.zeros(self.num_envs), np.zeros(self.num_envs, np.bool_)
        waiting = solo.episodes["over"] & ~solo.episodes["live"]
        restart = waiting & (self.autoreset_mode == AutoresetMode.NEXT_STEP)
        rows = solo.rows[~restart]
        rewards[rows], ended[rows] = solo.step(rows, solo.read_actions(actions)[rows])
        final = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP and ended.any():
            restart = ended
            final = _masked(
                {"final_obs": self._final(solo.rows[ended]), "final_info": self._infos(ended)}, ended
            )
        solo.start(solo.rows[restart])
        infos = self._infos(np.ones_like(ended)) | final
        return self._observe(), rewards, ended, np.zeros_like(ended), infos

    def action_masks(self) -> Flags:
        return self._solo.action_masks()

    def state(self) -> Floats:
        """Each table with its secrets, from the learner's seat on."""
        return self._solo.states()

    def render(self) -> tuple[Any, ...]:
        return tuple(self._solo.render(self._camera))

    def close_extras(self, **kwargs: Any) -> None:
        self._solo.pool.close()

    def _observe(self) -> Observation:
        if self.render_mode == "human":
            self.render()
        return self._solo.observe(self._solo.rows)

    def _infos(self, chosen: Flags) -> dict[str, Any]:
        return _masked({key: self._solo.episodes[key] * chosen for key in INFO}, chosen)

    def _final(self, rows: Ints) -> NDArray[np.object_]:
        observations = np.full(self.num_envs, None, object)
        observations[rows] = self._solo.observe_each(rows)
        return observations


def _masked(infos: dict[str, Any], chosen: Flags) -> dict[str, Any]:
    """Gymnasium pairs each key with `_key`, which says for which tables it holds."""
    return infos | {f"_{key}": chosen.copy() for key in infos}
