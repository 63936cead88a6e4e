"""Nested tensors and plain values as one safetensors file. Unlike torch's own format, it holds no pickle."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from safetensors.torch import load, save
from torch import Tensor

from golf_env import GolfError

OUTLINE = "outline"
"""The tensor that holds all else, as JSON: each value is a pair of its kind and its content."""


def packed_tensors(tensors: Mapping[str, Tensor]) -> bytes:
    # Copied, since safetensors refuses tensors that share memory.
    return save({name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in tensors.items()})


def packed(state: object) -> bytes:
    tensors: dict[str, Tensor] = {}

    def outline(value: object, path: str) -> tuple[str, object]:
        if isinstance(value, Tensor | np.ndarray | np.generic):
            is_tensor, name = isinstance(value, Tensor), f"{len(tensors)} {path}"
            tensors[name] = value if isinstance(value, Tensor) else torch.from_numpy(np.array(value))
            return "tensor" if is_tensor else "array" if isinstance(value, np.ndarray) else "scalar", name
        if isinstance(value, Mapping):
            return "dict", [(outline(key, path), outline(value[key], f"{path}[{key!r}]")) for key in value]
        if isinstance(value, list | tuple):
            items = [outline(item, f"{path}[{index}]") for index, item in enumerate(value)]
            return "list" if isinstance(value, list) else "tuple", items
        if value is None or isinstance(value, str | int | float):
            return "plain", value
        raise GolfError(
            f"{path} is a {type(value).__name__}, which a checkpoint cannot hold;"
            " give dicts and lists of tensors, arrays, numbers and text"
        )

    text = json.dumps(outline(state, "state_dict()")).encode()
    return packed_tensors({**tensors, OUTLINE: torch.tensor(np.frombuffer(text, np.uint8))})


def unpacked(content: bytes) -> Any:
    tensors = load(content)

    def filled(kind: str, value: Any) -> Any:
        if kind == "dict":
            return {filled(*key): filled(*item) for key, item in value}
        if kind in ("list", "tuple"):
            return (list if kind == "list" else tuple)(filled(*item) for item in value)
        if kind in ("array", "scalar"):
            return tensors[value].numpy()[() if kind == "scalar" else ...]
        return tensors[value] if kind == "tensor" else value

    return filled(*json.loads(tensors[OUTLINE].numpy().tobytes()))
