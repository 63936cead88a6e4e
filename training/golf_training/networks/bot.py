"""A network as a bot, for use while it is in training: several times faster than exporting it."""

import torch

from golf_agents.bot import Bot, Judgement
from golf_env.arrays import Ints
from golf_env.tables import Decisions
from golf_training.networks.base import Network

ROWS_AT_ONCE = 1024
"""With many more, the layers' outputs leave the processor's cache, and each row takes twice as long."""


class NetworkBot(Bot):
    """Plays the network's likeliest move, under the network's own rules."""

    def __init__(self, network: Network) -> None:
        super().__init__("network", network.rules)
        self.network, self.history_length = network, network.observer.history_length

    def choose(self, decisions: Decisions) -> Ints:
        return self.pick(self.judge(decisions).probabilities)

    def judge(self, decisions: Decisions) -> Judgement:
        with self.network.inference_mode():
            seen = self.network.see(decisions)
            parts = zip(*(torch.split(tensor, ROWS_AT_ONCE) for tensor in seen.values()), strict=True)
            outputs = [self.network.read(dict(zip(seen, part, strict=True))) for part in parts]
            logits, margin = map(torch.cat, zip(*outputs, strict=True))
            probabilities = logits.masked_fill(seen["action_mask"] == 0, -torch.inf).softmax(1)
        return Judgement(probabilities.cpu().numpy(), margin.cpu().numpy())
