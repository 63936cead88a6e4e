"""The network that a run starts from: the user's own, or that of `start_from`."""

import warnings

from torch import nn

from golf_agents.bots.trained import TrainedBot
from golf_agents.user_code import blamed_on, import_named
from golf_env import GolfError
from golf_env.documents.spelling import shown
from golf_training.config import Config
from golf_training.export.model import network_of, to_onnx
from golf_training.networks import Network
from golf_training.networks.adapt import adapted
from golf_training.networks.own import OwnNetwork
from golf_training.ppo.first_network import first_network
from golf_training.runs.plan import NetworkLike, Plan
from golf_training.torch_settings import torch_seeded


def start_network(plan: Plan) -> Network | None:
    """None leaves the choice to the learner."""
    if plan.network is not None:
        return _own(plan.network, plan.config)
    if "start_from" in plan.models:
        return _trained(plan.models["start_from"], plan.config)
    return None


def check_start(plan: Plan) -> None:
    """Refuses a network that cannot be made, or that no checkpoint could hold, before any training."""
    config, network = plan.config, start_network(plan)
    if config.algorithm == "ppo":
        with torch_seeded(config.seed):
            first_network(config.rules, config.ppo, config.observer, config.objective, network)
    if network is None:
        return
    if isinstance(network, OwnNetwork):
        to_onnx(network)
    section = getattr(config, config.algorithm)
    for key in sorted(section.model_fields_set & {"width", "slot_width", "layers"}):
        if getattr(section, key) != network.shape.get(key):
            cause = "your network has" if isinstance(network, OwnNetwork) else "start_from keeps"
            warnings.warn(f"{config.algorithm}.{key} is unused: {cause} its own size", stacklevel=2)


def _own(network: NetworkLike, config: Config) -> Network:
    make = import_named(network) if isinstance(network, str) else network
    if not callable(make) or isinstance(make, nn.Module):
        raise GolfError(f"network: give a function from rules to a new torch module, not {shown(make)}")
    with torch_seeded(config.seed):
        with blamed_on(f"{network if isinstance(network, str) else 'network'}, called with the rules,"):
            module = make(config.rules)
        return OwnNetwork(config.rules, config.observer, module)


def _trained(model: bytes, config: Config) -> Network:
    """Plain `features` is whichever layout of them the bot and the rules need."""
    wanted, any_layout = config.observer, config.observation == "features"
    try:
        learned = network_of(TrainedBot("start_from", model))
    except GolfError as error:
        raise GolfError(f"start_from: {error}") from None
    network = adapted(learned, config.rules, None if any_layout or wanted.is_raw else wanted)
    found = network.observer
    if found.is_raw if any_layout else found.as_json() != wanted.as_json():
        keys = ", ".join(f"{key}: {value}" for key, value in found.as_json().items())
        raise GolfError(f"start_from: this bot reads another observation; give the config {keys}")
    return network
