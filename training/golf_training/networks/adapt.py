"""Carries a network's weights over to other rules."""

import torch

from golf_env import GolfError, Rules
from golf_env.observers.layout import OWN_SLOT_SIZE
from golf_training.networks import Network, SlotNetwork, build_network


def adapted(network: Network, rules: Rules) -> Network:
    """A new network for `rules` that starts from what `network` has learned."""
    result, weights = build_network(rules, network.shape), dict(network.state_dict())
    if isinstance(network, SlotNetwork) and isinstance(result, SlotNetwork):
        # It knows no rank and no slot by name. Only its readers of combinations can be new.
        readers = dict(zip(network.kinds, weights["slot_in.weight"].split(OWN_SLOT_SIZE, 1), strict=True))
        unread = torch.zeros_like(readers["slot"])
        weights["slot_in.weight"] = torch.cat([readers.get(kind, unread) for kind in result.kinds], 1)
    elif (network.rules.slots, network.rules.ranks) != (rules.slots, rules.ranks):
        raise GolfError(
            "start_from: this bot's network fits only its own number of slots and its own ranks;"
            " start from a bot trained with `algorithm: ppo`, or from nothing"
        )
    result.load_state_dict(weights)
    return result
