"""Reads the learners' state in checkpoints of format 1, which hold tables and episodes as bare bytes.

The dtypes are written out as that release had them. Never change them.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor

from golf_env import Rules
from golf_env.tables import named_fields


def _record(*fields: tuple[Any, ...]) -> np.dtype[np.void]:
    """Each field is some names, a type and perhaps a shape."""
    return np.dtype([(name, *kind) for names, *kind in fields for name in names.split()], align=True)


_HAND = _record(
    ("known public face_up looked_at replaced locked", "<i2"),
    ("declined", "<i4"),
    ("lowest_declined known_sum", "<i2"),
    ("cards", "i1", (12,)),
    ("holds", "<i2", (20,)),
)
_SIGHT = _record(
    ("legal", "<i8"),
    ("seat players starter mover closer phase round stall stock top drawn", "<i2"),
    ("over", "?"),
    ("unseen discards restocked", "<i2", (20,)),
    ("hands", _HAND, (12,)),
)
_TABLE = _record(
    ("seed shuffle", "<u8"),
    ("stacked hit_limit", "?"),
    ("drawn pile_size", "<i2"),
    ("turns deal deals", "<i4"),
    ("scores totals", "<i4", (12,)),
    ("cards", "i1", (12, 12)),
    ("public", _SIGHT),
    ("stock pile", "i1", (500,)),
)
_EPISODE = _record(
    ("seat opponent points total place hit_limit illegal_moves", "<i8"),
    ("owed started", "<f8"),
    ("over live", "?"),
)


def migrated(state: Mapping[str, Tensor], rules: Rules) -> dict[str, Tensor]:
    """The state with those bytes as named arrays. A newer state comes back as it is."""
    named = {}
    for key, tensor in state.items():
        if key.endswith("tables"):
            fields = _tables(key, tensor.numpy().view(_TABLE), rules)
        elif key.endswith("episodes"):
            fields = dict(named_fields(key, tensor.numpy().view(_EPISODE)))
        else:
            named[key] = tensor
            continue
        named |= {name: torch.from_numpy(array.copy()) for name, array in fields.items()}
    return named


def _tables(key: str, tables: Any, rules: Rules) -> dict[str, Any]:
    """Who knew a card then followed from three flags, and the match was not part of a sight."""
    public = tables["public"]
    hands, slots, seats = public["hands"], np.arange(12), np.arange(12)[:, None]
    secret = (hands["looked_at"] | hands["replaced"]) & ~hands["public"]
    everybody = (1 << public["players"][:, None, None]) - 1
    added = {
        "hands.present": np.full_like(secret, (1 << rules.slots) - 1),
        "hands.secret": secret,
        "hands.seen_by": (hands["public"][..., None] >> slots & 1) * everybody
        | (secret[..., None] >> slots & 1) << seats,
        **{f"match.{name}": tables[name] for name in ("deal", "deals", "totals")},
        "match.starter": public["starter"],
        "match.over": public["over"],
    }
    return dict(named_fields(key, tables)) | {f"{key}.public.{name}": array for name, array in added.items()}
