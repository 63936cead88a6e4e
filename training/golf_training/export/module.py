"""The bot file of a user's own module."""

import torch

from golf_agents.bot_file.traced import Original, check_file_against, write_traced
from golf_env.arrays import Floats
from golf_env.observers.observer import Observation
from golf_training.export.plain import plain
from golf_training.export.tracing import traced
from golf_training.networks.own import OwnNetwork


def module_to_onnx(network: OwnNetwork) -> bytes:
    with plain(network), network.evaluating():
        return write_traced(_original(network), traced(network, network.example()), network.has_value)


def check_export(network: OwnNetwork, content: bytes) -> None:
    """Refuses a file that does not give the network's probabilities and margins."""
    with plain(network), network.evaluating():
        check_file_against(_original(network), content)


def _original(network: OwnNetwork) -> Original:
    def read(seen: Observation) -> tuple[Floats, Floats]:
        with torch.backends.cudnn.flags(enabled=False):  # On a GPU, it would round to 10 bits.
            logits, margin = network.read({key: torch.tensor(part) for key, part in seen.items()})
        return logits.cpu().numpy(), margin.cpu().numpy()

    return Original(network.name, network.observer, network.shape, read)
