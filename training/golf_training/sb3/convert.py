"""From a user's own MaskablePPO model to a bot."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import CombinedExtractor, FlattenExtractor, MlpExtractor
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn

from golf_agents import Bot, BotError
from golf_agents.bots.trained import TrainedBot
from golf_env import Rules, RulesLike, load_rules
from golf_env.envs.spaces import action_space, observation_space
from golf_env.observers import observer_for
from golf_training.export.model import to_onnx
from golf_training.networks.flat import ACTIVATIONS, FlatNetwork

OUR_ORDER = ("observation", "action_mask")

Columns = dict[str, NDArray[np.int64]]
"""For each key of an observation that a policy reads, the positions of its numbers in the policy's input."""


def to_bot(
    model: MaskablePPO,
    rules: RulesLike,
    out: str | os.PathLike[str] | None = None,
    *,
    normalize: VecNormalize | None = None,
) -> Bot:
    """A bot that plays the model's likeliest move. With `out`, it is also written there as an exported file.

    `normalize` is the `VecNormalize` that the model was trained in, if the model no longer holds it.
    """
    if not isinstance(model, MaskablePPO):
        raise BotError(f"give a MaskablePPO, not {type(model).__name__}; MaskablePPO.load(path) reads one")
    network = _network_of(model.policy, load_rules(rules), normalize or model.get_vec_normalize_env())
    content = to_onnx(network)
    if out is not None:
        Path(out).write_bytes(content)
    return TrainedBot("sb3" if out is None else str(out), content)


def _network_of(
    policy: MaskableActorCriticPolicy, rules: Rules, normalize: VecNormalize | None
) -> FlatNetwork:
    activations = {kind: name for name, kind in ACTIVATIONS.items()}
    if (
        type(policy.features_extractor) not in (FlattenExtractor, CombinedExtractor)
        or type(policy.mlp_extractor) is not MlpExtractor
        or policy.activation_fn not in activations
    ):
        raise BotError(
            "only MlpPolicy and MultiInputPolicy with SB3's own features extractor can be converted,"
            f" with an activation_fn of {', '.join(kind.__name__ for kind in activations)}"
        )
    columns = _columns(policy, rules)
    order = np.concatenate([columns[key] for key in OUR_ORDER if key in columns])
    hidden = policy.mlp_extractor
    stacks = {
        stack: [layer for layer in layers if isinstance(layer, nn.Linear)]
        for stack, layers in {
            "actor": [*hidden.policy_net, policy.action_net],
            "critic": [*hidden.value_net, policy.value_net],
        }.items()
    }
    weights: dict[str, Any] = {}
    for stack, layers in stacks.items():
        weights |= nn.ModuleList(layers).state_dict(prefix=f"{stack}.")
        weights[f"{stack}.0.weight"] = weights[f"{stack}.0.weight"][:, order]
    if normalize and normalize.norm_obs:
        weights |= {name: torch.tensor(row[order]) for name, row in _scaling(normalize, columns).items()}
    scales_rewards = normalize and normalize.norm_reward
    network = FlatNetwork(
        rules,
        actor=[layer.out_features for layer in stacks["actor"][:-1]],
        critic=[layer.out_features for layer in stacks["critic"][:-1]],
        activation=activations[policy.activation_fn],
        points=float(np.sqrt(normalize.ret_rms.var)) if normalize and scales_rewards else 1.0,
        reads_mask="action_mask" in columns,
        normalizes="shift" in weights,
    )
    network.load_state_dict(weights)
    return network


def _columns(policy: MaskableActorCriticPolicy, rules: Rules) -> Columns:
    """A policy reads the whole dict, the same flattened, or the observation alone."""
    ours, theirs = observation_space(observer_for(rules)), policy.observation_space
    if isinstance(theirs, spaces.Dict):
        keys = list(theirs.keys())
    else:
        keys = ["observation"] if theirs.shape == ours["observation"].shape else list(ours.keys())
    sizes = [spaces.flatdim(ours[key]) if key in OUR_ORDER else 0 for key in keys]
    if (
        "observation" not in keys
        or sum(sizes) != policy.features_dim
        or policy.action_space != action_space(rules)
    ):
        raise BotError(
            f"the model's {policy.features_dim} inputs and actions {policy.action_space} do not fit these"
            f" rules ({rules.base}); give those that it was trained on, and train on unchanged observations"
        )
    return dict(zip(keys, np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1]), strict=True))


def _scaling(normalize: VecNormalize, columns: Columns) -> dict[str, NDArray[np.float64]]:
    """What `VecNormalize` does to each of the policy's inputs."""
    size, seen = sum(map(len, columns.values())), normalize.obs_rms
    shift, scale, limit = np.zeros(size), np.ones(size), np.full(size, np.inf)
    parts = (
        [(columns[key], seen[key]) for key in seen] if isinstance(seen, dict) else [(np.arange(size), seen)]
    )
    for part, moments in parts:
        shift[part], scale[part] = moments.mean, (moments.var + normalize.epsilon) ** -0.5
        limit[part] = normalize.clip_obs
    return {"shift": shift, "scale": scale, "limit": limit}
