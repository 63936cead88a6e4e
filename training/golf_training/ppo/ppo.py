"""Proximal policy optimisation (Schulman et al., 2017) by self-play. docs/ppo.md reads beside this file.

An update plays some decisions, estimates how much better than expected each turned out, and takes a few
gradient steps that make the better ones likelier. It is the same code on the CPU and on a GPU.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from golf_training.collector import Collector, Columns, Rollout
from golf_training.learner import Learner, Task
from golf_training.networks import Network
from golf_training.ppo.muon import Muon
from golf_training.ppo.settings import PpoSettings

MAX_GRADIENT_NORM = 1.0
LEAST_PRIORITY = 0.2
"""Is added to each advantage's size, in standard deviations, so that no decision's weight gets large."""


class Ppo(Learner):
    """`tables` and `batch` are totals: each of several ranks plays its part, and all take the same steps."""

    module: Network
    data_parallel = True

    def __init__(self, task: Task) -> None:
        self.task, self.settings = task, self.read_settings(task)
        self.module = self.make_network().to(task.device)
        self.collector = self.make_collector(max(self.settings.tables // task.world_size, 1))
        self.optimizer = self.make_optimizer()
        self.metrics: dict[str, Tensor] = {}

    def read_settings(self, task: Task) -> PpoSettings:
        return PpoSettings(**task.settings)

    def make_network(self) -> Network:
        return self.task.make_network(self.settings.width, self.settings.slot_width)

    def make_collector(self, tables: int) -> Collector:
        games = self.task.batch(tables, **self.module.observer.as_json())
        return Collector(games, self.task.device, self.task.bots.get("opponent"))

    def make_optimizer(self) -> torch.optim.Optimizer:
        settings, learned = self.settings, [each for each in self.module.parameters() if each.requires_grad]
        if settings.optimizer == "adam":
            return torch.optim.AdamW(learned, weight_decay=settings.weight_decay)
        return Muon(learned, weight_decay=settings.weight_decay, nesterov=settings.nesterov)

    def iterate(self, progress: float) -> dict[str, float]:
        for minibatch in self.minibatches(self.collect()):
            self.optimizer.zero_grad()
            self.loss(minibatch, *self.policy(minibatch), progress).backward()  # type: ignore[no-untyped-call]
            self.descend(progress)
        return {name: float(value) for name, value in self.metrics.items()}

    def collect(self) -> Rollout:
        """Plays a batch. Where that is tiny, too few of its decisions may have an outcome yet."""
        least = 2 * self.settings.minibatches
        decisions = max(self.settings.batch // self.task.world_size, least)
        with self.module.inference_mode():
            while (rollout := self.collector.collect(self.act, decisions)).has_target.sum() < least:
                pass
        self.steps += int(rollout.has_target.sum())
        return rollout

    def policy(self, seen: Columns) -> tuple[Tensor, Tensor]:
        """The logarithm of each action's probability, and the expected margin."""
        logits, value = self.module.read(seen)
        return masked_log_softmax(logits, seen["action_mask"]), value

    def act(self, seen: Columns) -> Columns:
        """Draws a legal action for each decision: the likeliest, after Gumbel noise is added."""
        log_probs, value = self.policy(seen)
        noise = -(-torch.rand_like(log_probs).clamp(min=1e-20).log()).log()
        action = (log_probs + noise).masked_fill(seen["action_mask"] == 0, -torch.inf).argmax(1)
        return {"action": action, "log_prob": log_probs.gather(1, action[:, None])[:, 0], "value": value}

    def td_errors(self, rollout: Rollout) -> Tensor:
        """How much better each decision looks one decision later. Nothing is discounted: a deal is short."""
        return (rollout["reward"] + rollout.at_next(rollout["value"]) - rollout["value"]) * rollout.has_target

    def advantages(self, rollout: Rollout) -> Tensor:
        """By GAE: a decision's TD error, and less and less of the seat's later ones."""
        return rollout.discounted_sums(self.td_errors(rollout), self.settings.gae_lambda)

    def minibatches(self, rollout: Rollout) -> Iterator[Columns]:
        """Picks the decisions to learn from, and deals them out with their advantages and returns."""
        settings, rows = self.settings, rollout.has_target.nonzero()[:, 0]
        advantages = self.advantages(rollout)[rows]
        returns = rollout["value"][rows] + advantages
        self.metrics["explained_variance"] = 1 - advantages.var() / (returns.var() + 1e-9)
        self.metrics["advantage_std"] = advantages.std()
        advantages = advantages / (advantages.std() + 1e-6)

        count = max(round(settings.learned_share * len(rows)), 2 * settings.minibatches)
        drawn, weights = priority_sample(advantages.abs() + LEAST_PRIORITY, count)
        targets = {"advantage": advantages, "return": returns, "weight": weights}
        for _ in range(settings.epochs):
            for part in drawn[torch.randperm(count, device=rows.device)].tensor_split(settings.minibatches):
                picked = rows[part]
                minibatch = {name: each.index_select(0, picked) for name, each in rollout.columns.items()}
                yield minibatch | {name: each[part] for name, each in targets.items()}

    def loss(self, minibatch: Columns, log_probs: Tensor, value: Tensor, progress: float) -> Tensor:
        settings, advantage, weight = self.settings, minibatch["advantage"], minibatch["weight"]
        log_ratio = log_probs.gather(1, minibatch["action"][:, None])[:, 0] - minibatch["log_prob"]
        ratio = log_ratio.exp()

        clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
        policy_loss = -(weight * torch.minimum(ratio * advantage, clipped * advantage)).mean()
        value_loss = (weight * ((value - minibatch["return"]) / self.task.unit) ** 2).mean()
        entropy = -(weight * (log_probs.softmax(1) * log_probs).sum(1)).mean()

        kl = (weight * (ratio - 1 - log_ratio)).mean()
        terms = {"policy_loss": policy_loss, "value_loss": value_loss, "entropy": entropy, "kl": kl}
        self.metrics |= {name: term.detach() for name, term in terms.items()}
        return policy_loss + settings.value_weight * value_loss - settings.entropy_at(progress) * entropy

    def descend(self, progress: float) -> None:
        """One step against the gradients of all ranks."""
        self.task.average_gradients(self.module)
        torch.nn.utils.clip_grad_norm_(self.module.parameters(), MAX_GRADIENT_NORM, foreach=True)
        self.optimizer.param_groups[0]["lr"] = self.settings.learning_rate_at(progress)
        self.optimizer.step()

    def state_dict(self) -> dict[str, Any]:
        moments, deals = self.optimizer.state_dict()["state"], self.collector.state_dict()
        return {"optimizer": moments, "collector": deals, "world_size": self.task.world_size}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """With another number of ranks the tables are shared anew, and the deals in progress are dropped."""
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": state["optimizer"]})
        if state.get("world_size") == self.task.world_size:
            self.collector.load_state_dict(state["collector"])


def masked_log_softmax(logits: Tensor, action_mask: Tensor) -> Tensor:
    """Illegal actions get a probability of 0, but a finite logarithm, so that the entropy has a gradient."""
    return logits.masked_fill(action_mask == 0, -1e9).log_softmax(1)


def priority_sample(sizes: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Draws `count` rows by their sizes. Under the weights, by row, their mean estimates the mean of all.

    A decision's gradient is about as large as its advantage, so the many that turned out as expected add
    little. The method is that of Duffield, Lund and Thorup (2007).
    """
    priorities = sizes / (1 - torch.rand_like(sizes))
    highest = torch.cat([priorities, sizes.new_zeros(1)]).topk(count + 1)
    threshold = highest.values[-1]
    return highest.indices[:-1], (threshold / sizes).clamp(min=1) * count / len(sizes)
