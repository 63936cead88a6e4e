"""A network as a bot, for use while it is in training: several times faster than exporting it."""

import numpy as np
import torch

from golf_agents import Bot
from golf_env.arrays import Ints
from golf_env.engine.kernels import observe_sights
from golf_env.engine.spec import spec_of
from golf_env.moves import move_names
from golf_env.observers.layout import observation_size
from golf_env.tables import Decisions
from golf_training.networks.base import Network


class NetworkBot(Bot):
    """Plays the network's likeliest move, under the network's own rules."""

    def __init__(self, network: Network) -> None:
        super().__init__("network", network.rules)
        self.network = network

    def choose(self, decisions: Decisions) -> Ints:
        observations = np.empty((len(decisions), observation_size(self.rules)), np.float32)
        masks = np.empty((len(decisions), len(move_names(self.rules.slots))), np.int8)
        observe_sights(spec_of(self.rules), decisions.sights, observations, masks)
        with torch.inference_mode():
            device = next(self.network.parameters()).device
            seen = {"observation": observations, "action_mask": masks}
            logits, _ = self.network.read({key: torch.from_numpy(seen[key]).to(device) for key in seen})
        return np.asarray(np.where(masks, logits.cpu().numpy(), -np.inf).argmax(axis=1), np.int64)
