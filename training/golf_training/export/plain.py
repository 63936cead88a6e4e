"""Any module as an eager one in float32, whatever wraps it and however torch is set."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from golf_agents import BotError

_IN_FLOAT32: dict[Any, Any] = dict.fromkeys((Tensor.double, Tensor.half, Tensor.bfloat16), Tensor.float)


@contextmanager
def plain(module: nn.Module) -> Iterator[None]:
    """Afterwards the module has its own tensors back. Compiled code runs eagerly while FX seems to trace."""
    tensors = [
        (part, name, tensor)
        for part in module.modules()
        for name, tensor in (*part._parameters.items(), *part._buffers.items(), *vars(part).items())
        if isinstance(tensor, Tensor) and not nn.parameter.is_lazy(tensor) and tensor.is_floating_point()
    ]
    device = next((tensor.device for *_, tensor in tensors), torch.device("cpu"))
    if device.type == "meta":
        raise BotError("the module is on the device `meta`, so it has no weights; load them first")
    with ExitStack() as stack, torch.inference_mode(False), torch.no_grad():
        stack.enter_context(patch("torch.fx._symbolic_trace._is_fx_tracing_flag", True))
        stack.enter_context(patch("torch._dynamo.config.error_on_nested_fx_trace", False))
        stack.callback(torch.set_default_dtype, torch.get_default_dtype())
        torch.set_default_dtype(torch.float32)
        for part in module.modules():
            if isinstance(part, nn.DataParallel | nn.parallel.DistributedDataParallel):
                stack.enter_context(patch.dict(vars(part), forward=part.module))
            elif "train" in vars(part):  # What `torch.export` makes has one that only raises.
                stack.enter_context(patch.dict(vars(part), train=bool))
            elif isinstance(part, torch.jit._script.RecursiveScriptModule):  # A frozen one lacks its type.
                kind = torch._C.ConcreteModuleType.from_jit_type(part._c._type())
                stack.enter_context(patch.dict(vars(part), _concrete_type=kind))
        for part, name, old in tensors:
            if old.dtype != torch.float32 or old.is_inference():
                stack.callback(setattr, part, name, old)
                new = old.to(torch.float32, copy=True)
                setattr(part, name, nn.Parameter(new) if isinstance(old, nn.Parameter) else new)
        converts = any(old.dtype != torch.float32 for *_, old in tensors)
        with device, torch.autocast(device.type, enabled=False), _Float32(device.type, converts):
            yield


class _Float32(TorchFunctionMode):
    """Undoes a module's own autocast; and if its weights were converted, its casts to their former type."""

    def __init__(self, device: str, converts: bool) -> None:
        self.device, self.converts = device, converts

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        torch.set_autocast_enabled(self.device, False)
        result = (_IN_FLOAT32.get(func, func) if self.converts else func)(*args, **kwargs or {})
        is_other = self.converts and isinstance(result, Tensor) and result.is_floating_point()
        return result.float() if is_other else result
