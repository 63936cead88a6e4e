"""Between a network and the content of its exported file or its checkpoint."""

import torch
from safetensors import SafetensorError
from safetensors.torch import load

from golf_agents import BotError
from golf_agents.bot_file.writing import weights_of, write_bot_file
from golf_agents.bots.trained import TrainedBot
from golf_agents.runs.checkpoint import MANIFEST, NETWORK, Checkpoint
from golf_env.observers import observer_for
from golf_training.export.module import module_to_onnx
from golf_training.networks import Network, build_network
from golf_training.networks.own import OwnNetwork


def to_onnx(network: Network) -> bytes:
    if isinstance(network, OwnNetwork):
        return module_to_onnx(network)
    weights = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
    return write_bot_file(
        network.rules,
        weights,
        lambda graph, seen: network.trace(graph, seen["observation"]),
        network.shape,
        network.observer,
    )


def network_of(bot: TrainedBot) -> Network:
    """The network inside a trained bot, ready to be trained further."""
    network = build_network(
        bot.rules, bot.metadata["network"]["shape"], observer_for(bot.rules, **bot.observer.as_json())
    )
    network.load_state_dict({name: torch.tensor(array) for name, array in weights_of(bot.model).items()})
    return network


def network_in(checkpoint: Checkpoint) -> Network:
    try:
        network = build_network(checkpoint.rules, checkpoint.manifest.network, checkpoint.observer)
        network.load_state_dict(load(checkpoint.files[NETWORK]))
    except (TypeError, KeyError, RuntimeError, SafetensorError):
        raise BotError(f"{checkpoint.path}: {NETWORK} is not the network that {MANIFEST} describes") from None
    return network
