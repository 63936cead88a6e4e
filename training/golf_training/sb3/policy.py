"""Any `Network` as a MaskablePPO policy, so that SB3 trains the very weights that checkpoints save."""

from typing import Any

from gymnasium import Space
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import Tensor, nn

from golf_training.networks import Network
from golf_training.networks.base import Seen


class NetworkPolicy(MaskableActorCriticPolicy):
    """Pass the network as `policy_kwargs={"network": network}`."""

    def __init__(self, *arguments: Any, network: Network, **options: Any) -> None:
        super().__init__(*arguments, **{**options, "net_arch": [], "features_extractor_class": _Unchanged})
        self.mlp_extractor = _Outputs(network)  # type: ignore[assignment]
        self.action_net = self.value_net = nn.Identity()  # type: ignore[assignment]
        self.optimizer = self.optimizer_class(network.parameters(), **self.optimizer_kwargs)


class _Unchanged(BaseFeaturesExtractor):
    """Hands the whole observation on. SB3 has made floats of it, so the history becomes integers again."""

    def __init__(self, observation_space: Space[Any]) -> None:
        super().__init__(observation_space, features_dim=1)

    def forward(self, seen: Seen) -> Seen:
        return {key: part.long() if key == "history" else part for key, part in seen.items()}


class _Outputs(nn.Module):
    """Stands where SB3 has its hidden layers, and gives the finished logits and value."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, seen: Seen) -> tuple[Tensor, Tensor]:
        logits, margin = self.network.read(seen)
        return logits, margin[:, None]

    def forward_actor(self, seen: Seen) -> Tensor:
        return self.forward(seen)[0]

    def forward_critic(self, seen: Seen) -> Tensor:
        return self.forward(seen)[1]
