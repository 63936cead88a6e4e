"""The slot network as ONNX nodes. `golf_training.networks.slots` is the same in torch, and explains it.

It stands here so that shipped weights can be written out for other rules in a plain install.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper

from golf_agents.bot_file.checks import check_file
from golf_agents.bot_file.format import observer_in
from golf_agents.bot_file.graph import OPSET, Graph, Value
from golf_agents.bot_file.wiring import SECRET_VERBS, Wiring
from golf_agents.bot_file.writing import Weights, amended, weights_of, write_bot_file
from golf_env import Rules
from golf_env.moves import PLAIN_VERBS
from golf_env.observers import Observer
from golf_env.rules.scoring import points_per_unit


def refitted(model: bytes, rules: Rules) -> bytes:
    """A slot network's bot file again, for rules that differ only in the match."""
    metadata, _ = check_file("a shipped bot", model)
    observer = observer_in(metadata, rules)
    content = slot_file(weights_of(model), metadata["network"]["shape"], observer)
    return amended(content, calibration=metadata["calibration"])


def slot_file(weights: Weights, shape: Mapping[str, Any], observer: Observer) -> bytes:
    """A slot network's bot file for the observer's rules."""
    wiring = Wiring(observer, shape.get("also_reads", ()))
    return write_bot_file(
        observer.rules,
        weights,
        lambda graph, seen: trace_slots(graph, wiring, seen["observation"]),
        shape,
        observer,
    )


def network_alone(model: bytes, observer: Observer) -> bytes:
    """Of a champion's file, a model from the observer's numbers to the logits and the margin."""
    graph, wiring = Graph(weights_of(model)), Wiring(observer)
    seen = Value(graph, "observation")
    given, *results = (
        helper.make_tensor_value_info(value.name, TensorProto.FLOAT, None)
        for value in (seen, *trace_slots(graph, wiring, seen))
    )
    alone = helper.make_model_gen_version(
        graph.finish([given], results), opset_imports=[helper.make_opsetid("", OPSET)]
    )
    return bytes(alone.SerializeToString())


def trace_slots(graph: Graph, wiring: Wiring, observations: Value) -> tuple[Value, Value]:
    """The logits and the expected margin."""
    slots, spans = wiring.rules.slots, wiring.spans

    def block(name: str) -> Value:
        return observations.columns(spans[name].start, spans[name].stop)

    def rows(name: str) -> Value:
        return block(name).reshape(0, -1, wiring.row_sizes[name])

    if wiring.rule_numbers is not None:
        ordinary = wiring.ordinary(graph.arrays, wiring.rule_numbers, np.concatenate)
        graph.weights |= {name: graph.constant(array) for name, array in ordinary.items()}

    own, layer = rows("own"), graph.linear
    related = [graph.constant(ties) @ own for ties in wiring.ties.values()]
    each = layer(graph.join([own, *related, *map(rows, wiring.by_slot)], 2), "slot_in").relu()
    trunk = layer(graph.join([*map(block, wiring.context), each.sum(1) * (2 / slots)], 1), "trunk_in").relu()
    trunk = layer(trunk, "trunk").relu()
    advised = (layer(each, "slot_head") + layer(trunk, "advice").unsqueeze(1)).relu()
    by_slot = graph.node("Transpose", layer(advised, "slot_out"), perm=[0, 2, 1]).reshape(0, -1)
    plain = layer(trunk, "plain_out")

    heads: dict[tuple[str, ...], Value] = {}
    if wiring.pickers:
        heads[SECRET_VERBS] = layer(advised, "secret_out")
    for name, verbs in wiring.pickers.items():
        advice = layer(trunk, f"pickers.{name}.advice").unsqueeze(1)
        advised_rows = (layer(rows(name), f"pickers.{name}.row_in") + advice).relu()
        heads[verbs] = layer(advised_rows, f"pickers.{name}.out")
    further = {verb: head.pick(index, 2) for verbs, head in heads.items() for index, verb in enumerate(verbs)}
    logits = [by_slot, plain.columns(0, len(PLAIN_VERBS)), *(further[verb] for verb in wiring.further_verbs)]
    joined, margin = graph.join(logits, 1), plain.pick(len(PLAIN_VERBS), 1) * points_per_unit(wiring.rules)
    if "further" not in spans:
        return joined, margin
    numbers, actions = observations.columns(spans["further"].start), wiring.observer.actions
    added = wiring.further_outputs(numbers, layer(trunk, "skip_out"), graph.constant)
    return joined + added.columns(0, actions), margin + added.pick(actions, 1)
