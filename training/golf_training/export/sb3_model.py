"""A user's own Stable-Baselines3 model as a bot file."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from sb3_contrib.common.recurrent.policies import RecurrentActorCriticPolicy
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import ActorCriticPolicy, BaseModel
from stable_baselines3.common.torch_layers import CombinedExtractor, FlattenExtractor, MlpExtractor
from stable_baselines3.dqn.policies import DQNPolicy
from torch import Tensor, nn

from golf_agents import BotError
from golf_training.export.model import to_onnx
from golf_training.export.module import check_export
from golf_training.export.sb3_inputs import Inputs
from golf_training.networks.base import Seen
from golf_training.networks.flat import ACTIVATIONS, FlatNetwork
from golf_training.networks.own import OwnNetwork

FLAT_ORDER = ("observation", "action_mask")
ACTIVATION_NAMES = {kind: name for name, kind in ACTIVATIONS.items()}


def model_to_onnx(model: BaseAlgorithm, inputs: Inputs, reads_match: bool | None) -> bytes:
    """A plain policy becomes a `FlatNetwork`, from which a run can start. Any other is traced."""
    policy = getattr(model.policy, "_orig_mod", model.policy)  # Under torch.compile.
    if isinstance(policy, RecurrentActorCriticPolicy):
        raise BotError("a bot keeps no memory between moves; give the policy the raw history")
    if not isinstance(policy, MaskableActorCriticPolicy | ActorCriticPolicy | DQNPolicy):
        raise BotError(f"give a MaskablePPO, PPO, A2C or DQN, not {type(model).__name__}")
    original = _PolicyNetwork(policy, inputs)
    exported = _as_flat(policy, inputs) if _is_plain(policy, inputs) else original
    if inputs.showed_matches(model) if reads_match is None else reads_match:
        original.heed_match()
        exported.heed_match()
    content = to_onnx(exported)
    if exported is not original:
        check_export(original, content)
    return content


def _is_plain(policy: Any, inputs: Inputs) -> bool:
    return (
        not isinstance(policy, DQNPolicy)
        and type(policy.features_extractor) in (FlattenExtractor, CombinedExtractor)
        and type(policy.mlp_extractor) is MlpExtractor
        and type(policy.action_net) is type(policy.value_net) is nn.Linear
        and policy.activation_fn in ACTIVATION_NAMES
        and set(inputs.columns) - {"action_mask"} == {"observation"}
    )


def _as_flat(policy: Any, inputs: Inputs) -> FlatNetwork:
    order = np.concatenate([inputs.columns[key] for key in FLAT_ORDER if key in inputs.columns])
    hidden = policy.mlp_extractor
    stacks = {
        stack: [layer for layer in layers if isinstance(layer, nn.Linear)]
        for stack, layers in {
            "actor": [*hidden.policy_net, policy.action_net],
            "critic": [*hidden.value_net, policy.value_net],
        }.items()
    }
    weights = {name: torch.tensor(row[order]) for name, row in inputs.scaling().items()}
    for stack, layers in stacks.items():
        weights |= nn.ModuleList(layers).state_dict(prefix=f"{stack}.")
        weights[f"{stack}.0.weight"] = weights[f"{stack}.0.weight"][:, order]
    network = FlatNetwork(
        inputs.observer.rules,
        inputs.observer,
        actor=[layer.out_features for layer in stacks["actor"][:-1]],
        critic=[layer.out_features for layer in stacks["critic"][:-1]],
        activation=ACTIVATION_NAMES[policy.activation_fn],
        points=inputs.points,
        reads_mask="action_mask" in inputs.columns,
        normalizes="shift" in weights,
    )
    network.load_state_dict(weights)
    return network


class _PolicyNetwork(OwnNetwork):
    """A policy as a user's module. A DQN's values are its logits."""

    def __init__(self, policy: BaseModel, inputs: Inputs) -> None:
        self._inputs = inputs
        self._scaling = [torch.tensor(row, device=policy.device) for row in inputs.scaling().values()]
        super().__init__(inputs.observer.rules, inputs.observer, policy, needs_value=False)

    def _call(self, seen: Seen) -> Any:
        policy: Any = self.module
        given = self._prepared(seen, policy.observation_space)
        if isinstance(policy, DQNPolicy):
            return policy.q_net(given)
        features = BaseModel.extract_features(policy, given, policy.pi_features_extractor)
        logits = policy.action_net(policy.mlp_extractor.forward_actor(features))
        return logits, policy.predict_values(given) * self._inputs.points

    def _prepared(self, seen: Seen, space: Any) -> Tensor | dict[str, Tensor]:
        """The observation as the policy got it in training."""
        columns = self._inputs.columns
        flat = torch.cat([seen[key].flatten(1).float() for key in columns], 1)
        if self._scaling:
            shift, scale, limit = self._scaling
            flat = ((flat - shift) * scale).clamp(-limit, limit)
        if not isinstance(space, spaces.Dict):
            return flat
        parts = torch.split(flat, [len(places) for places in columns.values()], 1)
        return {key: part.reshape(-1, *seen[key].shape[1:]) for key, part in zip(columns, parts, strict=True)}
