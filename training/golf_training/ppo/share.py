"""One share of a batch: the decisions made at some tables, judged and cut into minibatches."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from golf_env.arrays import Floats, Ints
from golf_env.observers import Observation
from golf_training.ppo.advantages import WAITING, draw_telling, estimate_advantages
from golf_training.ppo.loss import Batch
from golf_training.ppo.luck import without_luck
from golf_training.ppo.rollout import Rollout
from golf_training.ppo.settings import PpoSettings


class Share(NamedTuple):
    steps: int
    """The decisions that were judged."""
    figures: dict[str, float]
    spread: float
    """The standard deviation of the advantages, in points."""
    seen: Observation
    """The rollout's own arrays, which its next batch overwrites."""
    batch: Batch
    minibatches: Sequence[Ints | slice]
    """The rows of each, through all epochs."""

    def packed(self, room: Floats) -> "Share":
        """A copy with the minibatches one after another. Its observations are in `room`, not in `seen`."""
        minibatches = [np.asarray(rows) for rows in self.minibatches]
        order = np.concatenate(minibatches)
        self.seen["observation"].take(order, axis=0, out=room[: len(order)], mode="clip")
        seen = {name: array[order] for name, array in self.seen.items() if name != "observation"}
        cuts = np.cumsum([0, *map(len, minibatches)]).tolist()
        slices = [slice(*ends) for ends in pairwise(cuts)]
        return self._replace(seen=seen, batch=self.batch.at(order), minibatches=slices)


def gather_share(rollout: Rollout, settings: PpoSettings, random: np.random.Generator) -> Share:
    figures = rollout.gather(random)
    columns, seen = rollout.experience.columns, rollout.experience.seen
    values, successors = columns["values"], columns["successors"]
    advantages, weights = np.empty_like(values), np.zeros_like(values)
    rewards = columns["rewards"]
    if settings.cancel_luck:
        estimate_advantages(values, rewards, successors, 0.0, advantages)
        rewards = without_luck(rewards, advantages, columns["luck"] * (successors != WAITING))
    estimate_advantages(values, rewards, successors, settings.gae_lambda, advantages)
    judged, returns = np.flatnonzero(successors != WAITING), values + advantages
    figures["explained_variance"] = float(1 - advantages[judged].var() / (returns[judged].var() + 1e-9))
    spread = advantages[judged].std() + 1e-6
    advantages /= spread

    count = max(round(settings.learned_share * len(judged)), settings.minibatches)
    drawn, their_weights = draw_telling(advantages[judged], count, random)
    weights[judged[drawn]] = their_weights
    batch = Batch(columns["actions"], columns["log_probs"], advantages, returns, weights)
    orders = [random.permutation(judged[drawn]) for _ in range(settings.epochs)]
    minibatches = [rows for order in orders for rows in np.array_split(order, settings.minibatches)]
    return Share(len(judged), figures, float(spread), seen, batch, minibatches)
