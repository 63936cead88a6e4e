"""Generalised advantage estimates along each seat's own decisions, and a draw of the telling ones."""

import numpy as np

from golf_env.arrays import Floats, Ints
from golf_env.engine.compiler import kernel

NO_DECISION = -1
"""In place of a position: the seat has not moved in this deal."""
WAITING = -1
"""The seat has not moved again yet, so the decision cannot be judged."""
FINAL = -2
"""The deal ended before the seat moved again."""

LEAST_SURPRISE = 0.2
"""Is added to each advantage's size, in standard deviations, so that no decision's weight gets large."""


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
            surprise = rewards[index] + values[successor] - values[index]
            advantages[index] = surprise + gae_lambda * advantages[successor]


def draw_telling(advantages: Floats, count: int, random: np.random.Generator) -> tuple[Ints, Floats]:
    """The positions of `count` decisions, and weights under which their mean estimates the mean of all.

    A decision's gradient is about as large as its advantage, so the many that turned out as expected
    add little. Each is drawn in proportion to its advantage's size, by priority sampling.
    """
    if count == len(advantages):
        return np.arange(count), np.ones(count, np.float32)
    sizes = np.abs(advantages) + LEAST_SURPRISE
    priorities = sizes / (1 - random.random(len(sizes)))
    order = np.argpartition(-priorities, count)
    drawn = np.sort(order[:count])  # A partition's order differs between processors.
    weights = np.maximum(1, priorities[order[count]] / sizes[drawn]) * count / len(sizes)
    return drawn, weights.astype(np.float32)
