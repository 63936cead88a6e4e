"""Makes a bot file from a network's weights, and gets them back. Neither needs torch."""

import json
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import Any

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
    USUAL_CALIBRATION,
    Axes,
    dials_for,
    digest_of,
)
from golf_agents.bot_file.graph import OPSET, WEIGHT_PREFIX, Graph, Value
from golf_agents.bot_file.lapses import remembered, with_lapses
from golf_agents.bot_file.learned import learned_inputs
from golf_agents.bot_file.legality import allowed_moves
from golf_agents.bot_file.observing import OBSERVATIONS
from golf_agents.bots.trained import TrainedBot
from golf_env import Rules, load_rules
from golf_env.moves import move_names
from golf_env.observers import Observer, observer_for
from golf_env.observers.raw import HISTORY_COLUMNS, field_sizes, further_fields
from golf_env.rules.compare import differences

Weights = Mapping[str, NDArray[Any]]

Trace = Callable[[Graph, Mapping[str, Value]], tuple[Value, Value | None]]
"""Adds a network to a graph: from what its observer gives to logits [N, moves] and margins [N], if any."""

_IR_VERSION = 8
"""The oldest that has `OPSET`, so that old runtimes load the file."""

_DIALS = "dials"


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

    graph.constants.append(numpy_helper.from_array(dials_for(USUAL_CALIBRATION), _DIALS))
    dials = Value(graph, "difficulty").look_up(Value(graph, _DIALS))
    kept = {
        name: graph.node("Identity", value, output=f"remembered.{name}")
        for name, value in remembered(graph, rules, dials).items()
    }
    memory = Features(graph, rules, **kept)
    given = memory.given
    if "reads_match" in shape:  # Our own kind of network learns from matches and from the least views too.
        memory.given = learned_inputs(memory, shape["reads_match"])
    seen = {"observation": OBSERVATIONS[observer.name](memory), "action_mask": legal, **kept}
    memory.given = given
    inputs: dict[str, Axes] = {**INPUTS, **further_fields(rules)}
    if observer.is_raw:
        seen["history"] = Value(graph, "history").indices()
        inputs["history"] = (observer.history_length, len(HISTORY_COLUMNS))
    logits, margin = trace(graph, seen)
    chances = graph.node("Identity", _chances(logits, legal), output="chances")
    results = {
        "probabilities": with_lapses(table, memory, chances, legal, dials),
        "allowed": allowed,
        **({} if margin is None else {"margin": margin}),
    }
    for name, value in results.items():
        graph.node("Identity", value, output=name)

    metadata = {
        "format": FORMAT_VERSION,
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


def file_of(bot: TrainedBot, **metadata: Any) -> bytes:
    """A file of today's format that plays as the bot does: by its rules, and drawing its moves if it does."""
    metadata |= {"samples": True} if bot.samples else {}
    if bot.metadata["format"] < FORMAT_VERSION or differences(bot.trained_for, bot.rules):
        return amended(_wrapped(bot), **metadata)
    if bot.trained_for.players != bot.rules.players:
        metadata["rules"] = load_rules(bot.trained_for, players=bot.rules.players).as_file()
    return amended(bot.model, **metadata)


def amended(content: bytes, **changes: Any) -> bytes:
    """A file with changes to its metadata. A `calibration` goes into its graph too."""
    model = onnx.load_from_string(content)
    metadata = json.loads(next(entry.value for entry in model.metadata_props if entry.key == METADATA_KEY))
    if "calibration" in changes:
        dials = next(constant for constant in model.graph.initializer if constant.name == _DIALS)
        dials.raw_data = numpy_helper.from_array(dials_for(changes["calibration"])).raw_data
    return content if metadata | changes == metadata else _sealed(model.graph, json.dumps(metadata | changes))


def lapse_models(rules: Rules) -> list[bytes]:
    """To run around any bot: a model of what it remembers, and one that adds lapses to its `chances`."""
    graph = Graph({})
    table, dials, chances = Features(graph, rules), Value(graph, _DIALS), Value(graph, "chances")
    kept = remembered(graph, rules, dials)
    mixed = with_lapses(table, Features(graph, rules, **kept), chances, table.given["legal"], dials)
    fields = INPUTS | further_fields(rules)
    inputs = [_declared(name, TensorProto.INT32, axes, rules) for name, axes in fields.items()]
    inputs.append(_declared(_DIALS, TensorProto.FLOAT, (3,), rules))
    more = [*inputs, _declared("chances", TensorProto.FLOAT, ("moves",), rules)]
    return [
        _sealed(graph.finish(given, [onnx.ValueInfoProto(name=each.name) for each in results]), "{}")
        for given, results in ((inputs, [*kept.values()]), (more, [mixed]))
    ]


def _wrapped(bot: TrainedBot) -> bytes:
    """A new file with the bot's graph inside it."""
    old = onnx.load_from_string(bot.model).graph
    constants = [each for each in old.initializer if not each.name.startswith(WEIGHT_PREFIX)]
    inner = helper.make_graph(old.node, old.name, old.input, old.output, constants)

    def trace(graph: Graph, seen: Mapping[str, Value]) -> tuple[Value, Value | None]:
        inputs = {each.name: Value(graph, each.name) for each in old.input}
        inputs |= {name: seen[name] for name in ("cards", "discards")}
        inputs |= {weight.name: weight for weight in graph.weights.values()}
        inputs["legal"] = graph.node("Cast", seen["action_mask"], to=TensorProto.INT32)
        hard = 100 if bot.metadata["format"] > 2 else 0
        inputs["difficulty"] = (Value(graph, "difficulty").floats() * 0 + hard).integers()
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
