"""Any torch module as an ONNX graph that a bot file can hold, by torch's exporter."""

import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

import onnx
import torch
from torch import Tensor, nn
from torch.nn.utils.parametrize import ParametrizationList
from torch.overrides import TorchFunctionMode

from golf_agents import BotError
from golf_agents.bot_file.graph import OPSET


def traced(network: nn.Module, example: Mapping[str, Tensor]) -> onnx.GraphProto:
    """`network.read` as a graph for any number of rows. Its inputs are named as in `example`."""
    file, reading = io.BytesIO(), _Reading(network, list(example))
    try:
        # The check against the module replaces the warnings' guesses.
        with warnings.catch_warnings(action="ignore"), ExitStack() as stack:
            for part in network.modules():
                if isinstance(part, ParametrizationList):  # Its result is a weight like any other.
                    stack.enter_context(patch.dict(vars(part), forward=part().detach().clone))
            if any(isinstance(part, torch.jit.ScriptModule) for part in network.modules()):
                reading = torch.jit.trace(reading, tuple(example.values()), check_trace=False)  # type: ignore[no-untyped-call]
            torch.onnx.export(
                reading,
                tuple(example.values()),
                file,  # type: ignore[arg-type]
                dynamo=False,
                opset_version=OPSET,
                input_names=list(example),
                dynamic_axes={name: {0: "decisions"} for name in example},
                operator_export_type=torch.onnx.OperatorExportTypes.ONNX_FALLTHROUGH,
            )
    except Exception as error:  # The exporter's errors have no base class of their own.
        cause = str(error).partition("\n")[0][:300]
        raise BotError(f"torch's ONNX exporter cannot take the module: {cause}") from error
    return onnx.load_from_string(file.getvalue()).graph


class _Reading(nn.Module):
    """Takes the parts of an observation by position, as the exporter passes them."""

    def __init__(self, network: nn.Module, names: Sequence[str]) -> None:
        super().__init__()
        self.network: Any = network
        self.names = names

    def forward(self, *parts: Tensor) -> Any:
        with patch("builtins.len", _length), _PlainOperations():
            return self.network.read(dict(zip(self.names, parts, strict=True)))


def _length(sized: Any, builtin: Callable[[Any], int] = len) -> int:
    """A trace follows `size`, but would keep the example's `len` as a constant."""
    return sized.size(0) if isinstance(sized, Tensor) else builtin(sized)


class _PlainOperations(TorchFunctionMode):
    """Rewrites common operations that the exporter lacks or turns into branches.

    Under any such mode, attention also leaves its fused path, which cannot be exported.
    """

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return _PLAIN.get(func, func)(*args, **kwargs or {})


def _squeeze(input: Tensor, dim: int | Sequence[int] | None = None) -> Tensor:
    asked = range(input.ndim) if dim is None else [dim] if isinstance(dim, int) else dim
    for axis in sorted((axis % input.ndim for axis in asked), reverse=True):
        if input.size(axis) == 1:
            input = input.select(axis, 0)
    return input


def _rms_norm(
    input: Tensor, normalized_shape: Sequence[int], weight: Tensor | None = None, eps: float | None = None
) -> Tensor:
    squares = input.square().mean(list(range(-len(normalized_shape), 0)), keepdim=True)
    scaled = input / (squares + (torch.finfo(input.dtype).eps if eps is None else eps)).sqrt()
    return scaled if weight is None else scaled * weight


_PLAIN: dict[Any, Any] = {
    Tensor.squeeze: _squeeze,
    torch.squeeze: _squeeze,
    nn.functional.rms_norm: _rms_norm,
}
