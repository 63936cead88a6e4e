"""Generalised advantage estimates along each seat's own decisions."""

from golf_env.arrays import Floats, Ints
from golf_env.engine.compiler import kernel

WAITING = -1
"""The seat has not moved again yet, so the decision cannot be judged."""
FINAL = -2
"""The deal ended before the seat moved again."""


@kernel
def estimate_advantages(
    values: Floats, rewards: Floats, successors: Ints, gae_lambda: float, advantages: Floats
) -> None:
    """`successors` has the position of the same seat's next decision, or WAITING or FINAL. Gamma is 1."""
    for index in range(len(values) - 1, -1, -1):
        successor = successors[index]
        if successor == WAITING:
            advantages[index] = 0
        elif successor == FINAL:
            advantages[index] = rewards[index] - values[index]
        else:
            advantages[index] = values[successor] - values[index] + gae_lambda * advantages[successor]
