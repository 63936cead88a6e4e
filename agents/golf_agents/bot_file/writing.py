"""Makes a bot file from a network's weights, and gets them back. Neither needs torch."""

import json
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import Any

import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from golf_agents.bot_file.features import Features
from golf_agents.bot_file.format import DIGEST_KEY, FORMAT_VERSION, METADATA_KEY, digest_of
from golf_agents.bot_file.graph import OPSET, WEIGHT_PREFIX, Graph, Value
from golf_agents.bot_file.observing import OBSERVATIONS
from golf_env import Rules
from golf_env.moves import move_names
from golf_env.observers import Observer, observer_for
from golf_env.observers.raw import FIELDS, HISTORY_COLUMNS, field_sizes

Weights = Mapping[str, NDArray[Any]]

Trace = Callable[[Graph, Mapping[str, Value]], tuple[Value, Value | None]]
"""Adds a network to a graph: from what its observer gives to logits [N, moves] and margins [N], if any."""

_IR_VERSION = 8
"""The oldest that has `OPSET`, so that old runtimes load the file."""


def write_bot_file(
    rules: Rules, weights: Weights, trace: Trace, shape: Mapping[str, Any], observer: Observer | None = None
) -> bytes:
    """The file's content. `trace` finds the weights in `graph.weights`; `shape` describes the network."""
    graph, moves = Graph(weights), move_names(rules)
    features, observer = Features(graph, rules), observer or observer_for(rules)
    legal = graph.node("Identity", features.given["legal"], output="action_mask")
    seen = {"observation": OBSERVATIONS[observer.name](features), "action_mask": legal}
    fields: dict[str, tuple[str | int, ...]] = {**FIELDS}
    if observer.is_raw:
        seen["history"] = Value(graph, "history").indices()
        fields["history"] = (observer.history_length, len(HISTORY_COLUMNS))
    logits, margin = trace(graph, seen)
    chances = graph.node("Softmax", logits - (1 - legal) * 1e9, axis=1)
    graph.node("Mul", chances, legal, output="probabilities")

    sizes = field_sizes(rules)
    inputs = [
        helper.make_tensor_value_info(
            name, TensorProto.INT32, ["decisions", *(sizes.get(str(axis), axis) for axis in axes)]
        )
        for name, axes in fields.items()
    ]
    outputs = [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, ["decisions", len(moves)])]
    if margin is not None:
        graph.node("Identity", margin, output="margin")
        outputs.append(helper.make_tensor_value_info("margin", TensorProto.FLOAT, ["decisions"]))
    metadata = {
        "format": FORMAT_VERSION,
        "rules": rules.as_file(),
        "ranks": rules.ranks,
        "moves": moves,
        "network": {**observer.as_json(), "shape": dict(shape)},
    }
    return _sealed(graph.finish(inputs, outputs), json.dumps(metadata))


def weights_of(content: bytes) -> dict[str, NDArray[Any]]:
    """The weights that a file was written with."""
    return {
        constant.name.removeprefix(WEIGHT_PREFIX): numpy_helper.to_array(constant)
        for constant in onnx.load_from_string(content).graph.initializer
        if constant.name.startswith(WEIGHT_PREFIX)
    }


def _sealed(graph: onnx.GraphProto, metadata: str) -> bytes:
    model = helper.make_model(
        graph,
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=_IR_VERSION,
        producer_name="golf-env",
        producer_version=version("golf-env"),
    )
    digest = digest_of(graph.SerializeToString(), metadata)
    helper.set_model_props(model, {METADATA_KEY: metadata, DIGEST_KEY: digest})
    return bytes(model.SerializeToString())
