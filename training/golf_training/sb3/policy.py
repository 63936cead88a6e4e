"""Any `Network` as a MaskablePPO policy, so that SB3 trains the very weights that checkpoints save."""

from typing import Any

from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from golf_training.networks import Network


class NetworkPolicy(MaskableActorCriticPolicy):
    """Pass the network as `policy_kwargs={"network": network}`. It reads the plain observation."""

    def __init__(self, *arguments: Any, network: Network, **options: Any) -> None:
        super().__init__(*arguments, **{**options, "net_arch": []})
        self.mlp_extractor = _Outputs(network)  # type: ignore[assignment]
        self.action_net = self.value_net = nn.Identity()  # type: ignore[assignment]
        self.optimizer = self.optimizer_class(network.parameters(), **self.optimizer_kwargs)


class _Outputs(nn.Module):
    """Stands where SB3 has its hidden layers, and gives the finished logits and value."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        logits, margin = self.network(observations)
        return logits, margin[:, None]

    def forward_actor(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[0]

    def forward_critic(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[1]
