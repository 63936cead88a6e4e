"""Between a checkpoint's files and tensors."""

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from golf_agents import BotError
from golf_env import load_rules
from golf_training.networks import Network, build_network
from golf_training.runs.checkpoints import NETWORK, RECORD, Checkpoint


def packed(tensors: dict[str, Tensor]) -> bytes:
    # Copied, since safetensors refuses tensors that share memory.
    return save({name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in tensors.items()})


def network_in(checkpoint: Checkpoint) -> Network:
    rules = load_rules(checkpoint.record.rules)
    try:
        network = build_network(rules, checkpoint.record.network)
        network.load_state_dict(load(checkpoint.files[NETWORK]))
    except (TypeError, RuntimeError, SafetensorError):
        raise BotError(f"{checkpoint.path}: {NETWORK} is not the network that {RECORD} describes") from None
    return network
