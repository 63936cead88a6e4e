"""Magnetic mirror descent (Sokota et al., 2023), with the uniform policy as the magnet.

An update maximises the expected advantage, less the KL divergences to the magnet and to the policy before.
The policy nears an equilibrium as the temperature falls, so its moves are meant to be sampled.
"""

from typing import Any

import torch
from torch import Tensor

from golf_training import Collector, Columns, Learner, MmdSettings, Muon, Task


class Mmd(Learner):
    def __init__(self, task: Task) -> None:
        self.task, self.settings = task, MmdSettings(**task.settings)
        self.module = self.network = task.make_network(self.settings.width)
        self.collector = Collector(task.batch(self.settings.tables), task.device, task.bots.get("opponent"))
        self.optimizer = Muon(self.module.parameters())

    def policy(self, seen: Columns) -> tuple[Tensor, Tensor]:
        """The logarithm of each move's probability, and the expected margin in the task's unit."""
        logits, value = self.network.read(seen)
        return logits.masked_fill(seen["action_mask"] == 0, -1e9).log_softmax(1), value / self.task.unit

    def act(self, seen: Columns) -> Columns:
        log_probs, value = self.policy(seen)
        return {"action": log_probs.softmax(1).multinomial(1)[:, 0], "log_probs": log_probs, "value": value}

    def iterate(self, progress: float) -> dict[str, float]:
        settings, terms = self.settings, {}
        temperature = settings.temperature + progress * (settings.final_temperature - settings.temperature)
        rollout = self.collector.collect(self.act, settings.batch)
        errors = rollout["reward"] / self.task.unit + rollout.at_next(rollout["value"]) - rollout["value"]
        advantages = rollout.discounted_sums(errors * rollout.has_target, settings.gae_lambda)
        self.optimizer.param_groups[0]["lr"] = settings.learning_rate_at(progress)
        for minibatch in rollout.minibatches(settings.minibatches, advantage=advantages):
            log_probs, value = self.policy(minibatch)
            probs, log_ratios = log_probs.softmax(1), log_probs - minibatch["log_probs"]
            ratio = log_ratios.gather(1, minibatch["action"][:, None])[:, 0].exp()
            terms = {
                "gain": (ratio * minibatch["advantage"]).mean(),
                "entropy": -(probs * log_probs).sum(1).mean(),  # A constant, less the KL to the magnet.
                "kl": (probs * log_ratios).sum(1).mean(),
                "value_loss": (value - minibatch["value"] - minibatch["advantage"]).square().mean(),
            }
            objective = terms["gain"] + temperature * terms["entropy"] - settings.proximity * terms["kl"]
            self.optimizer.zero_grad()
            torch.autograd.backward(terms["value_loss"] / 2 - objective)
            self.optimizer.step()
            self.steps += len(value)
        return {name: term.item() for name, term in terms.items()}

    def state_dict(self) -> dict[str, Any]:
        return {"optimizer": self.optimizer.state_dict(), "collector": self.collector.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.optimizer.load_state_dict(state["optimizer"])
        self.collector.load_state_dict(state["collector"])
