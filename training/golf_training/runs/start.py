"""The network that a run starts from: the user's own, or that of `start_from`."""

from torch import nn

from golf_agents.bots.trained import TrainedBot
from golf_agents.user_code import blamed_on, import_named
from golf_env import GolfError
from golf_env.documents.spelling import shown
from golf_training.config import Config
from golf_training.export.model import network_of
from golf_training.networks import Network
from golf_training.networks.adapt import adapted
from golf_training.networks.own import OwnNetwork
from golf_training.runs.plan import NetworkLike, Plan


def start_network(plan: Plan) -> Network | None:
    """None leaves the choice to the learner."""
    if plan.network is not None:
        return _own(plan.network, plan.config, needs_value=plan.learner is None)
    if "start_from" in plan.models:
        return _trained(plan.models["start_from"], plan.config)
    return None


def _own(network: NetworkLike, config: Config, *, needs_value: bool) -> Network:
    make = import_named(network) if isinstance(network, str) else network
    if not callable(make) or isinstance(make, nn.Module):
        raise GolfError(f"network: give a function from rules to a new torch module, not {shown(make)}")
    with blamed_on(f"{network if isinstance(network, str) else 'network'}, called with the rules,"):
        module = make(config.rules)
    return OwnNetwork(config.rules, config.observer, module, needs_value=needs_value)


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
