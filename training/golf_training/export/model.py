"""Between a network and the content of its exported file."""

import json
from importlib.metadata import version

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from golf_agents.bot_file.features import Features
from golf_agents.bot_file.format import FORMAT_VERSION, INPUTS, METADATA_KEY
from golf_agents.bot_file.graph import OPSET, WEIGHT_PREFIX, Graph
from golf_agents.bots.trained import TrainedBot
from golf_env import OBSERVATION_VERSION
from golf_env.moves import move_names
from golf_training.networks import Network, build_network

_IR_VERSION = 8
"""The oldest that has `OPSET`, so that old runtimes load the file."""


def to_onnx(network: Network) -> bytes:
    rules, moves = network.rules, move_names(network.rules.slots)
    graph = Graph({name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()})
    features = Features(graph, rules)
    logits, margin = network.trace(graph, features.observation())
    legal = features.given["legal"]
    chances = graph.node("Softmax", logits - (1 - legal) * 1e9, axis=1)
    graph.node("Mul", chances, legal, output="probabilities")
    graph.node("Identity", margin, output="margin")

    sizes = {"slots": rules.slots, "ranks": len(rules.ranks), "moves": len(moves)}
    inputs = [
        helper.make_tensor_value_info(
            name, TensorProto.INT32, ["decisions", *(sizes.get(n, n) for n in shape)]
        )
        for name, shape in INPUTS.items()
    ]
    outputs = [
        helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, ["decisions", len(moves)]),
        helper.make_tensor_value_info("margin", TensorProto.FLOAT, ["decisions"]),
    ]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "golf", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=_IR_VERSION,
        producer_name="golf-env",
        producer_version=version("golf-env"),
    )
    metadata = {
        "format": FORMAT_VERSION,
        "rules": rules.as_file(),
        "ranks": rules.ranks,
        "moves": moves,
        "network": {"observation": OBSERVATION_VERSION, "shape": network.shape},
    }
    helper.set_model_props(model, {METADATA_KEY: json.dumps(metadata)})
    return bytes(model.SerializeToString())


def network_of(bot: TrainedBot) -> Network:
    """The network inside a trained bot, ready to be trained further."""
    network = build_network(bot.rules, bot.metadata["network"]["shape"])
    weights = {
        constant.name.removeprefix(WEIGHT_PREFIX): torch.tensor(numpy_helper.to_array(constant))
        for constant in onnx.load_from_string(bot.model).graph.initializer
        if constant.name.startswith(WEIGHT_PREFIX)
    }
    network.load_state_dict(weights)
    return network
