"""What the JavaScript evaluator accepts, it computes as onnxruntime does."""

import json
import re
import subprocess
from base64 import b64encode
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from golf_agents.bot_file.runtime import open_session

SOURCE = (Path(__file__).parents[2] / "js" / "src" / "onnx" / "operators.ts").read_text(encoding="utf-8")
OPERATORS = re.findall(r"^  ([A-Z]\w+): ", SOURCE, re.MULTILINE)
TYPES = ["float32"] * 12 + ["float64", "float16", "int64", "int32", "int16", "int8", "uint8", "bool"]
FLOATS = [0, 0, 1, -1, 2, 3, 0.3, -0.7, 2.5, -7.25, 300.3]
WHOLE = [0, 1, -1, 2, -3, 7, 100]
EXTREMES = {"f": [np.inf, -np.inf, 1e10, -3e9], "i": [2**31 - 1, -(2**31), 2**40 + 1, 70_000]}
CHOICES = 3
"""The model's one input picks among as many contents for each operand that varies."""


class Case:
    """A model of one node, with random operands, types and attributes. Not all are valid."""

    def __init__(self, operator, seed):
        self.random, self.nodes, self.constants = Random(f"{operator} {seed}"), [], []
        self.type, self.is_extreme = self.random.choice(TYPES), self.sometimes(0.2)
        self.dims = [
            self.random.choice([1, 2, 2, 3, 3, 4] * 5 + [0])
            for _ in range(self.random.choice([0, 1, 2, 2, 3, 3]))
        ]
        self.extremes = 2 if re.search("Sum|Mean|MatMul", operator) else 4  # Large terms cancel by rounding.
        inputs, attributes = self.operands(operator)
        self.nodes.append(helper.make_node(operator, inputs, ["y"], **attributes))
        graph = helper.make_graph(
            self.nodes,
            "case",
            [helper.make_tensor_value_info("x", TensorProto.INT32, [1])],
            [helper.make_empty_tensor_value_info("y")],
            [numpy_helper.from_array(np.array(0), "zero"), *self.constants],
        )
        opset = self.random.choice([17] * 30 + [11, 18])
        self.model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=8)

    def sometimes(self, chance):
        return self.random.random() < chance

    def operand(self, make, varies):
        """`make` gives an array of the same shape each time."""
        name = f"c{len(self.constants)}"
        if not self.sometimes(varies):
            self.constants.append(numpy_helper.from_array(np.asarray(make()), name))
            return name
        self.constants.append(numpy_helper.from_array(np.stack([make() for _ in range(CHOICES)]), name))
        self.nodes.append(helper.make_node("Gather", ["x", "zero"], [f"{name}.x"]))
        self.nodes.append(helper.make_node("Gather", [name, f"{name}.x"], [f"{name}.picked"]))
        return f"{name}.picked"

    def data(self, dims):
        kind = "f" if "float" in self.type else "i"
        numbers = (FLOATS if kind == "f" else WHOLE) + EXTREMES[kind][: self.extremes] * self.is_extreme

        def make():
            with np.errstate(over="ignore"):
                return (
                    np.array(self.random.choices(numbers, k=int(np.prod(dims))))
                    .astype(self.type)
                    .reshape(dims)
                )

        return self.operand(make, 0.7)

    def whole(self, make, varies=0.1):
        return self.operand(lambda: np.array(make(), np.int64), varies)

    def indices(self, dims, length):
        reach = max(length, 1) + self.sometimes(0.1)
        return self.whole(
            lambda: np.reshape(
                [self.random.randrange(-reach, reach) for _ in range(int(np.prod(dims)))], dims
            ),
            0.7,
        )

    def axis(self, rank=None):
        rank = max(len(self.dims) if rank is None else rank, 1)
        return self.random.randrange(-rank, rank)

    def axes(self, count, rank):
        return [
            axis - rank * self.sometimes(0.3) for axis in self.random.sample(range(rank), min(count, rank))
        ]

    def broadcasting(self, dims):
        return [1 if self.sometimes(0.3) else each for each in dims[self.random.randint(0, len(dims)) :]]

    def some(self, **attributes):
        return {name: value for name, value in attributes.items() if value != [] and self.sometimes(0.6)}

    def rarely(self, **attributes):
        return attributes if self.sometimes(0.1) else {}

    def operands(self, operator):
        random, dims, rank = self.random, self.dims, len(self.dims)
        x, axis, count = self.data(dims), self.axis(), random.randint(0, len(self.dims))
        along = dims[axis] if dims else 1
        resized = [random.randint(1, 3) if at == axis % rank else each for at, each in enumerate(dims)]
        match operator:
            case "Cast":
                return [x], {"to": helper.np_dtype_to_tensor_dtype(np.dtype(random.choice(TYPES[10:])))}
            case "LeakyRelu" | "Elu":
                return [x], self.some(alpha=random.choice([0.0, 0.2, -2.0]))
            case "Add" | "Sub" | "Mul" | "Div" | "Mod" | "Equal" | "GreaterOrEqual":
                if operator in ("Div", "Mod") and "float" not in self.type:
                    other = self.operand(
                        lambda: np.array(3).astype(self.type), 0
                    )  # Zero would end the process.
                else:
                    other = self.data(self.broadcasting(dims))
                    x, other = random.sample([x, other], 2)
                return [x, other], self.some(fmod=1) if operator == "Mod" else {}
            case "Min" | "Max":
                return [
                    x,
                    *(self.data(self.broadcasting(dims)) for _ in range(random.choice([0, 1, 1, 2]))),
                ], {}
            case "ReduceSum":
                axes = [self.whole(lambda: self.axes(count, rank))] if self.sometimes(0.8) else []
                return [x, *axes], self.some(keepdims=random.randint(0, 1)) | self.rarely(
                    noop_with_empty_axes=1
                )
            case "ReduceMin" | "ReduceMax" | "ReduceMean":
                return [x], self.some(axes=self.axes(count, rank), keepdims=random.randint(0, 1))
            case "CumSum":
                return [x, self.whole(self.axis)], self.rarely(exclusive=1) | self.rarely(reverse=1)
            case "Softmax":
                return [x], self.some(axis=axis)
            case "MatMul":
                other = (
                    dims[-1:]
                    if self.sometimes(0.2)
                    else [*self.broadcasting(dims[:-2] or [2]), *dims[-1:], 3]
                )
                return [x, self.data(other)], {}
            case "Shape":
                return [x], self.rarely(start=1) | self.rarely(end=-1)
            case "Range":
                numbers = ([0, 1, -2.5], [4, 7.5, -3], [1, 2, 0.5, -1] if "float" in self.type else [1, 2])
                return [
                    self.operand(lambda of=of: np.array(random.choice(of)).astype(self.type), 0.1)
                    for of in numbers
                ], {}
            case "Reshape":
                shapes = [[0, -1], [-1, 1], [along, -1], [-1, 0], [1, int(np.prod(dims))]]
                return [x, self.whole(lambda: random.choice(shapes))], self.rarely(allowzero=1)
            case "Unsqueeze":
                return [x, self.whole(lambda: self.axes(count + 1, rank + count + 1))], {}
            case "Transpose":
                return [x], self.some(perm=random.sample(range(rank), rank))
            case "Slice":
                edges = [*range(-6, 7), 2**31, 2**63 - 1, -(2**63) + 1]
                parts = [self.whole(lambda: random.choices(edges, k=count)) for _ in range(2)]
                parts.append("" if self.sometimes(0.1) else self.whole(lambda: self.axes(count, rank)))
                parts.append(self.whole(lambda: random.choices([1, 2, -1, -2], k=count)))
                return [x, *parts[: random.choice([2, 3, 4, 4])]], {}
            case "Concat":
                return [x, *(self.data(resized) for _ in range(random.randint(0, 2)))], {"axis": axis}
            case "Gather":
                return [x, self.indices([2] * random.randint(0, 2), along)], {"axis": axis}
            case "GatherElements":
                smaller = [max(each - self.sometimes(0.2), 1) for each in resized]
                return [x, self.indices(smaller, along)], {"axis": axis}
            case "GatherND":
                batch, depth = random.randint(0, max(rank - 1, 0)), random.choice([1, 1, 1, 2])
                shape = [*dims[:batch], *[2] * random.randint(0, 1), depth]
                return [x, self.indices(shape, min(dims[batch : batch + depth], default=1))], {
                    "batch_dims": batch
                }
        return [x], {}

    def expected(self):
        """For each input the result, or None if onnxruntime fails on it; nothing if the model is invalid."""
        try:
            session = open_session(self.model.SerializeToString())
        except Exception:
            return None
        results = []
        for choice in range(CHOICES):
            try:
                results.append(session.run(["y"], {"x": np.array([choice], np.int32)})[0])
            except Exception:
                results.append(None)
        return results


@pytest.mark.parametrize("seeds", [range(60), pytest.param(range(60, 1500), marks=pytest.mark.slow)], ids=str)
def test_every_operator_agrees_with_onnxruntime_or_is_refused(package, seeds):
    cases = {(operator, seed): Case(operator, seed) for operator in OPERATORS for seed in seeds}
    expected = {key: results for key, case in cases.items() if (results := case.expected())}
    jobs = [
        {
            "model": b64encode(cases[key].model.SerializeToString()).decode(),
            "runs": [[n] for n in range(CHOICES)],
        }
        for key in expected
    ]
    command = ["node", package / "test" / "evaluate.js"]
    found = json.loads(
        subprocess.run(command, input=json.dumps(jobs).encode(), stdout=subprocess.PIPE, check=True).stdout
    )
    agreed, wrong = Counter(), []
    for key, results in zip(expected, found, strict=True):
        for ours, theirs in zip(results, expected[key], strict=True):
            if ours is None:
                continue
            data = np.array(ours["data"], np.float64)
            tolerance = 1e-5 if theirs is not None and theirs.dtype.kind == "f" else 0
            if (
                theirs is not None
                and tuple(ours["dims"]) == theirs.shape
                and np.allclose(data, theirs.ravel(), tolerance, tolerance * 10, equal_nan=True)
            ):
                agreed[key[0]] += 1
            else:
                wrong.append((key, ours, theirs))
    assert not wrong, (Counter(key[0] for key, _, _ in wrong), wrong[:5])
    assert len(OPERATORS) > 30
    assert min(agreed[operator] for operator in OPERATORS) >= len(seeds) // 6, agreed
