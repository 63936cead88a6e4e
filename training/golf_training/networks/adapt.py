"""Carries a network's weights over to other rules, and to a network that reads more."""

from collections.abc import Sequence

import torch

from golf_env import GolfError, Rules
from golf_env.observers import Observer, observer_for
from golf_training.networks import Network, SlotNetwork, build_network


def adapted(
    network: Network, rules: Rules, observer: Observer | None = None, also_reads: Sequence[str] = ()
) -> Network:
    """A new network for `rules` that starts from what `network` has learned.

    A slot network can also move to a later layout's `observer`, and add to its `also_reads`. What it did not
    read before counts for nothing at first, so under its own rules it plays as it did.
    """
    if not isinstance(network, SlotNetwork):
        return _copied(network, rules)
    # The later layout of the network's own and the one that the rules need.
    observer = observer or observer_for(rules, max(network.observer.name, observer_for(rules).name))
    reads = [*dict.fromkeys([*network.shape.get("also_reads", ()), *also_reads])]
    sizes = {name: network.shape[name] for name in ("width", "slot_width")}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)  # For the heads of powers, where those are new.
        result = SlotNetwork(rules, observer, **sizes, also_reads=reads)
    # It knows no rank and no slot by name, so only the layers that read the observation can differ.
    weights, learned = result.state_dict(), network.state_dict()
    for name in weights.keys() & learned.keys():
        width = min(weights[name].shape[-1], learned[name].shape[-1])  # It may be told more than it was.
        weights[name].zero_()[..., :width] = learned[name][..., :width]
    for layer in result.inputs:
        old = network.readers(layer)
        for key, reader in result.readers(layer).items():
            if key in old and old[key].shape == reader.shape:
                reader.copy_(old[key])
            elif key[0] in learned:
                reader.zero_()
    return result


def _copied(network: Network, rules: Rules) -> Network:
    observer = observer_for(rules, **network.observer.as_json())
    if (network.rules.ranks, network.observer.names, network.observer.actions) != (
        rules.ranks,
        observer.names,
        observer.actions,
    ):
        raise GolfError(
            "start_from: this bot's network fits only its own slots, ranks and moves;"
            " start from a bot trained with `algorithm: ppo`, or from nothing"
        )
    result = build_network(rules, network.shape, observer)
    result.load_state_dict(network.state_dict())
    return result
