"""The generalist's shipped weights, and the bot files that are made of them."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from golf_agents.bot_file.wiring import TOLD, Wiring
from golf_env import Rules
from golf_env.arrays import Floats
from golf_env.observers import observer_for

FOLDER = files("golf_agents") / "champions"
GRAIN = np.float32(2**-10)
"""Weights are stored as whole multiples of this, which compress to a third."""


def generalist_file(rules: Rules, *, whole: bool = False) -> bytes:
    """An ordinary bot file for just those rules. A `whole` one keeps what it knows of all others."""
    from golf_agents.bot_file.slot_network import slot_file  # It imports onnx, which other bots do not need.

    weights, observer = _weights(), observer_for(rules, "features-2")
    shape = {"kind": "slots", "width": len(weights["trunk.bias"]), "slot_width": len(weights["advice.bias"])}
    if whole:
        return slot_file(weights, shape | {"also_reads": list(TOLD)}, observer)
    wiring = Wiring(observer, TOLD)
    return slot_file(wiring.ordinary(weights, wiring.rule_numbers, np.concatenate), shape, observer)


def pack(bot_file: str, out: str) -> None:
    """Stores the weights of an exported run as the package has them."""
    from golf_agents.bot_file.writing import weights_of

    weights = weights_of(Path(bot_file).read_bytes())
    grains = {name: np.round(array / GRAIN).astype(np.int16) for name, array in weights.items()}
    np.savez_compressed(out, **grains)


@cache
def _weights() -> dict[str, Floats]:
    with (FOLDER / "generalist.npz").open("rb") as file:
        return {name: grains * GRAIN for name, grains in np.load(file).items()}
