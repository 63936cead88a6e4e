"""One share of a batch: the decisions made at some tables, and the gradient that they give."""

import numpy as np
import torch
from torch import Tensor

from golf_agents.bot_file.wiring import points_per_unit
from golf_env.arrays import Ints
from golf_training.networks import Network
from golf_training.ppo.advantages import WAITING, draw_telling, estimate_advantages
from golf_training.ppo.loss import FIGURES, Batch, Terms, imitation_slopes, loss_slopes
from golf_training.ppo.optimiser import Weights
from golf_training.ppo.rollout import Rollout
from golf_training.ppo.settings import PpoSettings
from golf_training.schedules import entropy_at, imitation_at


class Share:
    """Shares have nothing in common but the network's weights, so each can have a process and its own rules.

    `teacher` is a network to imitate.
    """

    def __init__(
        self, rollout: Rollout, settings: PpoSettings, weights: Weights, teacher: Network | None = None
    ) -> None:
        self.rollout, self._settings, self._weights, self._teacher = rollout, settings, weights, teacher
        self._unit, self._device = points_per_unit(rollout.network.rules), weights.vector.device
        self.figures: dict[str, float] = {}
        """About the latest batch, and the latest minibatch's loss."""

    def gather(self, random: np.random.Generator) -> list[Ints]:
        """Plays, judges the decisions, and returns the rows of each minibatch of each epoch."""
        settings, experience = self._settings, self.rollout.experience
        self.figures = self.rollout.gather(random)
        columns = experience.columns
        values, successors = columns["values"], columns["successors"]
        advantages, weights = np.empty_like(values), np.zeros_like(values)
        estimate_advantages(values, columns["rewards"], successors, settings.gae_lambda, advantages)
        judged, returns = np.flatnonzero(successors != WAITING), values + advantages
        self.figures["explained_variance"] = float(
            1 - advantages[judged].var() / (returns[judged].var() + 1e-9)
        )
        advantages /= advantages[judged].std() + 1e-6

        count = max(round(settings.learned_share * len(judged)), settings.minibatches)
        drawn, their_weights = draw_telling(advantages[judged], count, random)
        weights[judged[drawn]] = their_weights
        self._batch = Batch(
            columns["action_mask"], columns["actions"], columns["log_probs"], advantages, returns, weights
        )
        self._seen = {
            name: torch.from_numpy(array).to(self._device) for name, array in experience.seen.items()
        }
        return [
            rows
            for _ in range(settings.epochs)
            for rows in np.array_split(random.permutation(judged[drawn]), settings.minibatches)
        ]

    def gradient(self, rows: Ints, progress: float) -> Tensor:
        """Of the mean loss of those decisions."""
        settings, chosen = self._settings, torch.from_numpy(rows).to(self._device)
        seen = {name: tensor.index_select(0, chosen) for name, tensor in self._seen.items()}
        outputs = self.rollout.network.read(seen)
        logits, values = (output.detach().cpu().numpy() for output in outputs)
        slopes = np.zeros_like(logits), np.zeros_like(values)
        terms = Terms(settings.clip, entropy_at(settings, progress), settings.value_weight, self._unit)
        sums = loss_slopes(terms, self._batch, rows, logits, values, *slopes)
        self.figures |= {name: total / len(rows) for name, total in zip(FIGURES, sums, strict=True)}

        by_logit, by_value = (torch.from_numpy(slope).to(self._device) for slope in slopes)
        if self._teacher and (weight := imitation_at(settings, progress)):
            with torch.no_grad():
                taught, _ = self._teacher.read(seen)
                by_logit += weight * imitation_slopes(outputs[0], taught, seen["action_mask"])
        return self._weights.gradient(outputs, [by_logit, by_value]).div_(len(rows))
