"""The exported bot file: an ONNX model and its metadata. Its inputs are `golf_env.observers.raw.FIELDS`."""

import zlib
from collections.abc import Mapping
from typing import Any

from golf_agents.bot import BotError
from golf_env import Rules
from golf_env.observers import Observer, observer_for

FORMAT_VERSION = 2

METADATA_KEY = "golf"
"""Under this key the model's metadata has a JSON object: `format`, `rules`, `ranks`, `moves`, `network`."""

DIGEST_KEY = "golf_digest"


def digest_of(graph: bytes, metadata: str) -> str:
    """Shows damage, not forgery. It is a CRC-32, since browsers offer SHA only to pages on HTTPS."""
    return f"{zlib.crc32(graph + metadata.encode()):08x}"


def damaged(name: str, cause: object) -> BotError:
    return BotError(f"{name} is damaged ({str(cause)[:300]}); copy or export it again")


def observer_in(metadata: Mapping[str, Any], rules: Rules) -> Observer:
    """The observer that a file's network reads."""
    network = metadata["network"]
    return observer_for(rules, network["observation"], network.get("history_length"))
