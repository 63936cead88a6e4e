"""Muon for the hidden layers and Adam for the rest, over one flat vector of weights.

torch's own Muon works in bfloat16, which is slow on most CPUs. One flat gradient is also what
workers exchange.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from golf_training.learner import Average

PLAIN_MOMENTUM, NESTEROV_MOMENTUM, SQUARES_MOMENTUM = 0.9, 0.95, 0.99
MAX_GRADIENT_NORM = 1.0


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


class Weights:
    """Turns a network's parameters into views of one vector."""

    def __init__(self, network: nn.Module) -> None:
        self.parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
        self.vector = nn.utils.parameters_to_vector(self.parameters).detach()
        nn.utils.vector_to_parameters(self.vector, self.parameters)

    def gradient(self, outputs: Sequence[Tensor], slopes: Sequence[Tensor]) -> Tensor:
        """The flat gradient of a loss that has those slopes by the network's outputs."""
        learned = [pair for pair in zip(outputs, slopes, strict=True) if pair[0].requires_grad]
        outputs, slopes = zip(*learned, strict=True)
        parts = torch.autograd.grad(outputs, self.parameters, slopes, materialize_grads=True)
        return torch.cat([part.reshape(-1) for part in parts])


class Optimiser:
    def __init__(self, weights: Weights, average: Average | None, *, decay: float, nesterov: bool) -> None:
        self.weights, self._average, self._decay = weights.vector, average, decay
        self._momentum = NESTEROV_MOMENTUM if nesterov else PLAIN_MOMENTUM
        self._lead = (1 - self._momentum) * nesterov
        """How far the step's direction goes beyond the mean gradient, towards the latest."""
        self.mean, self.squares, self._update = (torch.zeros_like(self.weights) for _ in range(3))
        self._direction = torch.zeros_like(self.weights)
        self.count = torch.zeros((), dtype=torch.int64)
        sizes = [parameter.numel() for parameter in weights.parameters]
        directions, updates = torch.split(self._direction, sizes), torch.split(self._update, sizes)
        self._matrices = [
            (parameter.detach(), direction.view_as(parameter), update.view_as(parameter))
            for parameter, direction, update in zip(weights.parameters, directions, updates, strict=True)
            if parameter.ndim == 2 and min(parameter.shape) > 8
        ]

    def step(self, gradient: Tensor, learning_rate: float) -> None:
        if self._average is not None:
            self._average(gradient)
        norm = float(gradient.norm())
        if not norm < float("inf"):
            raise FloatingPointError("the loss is not finite")
        gradient *= min(1.0, MAX_GRADIENT_NORM / max(norm, 1e-12))
        count = int(self.count.add_(1))
        self.mean.lerp_(gradient, 1 - self._momentum)
        torch.lerp(self.mean, gradient, self._lead, out=self._direction)
        self.squares.lerp_(gradient.square_(), 1 - SQUARES_MOMENTUM)
        spread = (self.squares / (1 - SQUARES_MOMENTUM**count)).sqrt_().add_(1e-7)
        torch.div(self._direction, spread, out=self._update).div_(1 - self._momentum**count)
        for matrix, direction, update in self._matrices:  # Scaled to be as large as Adam's usual step.
            torch.mul(orthogonalise(direction), 0.2 * max(matrix.shape) ** 0.5, out=update)
            if self._decay:
                update.add_(matrix, alpha=self._decay)
        self.weights.sub_(self._update, alpha=learning_rate)

    def state(self) -> dict[str, Tensor]:
        """The live tensors: copy into them to restore."""
        return {"weights": self.weights, "mean": self.mean, "squares": self.squares, "count": self.count}
