"""Earlier copies of a network, to play against."""

from copy import deepcopy

from torch import nn

from golf_training.networks.base import Network
from golf_training.networks.bot import NetworkBot


class Snapshots(nn.ModuleList):
    def __init__(self, network: Network, count: int) -> None:
        super().__init__(deepcopy(network) for _ in range(count))
        self.bots = [NetworkBot(copy) for copy in self.children() if isinstance(copy, Network)]

    def take(self, network: Network, number: int) -> None:
        """The snapshot of that number replaces the oldest."""
        self[number % len(self)].load_state_dict(network.state_dict())
