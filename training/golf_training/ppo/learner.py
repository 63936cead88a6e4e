"""Proximal policy optimisation: gather a batch, estimate advantages, take some clipped steps."""

import numpy as np
import torch
from torch import Tensor

from golf_agents import Bot
from golf_env import Rules
from golf_training.learner import Average
from golf_training.networks import Network, SlotNetwork
from golf_training.networks.slots import points_per_unit
from golf_training.ppo.advantages import WAITING, estimate_advantages
from golf_training.ppo.optimiser import Optimiser
from golf_training.ppo.rollout import Rollout
from golf_training.ppo.settings import PpoSettings
from golf_training.schedules import entropy_at, learning_rate_at


class PpoLearner:
    """One worker's part of a run.

    `start` is a network to go on from. With an `opponent`, the learner plays against that bot and
    not itself. Worker number `worker` of `workers` plays its share of the tables, and `average`
    keeps all their weights equal.
    """

    def __init__(
        self,
        rules: Rules,
        settings: PpoSettings,
        *,
        seed: int,
        device: torch.device,
        start: Network | None = None,
        opponent: Bot | None = None,
        worker: int = 0,
        workers: int = 1,
        average: Average | None = None,
    ) -> None:
        # Once glibc has freed a block this large, it reuses smaller ones instead of mapping new pages.
        np.empty(30 << 20, np.uint8)
        self.settings, self.steps = settings, 0
        self._seed, self._device, self._unit = (seed, worker), device, points_per_unit(rules)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            network = start or SlotNetwork(rules, width=settings.width, slot_width=settings.slot_width)
        self.network: Network = network.to(device)
        self._optimiser = Optimiser(self.network, average)
        self._rollout = Rollout(rules, settings, np.random.SeedSequence(self._seed), opponent, workers)

    def iterate(self, progress: float) -> dict[str, float]:
        settings = self.settings
        random = np.random.default_rng([*self._seed, self.steps + 1])  # So there is no stream to save.
        figures = self._rollout.gather(self.network, random)

        columns = self._rollout.experience.columns()
        advantages = np.empty_like(columns["values"])
        estimate_advantages(
            columns["values"], columns["rewards"], columns["successors"], settings.gae_lambda, advantages
        )
        judged = np.flatnonzero(columns["successors"] != WAITING)
        returns = columns["values"] + advantages
        figures["explained_variance"] = float(1 - advantages[judged].var() / (returns[judged].var() + 1e-9))
        columns |= {"returns": returns, "advantages": advantages / (advantages[judged].std() + 1e-6)}
        batch = {name: torch.from_numpy(array).to(self._device) for name, array in columns.items()}

        learning_rate = learning_rate_at(settings, progress)
        entropy = entropy_at(settings, progress)
        for _ in range(settings.epochs):
            for rows in np.array_split(random.permutation(judged), settings.minibatches):
                chosen = torch.from_numpy(rows).to(self._device)
                loss, losses = self._loss(
                    {name: batch[name].index_select(0, chosen) for name in batch}, entropy
                )
                self._optimiser.step(loss, learning_rate)

        self._rollout.keep_waiting_decisions()
        self.steps += len(judged)
        return {**figures, **{name: float(value.detach()) for name, value in losses.items()}}

    def _loss(self, batch: dict[str, Tensor], entropy_weight: float) -> tuple[Tensor, dict[str, Tensor]]:
        logits, values = self.network(batch["observations"])
        illegal = (batch["masks"] - 1).float()
        log_chances = torch.add(logits, illegal, alpha=1e4).log_softmax(1)
        log_ratio = log_chances.gather(1, batch["actions"][:, None])[:, 0] - batch["log_chances"]
        ratio, advantages, clip = log_ratio.exp(), batch["advantages"], self.settings.clip
        policy_loss = -torch.minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages).mean()
        value_loss = ((values - batch["returns"]) / self._unit).square().mean()
        entropy = -(log_chances.clamp(min=-40).exp() * log_chances).sum(1).mean()
        loss = policy_loss + self.settings.value_weight * value_loss - entropy_weight * entropy
        divergence = (ratio - 1 - log_ratio).mean()
        return loss, {
            "policy_loss": policy_loss,
            "value_loss": value_loss,
            "entropy": entropy,
            "kl": divergence,
        }

    def state(self) -> dict[str, Tensor]:
        rollout = {
            f"rollout.{name}": torch.from_numpy(array) for name, array in self._rollout.state().items()
        }
        optimiser = {f"optimiser.{name}": tensor for name, tensor in self._optimiser.state().items()}
        state = {"steps": torch.tensor(self.steps), **rollout, **optimiser}
        return {name: tensor.to("cpu", copy=True) for name, tensor in state.items()}

    def restore(self, state: dict[str, Tensor]) -> None:
        self.steps = int(state["steps"])
        self._rollout.restore({name: state[f"rollout.{name}"].numpy() for name in self._rollout.state()})
        for name, tensor in self._optimiser.state().items():
            tensor.copy_(state[f"optimiser.{name}"])
