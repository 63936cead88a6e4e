"""The networks that a bot can have."""

from collections.abc import Mapping
from typing import Any

from golf_env import GolfError, Rules
from golf_env.observers import Observer
from golf_env.rules.scoring import points_per_unit
from golf_training.networks.base import Network
from golf_training.networks.flat import FlatNetwork
from golf_training.networks.own import OWN
from golf_training.networks.slots import SlotNetwork

__all__ = ["FlatNetwork", "Network", "SlotNetwork", "build_network", "default_network"]

_KINDS: dict[str, type[Network]] = {"slots": SlotNetwork, "flat": FlatNetwork}


def default_network(observer: Observer, width: int, slot_width: int) -> Network:
    """The slot network for the features, and two plain layers for the raw observation."""
    rules, widths = observer.rules, [width, width]
    if observer.is_raw:
        return FlatNetwork(rules, observer, actor=widths, critic=widths, points=points_per_unit(rules))
    return SlotNetwork(rules, observer, width=width, slot_width=slot_width)


def build_network(rules: Rules, shape: Mapping[str, Any], observer: Observer | None = None) -> Network:
    """An untrained network, from what `Network.shape` gave."""
    sizes = dict(shape)
    kind = sizes.pop("kind", None)
    if kind == OWN:
        raise GolfError(
            "this bot's network is a module of its maker's own, which only their code can rebuild or train;"
            " load its weights in the function given as `network`, or resume its run"
        )
    if kind not in _KINDS:
        raise GolfError(f"the network's kind {kind!r} is unknown; upgrade golf-env")
    return _KINDS[kind](rules, observer, **sizes)
