"""The exported bot file: an ONNX model and its metadata."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from golf_agents.bot import LEVELS, BotError
from golf_env import Rules
from golf_env.arrays import Floats, Records
from golf_env.observers import Observer, observer_for
from golf_env.observers.raw import FIELDS, fields_of

FORMAT_VERSION = 3

METADATA_KEY = "golf"
"""Under this key the model's metadata has a JSON object, which docs/bot-file.md describes."""

DIGEST_KEY = "golf_digest"

Axes = tuple[str | int, ...]
"""A shape, after a first axis of decisions."""

INPUTS: dict[str, Axes] = {**FIELDS, "difficulty": (), "seed": ()}
"""A network that reads the raw observation has `history` too."""

OUTPUTS: dict[str, Axes] = {"probabilities": ("moves",), "allowed": ("moves",), "margin": ()}


KNOTS = (0, LEVELS["easy"], LEVELS["medium"])
"""The difficulties for which a calibration has a weakness."""
USUAL_CALIBRATION = (0.7, 0.45, 0.2)
"""Where a calibration starts, and what a file has until `golf export` calibrates it."""


def inputs_of(rules: Rules, sights: Records, version: int = FORMAT_VERSION) -> dict[str, NDArray[np.int32]]:
    """`INPUTS` for sights that all have the same number of players, at `hard` in a file of that format."""
    zeros = np.zeros(len(sights), np.int32)
    return {**fields_of(rules, sights), "difficulty": zeros + 100 * (version > 2), "seed": zeros}


def dials_for(calibration: Sequence[float]) -> Floats:
    """By difficulty in hundredths: the share of cards forgotten, the weakness, and the care for sense.

    Forgetting ends early, since a bot that forgets and takes no care would give up good cards.
    """
    levels, (_, easy, medium) = np.arange(101) / 100, calibration
    harmless = max(medium - 2 * (easy - medium), 0)  # Where the line through those two wins half the deals.
    weakness = np.interp(levels, [*KNOTS, 1], [*calibration, harmless])
    care = np.interp(levels, [KNOTS[-1], 1], [1, 0])
    return np.stack([0.8 * weakness**0.7 * care**3, weakness, care], 1).astype(np.float32)


def digest_of(graph: bytes, metadata: str) -> str:
    """Shows damage, not forgery. It is a CRC-32, since browsers offer SHA only to pages on HTTPS."""
    return f"{zlib.crc32(graph + metadata.encode()):08x}"


def damaged(name: str, cause: object) -> BotError:
    return BotError(f"{name} is damaged ({str(cause)[:300]}); copy or export it again")


def observer_in(metadata: Mapping[str, Any], rules: Rules) -> Observer:
    """The observer that a file's network reads."""
    network = metadata["network"]
    return observer_for(rules, network["observation"], network.get("history_length"))
