"""What a user's SB3 policy reads: which observation, which parts of it, and how they were scaled."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.vec_env import VecNormalize

from golf_agents import BotError
from golf_agents.bot_file.learned import of_the_table_size
from golf_env import Rules
from golf_env.envs.spaces import BOUNDS, action_space, observation_space
from golf_env.observers import Observer, observer_for
from golf_env.observers.raw import HISTORY_COLUMNS

_ADVICE = "pass normalize=VecNormalize.load(path, env), with the statistics that the wrapper's save() wrote"


@dataclass(frozen=True)
class Inputs:
    observer: Observer
    columns: dict[str, NDArray[np.int64]]
    """For each key that the policy reads, the positions of its numbers in the policy's flattened input."""
    normalize: VecNormalize | None

    @property
    def points(self) -> float:
        """The points in one unit of the policy's value."""
        normalize = self.normalize
        return float(np.sqrt(normalize.ret_rms.var)) if normalize and normalize.norm_reward else 1.0

    def last_seen(self, model: BaseAlgorithm) -> NDArray[Any]:
        """The model's last observations, which a saved one keeps. No rows if it has none."""
        last = model._last_original_obs if self.normalize else model._last_obs
        if last is None or "observation" not in self.columns:
            return np.zeros((0, self.observer.size))
        return last["observation"] if isinstance(last, dict) else last[:, self.columns["observation"]]

    def showed_matches(self, model: BaseAlgorithm) -> bool:
        names, vectors = self.observer.names, self.last_seen(model)
        to_come = vectors[:, [name.endswith(".deals_left") for name in names]]
        totals = vectors[:, [name.endswith(("match.lead", ".total")) for name in names]]
        is_closed = vectors[:, [name == "deal.closer" for name in names]].any(axis=1)
        return bool(to_come.any() or totals[~is_closed].any())  # A lone deal has totals once it is over.

    def scaling(self) -> dict[str, NDArray[np.float32]]:
        """The `shift`, `scale` and `limit` that `VecNormalize` applies to each number, if it does."""
        if not (self.normalize and self.normalize.norm_obs):
            return {}
        size, seen = sum(map(len, self.columns.values())), self.normalize.obs_rms
        shift, scale, limit = (np.full(size, start, np.float32) for start in (0, 1, np.inf))
        parts: Any = (
            [(self.columns[key], seen[key]) for key in seen] if isinstance(seen, dict) else [(..., seen)]
        )
        for part, moments in parts:
            shift[part], limit[part] = moments.mean.ravel(), self.normalize.clip_obs
            scale[part] = (moments.var.ravel() + self.normalize.epsilon) ** -0.5
        if "observation" in self.columns:  # What never varied must not be magnified at another table.
            size_of_table = self.columns["observation"][of_the_table_size(self.observer, 2)]
            scale[size_of_table[scale[size_of_table] > 100]] = 0
        return {"shift": shift, "scale": scale, "limit": limit}


def inputs_of(
    model: BaseAlgorithm,
    rules: Rules,
    observation: str | None,
    history_length: int | None,
    normalize: VecNormalize | None,
) -> Inputs:
    """A policy reads the dict or some of its keys, the whole dict flattened, or `observation` alone."""
    theirs = model.observation_space
    if history_length is None and isinstance(theirs, spaces.Dict) and "history" in theirs.spaces:
        history_length = spaces.flatdim(theirs["history"]) // len(HISTORY_COLUMNS)
    raw = "table" if _highs(theirs).max() == BOUNDS["table-1"] else "raw"
    names = [observation] if observation else [raw] if history_length else ["features", "features-2", raw]
    for name in names if model.action_space == action_space(rules) else ():
        observer = observer_for(rules, name, history_length)
        if parts := _parts_read(theirs, observation_space(observer)):
            sizes = [spaces.flatdim(part) for part in parts.values()]
            columns = dict(zip(parts, np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1]), strict=True))
            return _unchanged(model, Inputs(observer, columns, _normalizer(model, normalize)), parts)
    raise BotError(
        f"the model's {spaces.flatdim(theirs)} inputs and actions {model.action_space} do not fit these rules"
        f" ({rules.base}); give the rules, observation and history_length that it was trained on, and train"
        " on unchanged observations"
    )


def _parts_read(theirs: spaces.Space[Any], ours: spaces.Dict) -> dict[str, spaces.Space[Any]]:
    """Those of our spaces that make up theirs, in its order. Empty if they do not."""
    if isinstance(theirs, spaces.Dict):
        fits = all(key in ours.spaces and ours[key].shape == part.shape for key, part in theirs.items())
        return {key: ours[key] for key in theirs} if fits else {}
    if theirs.shape == ours["observation"].shape:
        return {"observation": ours["observation"]}
    return dict(ours) if theirs.shape == (spaces.flatdim(ours),) else {}


def _unchanged(model: BaseAlgorithm, inputs: Inputs, parts: dict[str, spaces.Space[Any]]) -> Inputs:
    """Other rules and rescaling wrappers leave other bounds, or another number where ours is fixed."""
    theirs, ours = _highs(model.observation_space), _highs(spaces.Tuple(parts.values()))
    last, observer = inputs.last_seen(model), inputs.observer
    name, usual = (
        ("deal.players", observer.rules.player_counts) if observer.is_raw else ("deal.round_known", [1])
    )
    fits = (len(last) and np.isinf(theirs).all()) or np.allclose(theirs, ours)
    if not (fits and np.isin(last[:, observer.names.index(name)], usual).all()):
        raise BotError(
            "the model was trained on other rules, or in a wrapper that rescales observations; give the rules"
            " and keep the observation space that it was trained on, and rescale only with VecNormalize"
        )
    return inputs


def _highs(space: spaces.Space[Any]) -> Any:
    return spaces.flatten_space(space).high  # type: ignore[union-attr]


def _normalizer(model: BaseAlgorithm, given: VecNormalize | None) -> VecNormalize | None:
    normalize = model.get_vec_normalize_env() if given is None else given
    if normalize is None:
        if model._last_original_obs is not None:  # A saved model keeps only this trace of the wrapper.
            raise BotError(f"the model was trained in VecNormalize, and plays badly without it; {_ADVICE}")
    elif not isinstance(normalize, VecNormalize):
        raise BotError(f"normalize: {normalize!r:.80} is no VecNormalize; {_ADVICE}")
    elif normalize.norm_obs:
        seen = normalize.obs_rms
        counts = [part.count for part in seen.values()] if isinstance(seen, dict) else [seen.count]
        if model.num_timesteps and min(counts) < 1:
            raise BotError(f"this VecNormalize is new, so the model was not trained in it; {_ADVICE}")
        if normalize.observation_space != model.observation_space:
            raise BotError("this VecNormalize has other observations than the model; wrap it around the rest")
    return normalize
