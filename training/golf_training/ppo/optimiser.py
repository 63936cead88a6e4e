"""Muon for the hidden layers and Adam for the rest, over one flat vector of weights.

torch's own Muon works in bfloat16, which is slow on most CPUs. One flat gradient is also what
workers exchange.
"""

import torch
from torch import Tensor, nn

from golf_training.learner import Average

MOMENTUM, SQUARES_MOMENTUM = 0.9, 0.99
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


class Optimiser:
    def __init__(self, network: nn.Module, average: Average | None) -> None:
        self._parameters, self._average = list(network.parameters()), average
        self.weights = nn.utils.parameters_to_vector(self._parameters).detach()
        nn.utils.vector_to_parameters(self.weights, self._parameters)  # They are now views of one vector.
        self.mean, self.squares = torch.zeros_like(self.weights), torch.zeros_like(self.weights)
        self.count = torch.zeros((), dtype=torch.int64)

    def step(self, loss: Tensor, learning_rate: float) -> None:
        gradient = torch.cat([part.reshape(-1) for part in torch.autograd.grad(loss, self._parameters)])
        if self._average is not None:
            self._average(gradient)
        norm = float(gradient.norm())
        if not norm < float("inf"):
            raise FloatingPointError("the loss is not finite")
        gradient *= min(1.0, MAX_GRADIENT_NORM / max(norm, 1e-12))
        count = int(self.count.add_(1))
        self.mean.lerp_(gradient, 1 - MOMENTUM)
        self.squares.lerp_(gradient.square(), 1 - SQUARES_MOMENTUM)
        spread = (self.squares / (1 - SQUARES_MOMENTUM**count)).sqrt_().add_(1e-7)
        update = self.mean / (1 - MOMENTUM**count) / spread
        sizes = [parameter.numel() for parameter in self._parameters]
        for parameter, mean, part in zip(
            self._parameters, torch.split(self.mean, sizes), torch.split(update, sizes), strict=True
        ):
            if parameter.ndim == 2 and min(parameter.shape) > 8:
                scale = 0.2 * max(parameter.shape) ** 0.5  # As large as Adam's usual step.
                part.view_as(parameter).copy_(orthogonalise(mean.view_as(parameter)) * scale)
        self.weights.sub_(update, alpha=learning_rate)

    def state(self) -> dict[str, Tensor]:
        """The live tensors: copy into them to restore."""
        return {"weights": self.weights, "mean": self.mean, "squares": self.squares, "count": self.count}
