"""Muon (Jordan et al., 2024) for the hidden layers, and Adam for the other parameters.

torch's own Muon takes matrices alone, and works in bfloat16, which is slow on most CPUs.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

PLAIN_MOMENTUM, NESTEROV_MOMENTUM, SQUARES_MOMENTUM = 0.9, 0.95, 0.99


class Muon(torch.optim.Optimizer):
    """A parameter's state has the names that Adam's has."""

    def __init__(
        self, parameters: Iterable[Tensor], lr: float = 0.008, weight_decay: float = 0, nesterov: bool = True
    ) -> None:
        super().__init__(parameters, {"lr": lr, "weight_decay": weight_decay, "nesterov": nesterov})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        [group] = self.param_groups
        rate, momentum = group["lr"], NESTEROV_MOMENTUM if group["nesterov"] else PLAIN_MOMENTUM
        for parameter in group["params"]:
            if (gradient := parameter.grad) is None:
                continue
            if not (state := self.state[parameter]):
                state.update(
                    step=0, exp_avg=torch.zeros_like(gradient), exp_avg_sq=torch.zeros_like(gradient)
                )
            state["step"] = step = int(state["step"]) + 1
            mean = state["exp_avg"].lerp_(gradient, 1 - momentum)
            direction = mean.lerp(gradient, 1 - momentum) if group["nesterov"] else mean
            if parameter.ndim == 2 and min(parameter.shape) > 8:
                size = 0.2 * max(parameter.shape) ** 0.5  # As large as Adam's usual step.
                parameter.mul_(1 - rate * group["weight_decay"])
                parameter.sub_(orthogonalise(direction), alpha=rate * size)
            else:
                squares = state["exp_avg_sq"].lerp_(gradient.square(), 1 - SQUARES_MOMENTUM)
                spread = (squares / (1 - SQUARES_MOMENTUM**step)).sqrt_().add_(1e-7)
                parameter.addcdiv_(direction, spread, value=-rate / (1 - momentum**step))


def orthogonalise(matrix: Tensor) -> Tensor:
    """Brings a matrix's singular values close to 1, by Newton-Schulz steps."""
    tall = matrix.shape[0] > matrix.shape[1]
    result: Tensor = (matrix.T if tall else matrix) / (matrix.norm() + 1e-12)
    for _ in range(4):
        gram = result @ result.T
        result = torch.addmm(
            result, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), result, beta=3.4445
        )
    return result.T if tall else result
