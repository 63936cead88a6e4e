"""Checks all that a bot file says, before onnxruntime sees it.

A model can name other files to read weights from, loop for ever, or ask for a vendor's operators.
A bot does none of that.
"""

import json
from collections.abc import Iterator
from typing import Any

import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]

from golf_agents.bot import BotError
from golf_agents.bot_file.format import (
    DIGEST_KEY,
    FORMAT_VERSION,
    KNOTS,
    METADATA_KEY,
    damaged,
    digest_of,
    observer_in,
)
from golf_env import Rules, load_rules
from golf_env.moves import move_names


def check_file(name: str, content: bytes) -> tuple[dict[str, Any], Rules]:
    """The file's metadata and the rules in it."""
    try:
        model = onnx.load_from_string(content)
    except DecodeError:
        raise _not_a_bot(name, "it is cut short, or not an ONNX model") from None
    entries = {entry.key: entry.value for entry in model.metadata_props}
    if METADATA_KEY not in entries:
        raise _not_a_bot(name, "it has no Golf metadata")
    if part := next(forbidden_parts(model), None):
        raise BotError(f"{name} is refused: it has {part}, which no exported bot has")
    try:
        metadata = json.loads(entries[METADATA_KEY])
        if metadata["format"] <= FORMAT_VERSION:
            if metadata["format"] != 1 or DIGEST_KEY in entries:
                _check_digest(model, entries)
            return metadata, _checked_rules(metadata)
    except KeyError as error:
        raise damaged(name, f"its metadata lacks {error}") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise damaged(name, error) from None
    raise BotError(f"{name} has the newer format {metadata['format']}; upgrade golf-env to play it")


def forbidden_parts(model: onnx.ModelProto) -> Iterator[str]:
    """What the model has that no bot needs."""
    graph = model.graph
    attributes = [attribute for node in graph.node for attribute in node.attribute]
    tensors = [*graph.initializer, *(tensor for each in attributes for tensor in (each.t, *each.tensors))]
    parts = {
        "training steps": model.training_info,
        "functions": model.functions,
        "operators from outside the standard": any(node.domain for node in graph.node),
        "loops or branches": any(each.HasField("g") or each.graphs for each in attributes),
        "sparse weights": graph.sparse_initializer
        or any(each.HasField("sparse_tensor") or each.sparse_tensors for each in attributes),
        "weights in other files": any(tensor.external_data or tensor.data_location for tensor in tensors),
    }
    return (part for part, is_there in parts.items() if is_there)


def _check_digest(model: onnx.ModelProto, entries: dict[str, str]) -> None:
    if entries.get(DIGEST_KEY) != digest_of(model.graph.SerializeToString(), entries[METADATA_KEY]):
        raise ValueError("its content does not match its digest")


def _checked_rules(metadata: dict[str, Any]) -> Rules:
    if metadata["format"] not in range(1, FORMAT_VERSION + 1):
        raise ValueError(f"there is no format {metadata['format']}")
    rules = load_rules({**metadata["rules"]})
    if (metadata["ranks"], metadata["moves"]) != (list(rules.ranks), list(move_names(rules))):
        raise ValueError("its ranks and moves are not those of its rules")
    if not isinstance(metadata["network"]["shape"], dict):
        raise ValueError("its network has no shape")
    weaknesses = metadata.get("calibration", KNOTS)
    if len(weaknesses) != len(KNOTS) or not all(0 <= weakness <= 1 for weakness in weaknesses):
        raise ValueError(f"its calibration is not {len(KNOTS)} numbers from 0 to 1")
    observer_in(metadata, rules)
    return rules


def _not_a_bot(name: str, cause: str) -> BotError:
    return BotError(f"{name} is not a bot: {cause}. `golf export` makes bot files")
