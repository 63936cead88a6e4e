"""One share of a batch: its tables, the decisions made there, and the gradient that they give."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from golf_env.arrays import Ints
from golf_training.networks import Network
from golf_training.networks.slots import points_per_unit
from golf_training.ppo.advantages import WAITING, draw_telling, estimate_advantages
from golf_training.ppo.loss import FIGURES, Batch, Terms, loss_slopes
from golf_training.ppo.optimiser import Optimiser
from golf_training.ppo.rollout import Rollout
from golf_training.ppo.settings import PpoSettings


class Minibatch(NamedTuple):
    share: "Share"
    rows: Ints


class Share:
    """Shares have nothing in common but the network's weights, so each can have a thread."""

    def __init__(self, network: Network, rollout: Rollout, settings: PpoSettings) -> None:
        self.network, self.rollout, self._settings = network, rollout, settings
        self._unit = points_per_unit(network.rules)
        self.figures: dict[str, float] = {}
        """About the latest batch, and the latest minibatch's loss."""

    def gather(self, random: np.random.Generator) -> list[Minibatch]:
        """Plays, judges the decisions, and returns the minibatches of all epochs."""
        settings = self._settings
        self.figures = self.rollout.gather(self.network, random)
        experience = self.rollout.experience.columns()
        values, successors = experience["values"], experience["successors"]
        advantages = np.empty_like(values)
        estimate_advantages(values, experience["rewards"], successors, settings.gae_lambda, advantages)
        judged, returns = np.flatnonzero(successors != WAITING), values + advantages
        self.steps = len(judged)
        variance = advantages[judged].var()
        self.figures["explained_variance"] = float(1 - variance / (returns[judged].var() + 1e-9))
        advantages /= np.sqrt(variance) + 1e-6

        count = max(round(settings.learned_share * len(judged)), settings.minibatches)
        drawn, weights = draw_telling(advantages[judged], count, random)
        learned = judged[drawn]
        self._batch = Batch(
            experience["masks"],
            experience["actions"],
            experience["log_chances"],
            advantages,
            returns,
            np.zeros_like(values),
        )
        self._batch.weights[learned] = weights
        device = next(self.network.parameters()).device
        self._seen = {"observation": torch.from_numpy(experience["observations"]).to(device)}
        return [
            Minibatch(self, rows)
            for _ in range(settings.epochs)
            for rows in np.array_split(random.permutation(learned), settings.minibatches)
        ]

    def gradient(self, rows: Ints, optimiser: Optimiser, entropy_weight: float) -> Tensor:
        """Of the mean loss of those decisions."""
        device = optimiser.weights.device
        chosen = torch.from_numpy(rows).to(device)
        outputs = self.network.read({name: seen.index_select(0, chosen) for name, seen in self._seen.items()})
        logits, values = (output.detach().cpu().contiguous().numpy() for output in outputs)
        slopes = np.zeros_like(logits), np.zeros_like(values)
        terms = Terms(self._settings.clip, entropy_weight, self._settings.value_weight, self._unit)
        sums = loss_slopes(terms, self._batch, rows, logits, values, *slopes)
        self.figures |= {name: total / len(rows) for name, total in zip(FIGURES, sums, strict=True)}
        gradient = optimiser.gradient(outputs, [torch.from_numpy(slope).to(device) for slope in slopes])
        return gradient.div_(len(rows))
