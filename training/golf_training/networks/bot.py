"""A network as a bot, for use while it is in training: several times faster than exporting it."""

import numpy as np
import torch

from golf_agents import Bot
from golf_env.arrays import Ints
from golf_env.tables import Decisions
from golf_training.networks.base import Network


class NetworkBot(Bot):
    """Plays the network's likeliest move, under the network's own rules."""

    def __init__(self, network: Network) -> None:
        super().__init__("network", network.rules)
        self.network, self.history_length = network, network.observer.history_length

    def choose(self, decisions: Decisions) -> Ints:
        seen = self.network.observer.observe(decisions)
        with torch.inference_mode():
            device = next(self.network.parameters()).device
            logits, _ = self.network.read({key: torch.from_numpy(seen[key]).to(device) for key in seen})
        return np.asarray(
            np.where(seen["action_mask"], logits.cpu().numpy(), -np.inf).argmax(axis=1), np.int64
        )
