"""From a network's logits to the probabilities of the legal actions, and a draw among them."""

import numpy as np

from golf_env.arrays import Floats, Ints, Masks
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.intrinsics import lowest


@compiled
def legal_actions(mask: Masks) -> int:
    """An action mask as bits, since a loop over set bits is much faster than one with a test in it."""
    legal = 0
    for action in range(len(mask)):
        legal |= int(mask[action]) * (1 << action)
    return legal


@compiled
def softmax(logits: Floats, legal: int, probabilities: Floats) -> np.float32:
    """Fills in the legal actions' probabilities. A logit less the result is the log of its probability."""
    highest, total = np.float32(-1e30), np.float32(0)
    pending = legal
    while pending:
        highest = max(highest, logits[lowest(pending)])
        pending &= pending - 1
    pending = legal
    while pending:
        probabilities[lowest(pending)] = np.exp(max(logits[lowest(pending)] - highest, np.float32(-60)))
        total += probabilities[lowest(pending)]
        pending &= pending - 1
    for action in range(len(probabilities)):
        probabilities[action] /= total
    return np.float32(highest + np.log(total))


@kernel
def sample_actions(
    logits: Floats, masks: Masks, draws: Floats, probabilities: Floats, actions: Ints, log_probs: Floats
) -> None:
    """`draws` has a uniform number for each row. `probabilities` is room to work in."""
    for row in range(len(masks)):
        pending, remaining = legal_actions(masks[row]), draws[row]
        normaliser = softmax(logits[row], pending, probabilities[row])
        while pending & (pending - 1) and remaining >= probabilities[row, lowest(pending)]:
            remaining -= probabilities[row, lowest(pending)]
            pending &= pending - 1
        actions[row], log_probs[row] = lowest(pending), logits[row, lowest(pending)] - normaliser
