"""PPO's loss and its slopes by the network's outputs, in one compiled pass. Autograd takes it from there.

    loss = -min(ratio * advantage, clip(ratio, 1 - clip, 1 + clip) * advantage)
           + value_weight * ((value - return) / unit) ** 2 - entropy_weight * entropy

A test holds the slopes equal to those that autograd finds for this formula.
"""

from typing import NamedTuple

import numpy as np
from torch import Tensor

from golf_env.arrays import Floats, Ints, Masks
from golf_env.engine.compiler import kernel
from golf_env.engine.intrinsics import lowest
from golf_training.ppo.sampling import legal_actions, softmax

FIGURES = ("policy_loss", "value_loss", "entropy", "kl")


class Batch(NamedTuple):
    """What the loss needs of each decision."""

    actions: Ints
    log_probs: Floats
    """Of those actions, when they were chosen."""
    advantages: Floats
    returns: Floats
    weights: Floats
    """Each decision's loss counts this many times."""

    def at(self, rows: Ints | slice) -> "Batch":
        return Batch._make(column[rows] for column in self)


class Terms(NamedTuple):
    clip: float
    entropy_weight: float
    value_weight: float
    unit: float
    """The points in which the value's error is measured."""


@kernel
def loss_slopes(
    terms: Terms,
    batch: Batch,
    masks: Masks,
    logits: Floats,
    values: Floats,
    logit_slopes: Floats,
    value_slopes: Floats,
) -> tuple[float, float, float, float]:
    """Fills the slopes, which start at zero, of the summed loss. Returns the sums of FIGURES."""
    policy_losses = value_losses = entropies = divergences = 0.0
    for row in range(len(masks)):
        own, slopes, legal = logits[row], logit_slopes[row], legal_actions(masks[row])
        normaliser = softmax(own, legal, slopes)  # The slopes hold the probabilities for now.
        entropy, pending = 0.0, legal
        while pending:
            entropy -= slopes[lowest(pending)] * (own[lowest(pending)] - normaliser)
            pending &= pending - 1

        action, advantage, weight = batch.actions[row], batch.advantages[row], batch.weights[row]
        log_ratio = own[action] - normaliser - batch.log_probs[row]
        ratio = np.exp(log_ratio)
        clipped = min(ratio, 1 + terms.clip) if advantage > 0 else max(ratio, 1 - terms.clip)
        pull = ratio * advantage if clipped == ratio else 0.0
        while legal:
            log_prob = own[lowest(legal)] - normaliser
            slopes[lowest(legal)] *= weight * (pull + terms.entropy_weight * (log_prob + entropy))
            legal &= legal - 1
        slopes[action] -= weight * pull

        error = (values[row] - batch.returns[row]) / terms.unit
        value_slopes[row] = weight * 2 * terms.value_weight * error / terms.unit

        policy_losses -= weight * clipped * advantage
        value_losses += weight * error * error
        entropies += weight * entropy
        divergences += weight * (ratio - 1 - log_ratio)
    return policy_losses, value_losses, entropies, divergences


def imitation_slopes(logits: Tensor, taught: Tensor, masks: Tensor) -> Tensor:
    """The slopes, by the logits, of their cross-entropy with a teacher's logits over the legal actions."""
    illegal = (masks - 1) * 1e4
    return (logits + illegal).softmax(1) - (taught + illegal).softmax(1)
