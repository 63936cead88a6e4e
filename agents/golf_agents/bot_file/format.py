"""The exported bot file: an ONNX model and its metadata."""

import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from golf_agents.bot import BotError
from golf_env import Rules
from golf_env.arrays import Records
from golf_env.observers import Observer, observer_for
from golf_env.observers.raw import FIELDS, fields_of

FORMAT_VERSION = 3

METADATA_KEY = "golf"
"""Under this key the model's metadata has a JSON object, which docs/bot-file.md describes."""

DIGEST_KEY = "golf_digest"

Axes = tuple[str | int, ...]
"""A shape, after a first axis of decisions."""

INPUTS: dict[str, Axes] = {**FIELDS, "difficulty": ()}
"""A network that reads the raw observation has `history` too."""

OUTPUTS: dict[str, Axes] = {"probabilities": ("moves",), "allowed": ("moves",), "margin": ()}


def inputs_of(rules: Rules, sights: Records) -> dict[str, NDArray[np.int32]]:
    """`INPUTS` for sights that all have the same number of players, with no lapses."""
    return {**fields_of(rules, sights), "difficulty": np.zeros(len(sights), np.int32)}


def digest_of(graph: bytes, metadata: str) -> str:
    """Shows damage, not forgery. It is a CRC-32, since browsers offer SHA only to pages on HTTPS."""
    return f"{zlib.crc32(graph + metadata.encode()):08x}"


def damaged(name: str, cause: object) -> BotError:
    return BotError(f"{name} is damaged ({str(cause)[:300]}); copy or export it again")


def observer_in(metadata: Mapping[str, Any], rules: Rules) -> Observer:
    """The observer that a file's network reads."""
    network = metadata["network"]
    return observer_for(rules, network["observation"], network.get("history_length"))
