"""`refit_values`: corrects a batch's values by least squares, before they judge its moves."""

from collections.abc import Callable
from dataclasses import replace

import torch
from torch import Tensor

from golf_training.collector import Rollout

ROUNDS = 4
"""Each carries what the rewards say some decisions further back."""
RIDGE = 100
"""The values as they were weigh as much as about this many decisions, for each hidden unit."""


def refitted(rollout: Rollout, advantages_in: Callable[[Rollout], Tensor]) -> Rollout:
    """With the values of a head that is fitted to this batch alone, from the `hidden` units of its decisions.

    This is least-squares policy evaluation (Nedić and Bertsekas, 2003). An advantage that the position
    predicts, whatever the move, is an error of the values.
    """
    units = torch.nn.functional.pad(rollout["hidden"], (0, 1), value=1)
    known = units * rollout.has_target[:, None]
    ridge = RIDGE * units.square().mean() * torch.eye(units.shape[1], device=units.device)
    inverse = torch.linalg.inv(known.T @ known + ridge)
    for _ in range(ROUNDS):
        values = rollout["value"] + units @ (inverse @ (advantages_in(rollout) @ known))
        rollout = replace(rollout, columns=rollout.columns | {"value": values})
    return rollout
