"""Reads the learners' state in checkpoints of formats 1 and 2, which is one flat list of tensors.

The optimiser and the snapshots carry over. The deals that were in progress do not.
"""

from typing import Any

from torch import Tensor, nn


def migrated(flat: dict[str, Tensor], network: nn.Module, steps: int) -> list[dict[str, Any]]:
    """One rank's `state_dict`, as it would be today. `steps` are those that the checkpoint claims."""
    if steps != (stored := sum(int(flat[key]) for key in flat if key.rpartition("/")[2] == "steps")):
        raise ValueError(f"its state is of step {stored:,}")
    learned = [parameter for parameter in network.parameters() if parameter.requires_grad]
    moments: dict[int, dict[str, Tensor]] = {}
    if "optimiser.mean" in flat:  # Each moment was one vector.
        sizes = [parameter.numel() for parameter in learned]
        means, squares = (flat[f"optimiser.{name}"].split_with_sizes(sizes) for name in ("mean", "squares"))
        for index, parameter in enumerate(learned):
            parts = {
                "exp_avg": means[index].view_as(parameter),
                "exp_avg_sq": squares[index].view_as(parameter),
            }
            moments[index] = {"step": flat["optimiser.count"], **parts}
    else:
        for key, tensor in _under("optimiser.", flat).items():
            place, name = key.split(".")
            moments.setdefault(int(place), {})[name] = tensor
    return [{"optimizer": moments, "snapshots": _under("snapshots.", flat)}]


def _under(prefix: str, flat: dict[str, Tensor]) -> dict[str, Tensor]:
    return {key.removeprefix(prefix): tensor for key, tensor in flat.items() if key.startswith(prefix)}
