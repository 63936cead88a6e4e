"""Writes ONNX nodes with array syntax.

The graph is built by hand, not traced from torch, so that it uses only operators that every
runtime has, and so that its weights keep their names and can be trained further.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import (
    GraphProto,
    NodeProto,
    TensorProto,
    ValueInfoProto,
    compose,
    helper,
    load_from_string,
    numpy_helper,
)

OPSET = 17
WEIGHT_PREFIX = "network."

_AT_HARD = {"remembered.cards": ["cards"], "remembered.discards": ["discards"], "probabilities": ["chances"]}


class Graph:
    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self.nodes: list[NodeProto] = []
        self.arrays = weights
        self.constants = [
            numpy_helper.from_array(array, WEIGHT_PREFIX + name) for name, array in weights.items()
        ]
        self.weights = {name: Value(self, WEIGHT_PREFIX + name) for name in weights}
        self._known: dict[tuple[object, ...], Value] = {}

    def constant(self, content: Any) -> "Value":
        """Python's numbers become float32; arrays keep their type."""
        array = content if isinstance(content, np.ndarray) else np.asarray(content, np.float32)
        key = (array.dtype, array.shape, array.tobytes())
        if key not in self._known:
            self._known[key] = Value(self, f"c{len(self.constants)}")
            self.constants.append(numpy_helper.from_array(array, self._known[key].name))
        return self._known[key]

    def node(self, operator: str, *inputs: Any, output: str | None = None, **attributes: Any) -> "Value":
        """The same step is written only once."""
        names = [(item if isinstance(item, Value) else self.constant(item)).name for item in inputs]
        if (key := (operator, *names, output, str(attributes))) not in self._known:
            self._known[key] = Value(self, output or f"v{len(self.nodes)}")
            self.nodes.append(helper.make_node(operator, names, [self._known[key].name], **attributes))
        return self._known[key]

    def join(self, parts: Sequence["Value"], axis: int) -> "Value":
        return self.node("Concat", *parts, axis=axis)

    def linear(self, inputs: "Value", layer: str) -> "Value":
        """Applies the `torch.nn.Linear` of that name."""
        product = self.node("MatMul", inputs, self.node("Transpose", self.weights[f"{layer}.weight"]))
        return product + self.weights[f"{layer}.bias"] if f"{layer}.bias" in self.weights else product

    def include(self, other: GraphProto, inputs: Mapping[str, "Value"]) -> list["Value"]:
        """The outputs of another graph of `OPSET`, given its inputs by name."""
        prefix = f"g{len(self.nodes)}."
        for name, value in inputs.items():
            self.node("Identity", value, output=prefix + name)
        renamed = compose.add_prefix_graph(other, prefix)
        self.nodes += renamed.node
        self.constants += renamed.initializer
        return [Value(self, output.name) for output in renamed.output]

    def finish(self, inputs: Sequence[ValueInfoProto], outputs: Sequence[ValueInfoProto]) -> GraphProto:
        """The graph, with all its weights but without the nodes and constants that no output needs."""
        nodes, needed = _needed(self.nodes, outputs)
        needed |= {WEIGHT_PREFIX + name for name in self.arrays}
        constants = [constant for constant in self.constants if constant.name in needed]
        return helper.make_graph(nodes, "golf", inputs, outputs, constants)


def without_lapses(content: bytes) -> bytes:
    """A bot file's model for `hard` alone, which is faster. Python adds the lapses of other levels itself."""
    model = load_from_string(content)
    if any(node.output == ["chances"] for node in model.graph.node):
        for node in model.graph.node:
            node.input[:] = _AT_HARD.get(node.output[0], list(node.input))
        nodes, _ = _needed(model.graph.node, model.graph.output)
        del model.graph.node[:]
        model.graph.node.extend(nodes)
    return bytes(model.SerializeToString())


def _needed(
    nodes: Sequence[NodeProto], outputs: Sequence[ValueInfoProto]
) -> tuple[list[NodeProto], set[str]]:
    """The nodes that those outputs depend on, and the names of all the tensors."""
    names = {output.name for output in outputs}
    for node in reversed(nodes):
        if names.intersection(node.output):
            names.update(filter(None, node.input))
    return [node for node in nodes if names.intersection(node.output)], names


def whole(*numbers: int) -> NDArray[np.int64]:
    return np.array(numbers, np.int64)


@dataclass(frozen=True)
class Value:
    """A tensor in a graph. Arithmetic is in float32, and comparisons give 0 or 1."""

    graph: Graph
    name: str

    def __add__(self, other: Any) -> "Value":
        return self.graph.node("Add", self, other)

    def __sub__(self, other: Any) -> "Value":
        return self.graph.node("Sub", self, other)

    def __rsub__(self, other: Any) -> "Value":
        return self.graph.node("Sub", other, self)

    def __mul__(self, other: Any) -> "Value":
        return self.graph.node("Mul", self, other)

    def __truediv__(self, other: Any) -> "Value":
        return self.graph.node("Div", self, other)

    def __mod__(self, other: Any) -> "Value":
        return self.graph.node("Mod", self, other, fmod=1)

    def equals(self, other: Any) -> "Value":
        return self.graph.node("Equal", self, other).floats()

    def at_least(self, other: Any) -> "Value":
        return self.graph.node("GreaterOrEqual", self, other).floats()

    def cap(self, limit: Any) -> "Value":
        return self.graph.node("Min", self, limit)

    def floor(self, limit: Any) -> "Value":
        return self.graph.node("Max", self, limit)

    def relu(self) -> "Value":
        return self.graph.node("Relu", self)

    def floats(self) -> "Value":
        return self.graph.node("Cast", self, to=TensorProto.FLOAT)

    def integers(self) -> "Value":
        return self.graph.node("Cast", self, to=TensorProto.INT32)

    def indices(self) -> "Value":
        return self.graph.node("Cast", self, to=TensorProto.INT64)

    def sum(self, axis: int, keep: bool = False) -> "Value":
        return self.graph.node("ReduceSum", self, whole(axis), keepdims=int(keep))

    def mean(self, axis: int, keep: bool = False) -> "Value":
        return self.graph.node("ReduceMean", self, axes=[axis], keepdims=int(keep))

    def max(self, axis: int, keep: bool = False) -> "Value":
        return self.graph.node("ReduceMax", self, axes=[axis], keepdims=int(keep))

    def min(self, axis: int, keep: bool = False) -> "Value":
        return self.graph.node("ReduceMin", self, axes=[axis], keepdims=int(keep))

    def reshape(self, *shape: int) -> "Value":
        """0 keeps an axis as it is."""
        return self.graph.node("Reshape", self, whole(*shape))

    def unsqueeze(self, axis: int) -> "Value":
        return self.graph.node("Unsqueeze", self, whole(axis))

    def columns(self, start: int, stop: int = 2**31) -> "Value":
        """A slice of axis 1."""
        return self.graph.node("Slice", self, whole(start), whole(stop), whole(1))

    def pick(self, index: int, axis: int) -> "Value":
        return self.graph.node("Gather", self, np.array(index, np.int64), axis=axis)

    def take(self, indices: "Value", axis: int) -> "Value":
        """As `numpy.take_along_axis`."""
        return self.graph.node("GatherElements", self, indices, axis=axis)

    def look_up(self, table: "Value") -> "Value":
        """The table's row for each of these numbers."""
        return self.graph.node("Gather", table, self.indices(), axis=0)

    def __matmul__(self, other: Any) -> "Value":
        return self.graph.node("MatMul", self, other)
