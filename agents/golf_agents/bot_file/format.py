"""The exported bot file: an ONNX model, its metadata, and the integers that it takes."""

import zlib

import numpy as np
from numpy.typing import NDArray

from golf_agents.bot import BotError
from golf_env import Rules
from golf_env.engine.structs import Records
from golf_env.moves import legal_masks

FORMAT_VERSION = 1

METADATA_KEY = "golf"
"""Under this key the model's metadata has a JSON object: `format`, `rules`, `ranks`, `moves`, `network`."""

DIGEST_KEY = "golf_digest"

INPUTS = {
    "cards": ("players", "slots"),
    "face_up": ("players", "slots"),
    "looked_at": ("players", "slots"),
    "locked": ("players", "slots"),
    "public": ("players", "slots"),
    "replaced": ("players", "slots"),
    "declined": ("players", "ranks"),
    "discards": ("ranks",),
    "top": (),
    "drawn": (),
    "seat": (),
    "closer": (),
    "phase": (),
    "round": (),
    "stall": (),
    "legal": ("moves",),
}
"""Each input's shape, after a first axis of decisions. All are int32."""


def digest_of(graph: bytes, metadata: str) -> str:
    """Shows damage, not forgery. It is a CRC-32, since browsers offer SHA only to pages on HTTPS."""
    return f"{zlib.crc32(graph + metadata.encode()):08x}"


def damaged(name: str, cause: object) -> BotError:
    return BotError(f"{name} is damaged ({str(cause)[:300]}); copy or export it again")


def inputs_of(rules: Rules, sights: Records) -> dict[str, NDArray[np.int32]]:
    """The inputs for sights that all have the same number of players."""
    hands = sights["hands"][:, : sights["players"][0]]
    slots, ranks = np.arange(rules.slots, dtype=np.int32), np.arange(len(rules.ranks), dtype=np.int32)
    inputs = {
        "cards": hands["cards"][..., : len(slots)],
        "declined": hands["declined"][..., None] >> ranks & 1,
        "discards": sights["discards"][:, : len(ranks)],
        "legal": legal_masks(rules.slots, sights["legal"]),
    }
    for name, shape in INPUTS.items():
        if name not in inputs:
            inputs[name] = hands[name][..., None] >> slots & 1 if shape else sights[name]
    return {name: np.ascontiguousarray(array, np.int32) for name, array in inputs.items()}
