"""Makes a bot file from a network's weights, and gets them back. Neither needs torch."""

import json
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from golf_agents.bot_file.features import FAR, Features
from golf_agents.bot_file.format import (
    DIGEST_KEY,
    FORMAT_VERSION,
    INPUTS,
    METADATA_KEY,
    OUTPUTS,
    Axes,
    digest_of,
)
from golf_agents.bot_file.graph import OPSET, WEIGHT_PREFIX, Graph, Value
from golf_agents.bot_file.lapses import with_lapses
from golf_agents.bot_file.learned import learned_inputs
from golf_agents.bot_file.legality import allowed_moves
from golf_agents.bot_file.observing import OBSERVATIONS
from golf_agents.bots.trained import TrainedBot
from golf_env import Rules, load_rules
from golf_env.moves import move_names
from golf_env.observers import Observer, observer_for
from golf_env.observers.raw import HISTORY_COLUMNS, field_sizes
from golf_env.rules.compare import differences

Weights = Mapping[str, NDArray[Any]]

Trace = Callable[[Graph, Mapping[str, Value]], tuple[Value, Value | None]]
"""Adds a network to a graph: from what its observer gives to logits [N, moves] and margins [N], if any."""

_IR_VERSION = 8
"""The oldest that has `OPSET`, so that old runtimes load the file."""


def write_bot_file(
    rules: Rules, weights: Weights, trace: Trace, shape: Mapping[str, Any], observer: Observer | None = None
) -> bytes:
    """The file's content. `trace` finds the weights in `graph.weights`; `shape` describes the network."""
    graph, observer = Graph(weights), observer or observer_for(rules)
    table = Features(graph, rules)
    # An app that lists the legal moves is their judge: it may play other rules, or count stalls its own way.
    offered = table.given["legal"]
    is_silent = 1 - offered.max(1, keep=True)
    allowed = allowed_moves(table, heeds_guard=is_silent)
    legal = graph.node("Add", offered, allowed * is_silent, output="action_mask")

    given = table.given
    if "reads_match" in shape:  # Our own kind of network learns from matches and from the least views too.
        table.given = learned_inputs(table, shape["reads_match"])
    seen = {"observation": OBSERVATIONS[observer.name](table), "action_mask": legal}
    table.given = given
    inputs: dict[str, Axes] = {**INPUTS}
    if observer.is_raw:
        seen["history"] = Value(graph, "history").indices()
        inputs["history"] = (observer.history_length, len(HISTORY_COLUMNS))
    logits, margin = trace(graph, seen)
    results = {
        "probabilities": with_lapses(table, _chances(logits, legal), legal, Value(graph, "difficulty")),
        "allowed": allowed,
        **({} if margin is None else {"margin": margin}),
    }
    for name, value in results.items():
        graph.node("Identity", value, output=name)

    metadata = {
        "format": 2,
        "rules": rules.as_file(),
        "variant": load_rules(rules.base).as_file(),
        "ranks": rules.ranks,
        "moves": move_names(rules),
        "network": {**observer.as_json(), "shape": dict(shape)},
    }
    finished = graph.finish(
        [_declared(name, TensorProto.INT32, axes, rules) for name, axes in inputs.items()],
        [_declared(name, TensorProto.FLOAT, OUTPUTS[name], rules) for name in results],
    )
    return _sealed(finished, json.dumps(metadata))


def file_of(bot: TrainedBot) -> bytes:
    """A file of today's format that plays as the bot does: by its rules, and drawing its moves if it does."""
    if bot.metadata["format"] == 1 or differences(bot.trained_for, bot.rules):
        samples, bot = bot.samples, TrainedBot(bot.name, _wrapped(bot))
        bot.samples = samples
    changes: dict[str, Any] = {"format": FORMAT_VERSION, "samples": True} if bot.samples else {}
    if bot.trained_for.players != bot.rules.players:
        changes["rules"] = load_rules(bot.trained_for, players=bot.rules.players).as_file()
    if not changes:
        return bot.model
    return _sealed(onnx.load_from_string(bot.model).graph, json.dumps(bot.metadata | changes))


def _wrapped(bot: TrainedBot) -> bytes:
    """A new file with the bot's graph inside it."""
    old = onnx.load_from_string(bot.model).graph
    constants = [each for each in old.initializer if not each.name.startswith(WEIGHT_PREFIX)]
    inner = helper.make_graph(old.node, old.name, old.input, old.output, constants)

    def trace(graph: Graph, seen: Mapping[str, Value]) -> tuple[Value, Value | None]:
        inputs = {each.name: Value(graph, each.name) for each in old.input}
        inputs |= {weight.name: weight for weight in graph.weights.values()}
        inputs["legal"] = graph.node("Cast", seen["action_mask"], to=TensorProto.INT32)
        inputs["difficulty"] = Value(graph, "difficulty") * np.array(0, np.int32)
        outputs = dict(zip((each.name for each in old.output), graph.include(inner, inputs), strict=True))
        return graph.node("Log", outputs["probabilities"]), outputs.get("margin")

    return write_bot_file(
        bot.rules, weights_of(bot.model), trace, bot.metadata["network"]["shape"], bot.observer
    )


def weights_of(content: bytes) -> dict[str, NDArray[Any]]:
    """The weights that a file was written with."""
    return {
        constant.name.removeprefix(WEIGHT_PREFIX): numpy_helper.to_array(constant)
        for constant in onnx.load_from_string(content).graph.initializer
        if constant.name.startswith(WEIGHT_PREFIX)
    }


def _chances(logits: Value, legal: Value) -> Value:
    """Moves that tie for the best but for rounding get equal chances, so all runtimes take the first."""
    chances = logits.graph.node("Softmax", logits - (1 - legal) * FAR, axis=1) * legal
    best, rounding = chances.max(1, keep=True), logits.floor(0 - logits).max(1, keep=True).cap(8) * 4e-6
    return chances.floor(best * chances.at_least(best * (1 - rounding)))


def _declared(name: str, kind: int, axes: Axes, rules: Rules) -> onnx.ValueInfoProto:
    sizes = field_sizes(rules)
    return helper.make_tensor_value_info(
        name, kind, ["decisions", *(sizes.get(str(axis), axis) for axis in axes)]
    )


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
