"""One seat of many tables as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from numpy.typing import ArrayLike, NDArray

from golf_env.arrays import Flags, Ints
from golf_env.envs.many import ManyTables
from golf_env.envs.options import read_options
from golf_env.envs.seat import INFO, SeatTables, read_actions
from golf_env.errors import GolfError, suggestion
from golf_env.observers import Observation
from golf_env.rules import RulesLike
from golf_env.tables import checked_seed


class GolfVectorEnv(ManyTables, SyncVectorEnv):
    """A `SyncVectorEnv` of `gym_env`s on the compiled engine. Make it with `golf_env.vector_env`.

    `disable_env_checker` is taken only because `gymnasium.make_vec` passes it on.
    """

    def __init__(
        self,
        rules: RulesLike,
        num_envs: int,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        disable_env_checker: bool | None = None,
        **options: Any,
    ) -> None:
        names = [mode.value for mode in AutoresetMode]
        if not isinstance(autoreset_mode, AutoresetMode) and autoreset_mode not in names:
            problem = f"autoreset_mode: {autoreset_mode!r} is unknown"
            raise GolfError(f"{problem}; {suggestion(autoreset_mode, names)}")
        self.solo = SeatTables(rules, num_envs, **options)
        super().__init__(self._makers(), autoreset_mode=autoreset_mode)
        self.single_state_space = self.solo.state_space

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Table i gets the seed `seed + i`. The options are `reset_mask` and `deck`."""
        solo, given = self.solo, read_options(options, ("deck", "reset_mask"))
        chosen, seeds = np.asarray(given.get("reset_mask", np.ones(self.num_envs))), self._seeds(seed)
        if len(seeds) != self.num_envs or chosen.shape != (self.num_envs,):
            raise GolfError(f"a list of seeds or a reset_mask needs {self.num_envs} entries, one a table")
        if not np.isin(chosen, (False, True)).all():
            raise GolfError("reset_mask: give True or False for each table, not the tables' numbers")
        chosen = chosen.astype(np.bool_)
        solo.check_dealt(solo.rows[~chosen])
        rows = solo.rows[chosen]
        self._seed(rows, [seeds[row] for row in rows])
        solo.start(rows, given.get("deck"))
        return self._observe(), self._infos(chosen)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        solo, rewards = self.solo, np.zeros(self.num_envs)
        over, truncated = np.zeros(self.num_envs, np.bool_), np.zeros(self.num_envs, np.bool_)
        restart = solo.episodes["ended"] & (self.autoreset_mode == AutoresetMode.NEXT_STEP)
        rows, final = solo.rows[~restart], {}
        moves = read_actions(actions, solo.rows.shape)[rows]
        rewards[rows], over[rows], truncated[rows] = solo.step(rows, moves)
        if self.autoreset_mode == AutoresetMode.SAME_STEP and (restart := over | truncated).any():
            last = {"final_obs": self._final(solo.rows[restart]), "final_info": self._infos(restart)}
            final = _masked(last, restart)
        solo.start(solo.rows[restart])
        return self._observe(), rewards, over, truncated, self._infos(np.ones_like(over)) | final

    def _seeds(self, seed: Any) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if isinstance(seed, Sequence | np.ndarray):
            return list(seed)
        checked_seed(seed)
        return range(seed, seed + self.num_envs)

    def _infos(self, chosen: Flags) -> dict[str, Any]:
        return _masked({key: self.solo.episodes[key] * chosen for key in INFO}, chosen)

    def _final(self, rows: Ints) -> NDArray[np.object_]:
        observations = np.full(self.num_envs, None, object)
        observations[rows] = self.solo.observe_each(rows)
        return observations


def _masked(infos: dict[str, Any], chosen: Flags) -> dict[str, Any]:
    """Gymnasium pairs each key with `_key`, which says for which tables it holds."""
    return infos | {f"_{key}": chosen.copy() for key in infos}
