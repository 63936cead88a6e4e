"""Deep Monte Carlo (Zha et al., 2021): each move's value is fitted to the return of its whole episode.

There is no bootstrapping and no replay. The bot makes the move of the highest value.
"""

from typing import Any

import torch
from torch import Tensor

from golf_training import Collector, Columns, DmcSettings, Learner, Muon, Task


class Dmc(Learner):
    def __init__(self, task: Task) -> None:
        self.task, self.settings = task, DmcSettings(**task.settings)
        self.module = self.network = task.make_network(self.settings.width)
        games = task.batch(self.settings.tables)
        self.collector = Collector(games, task.device, task.bots.get("opponent"), whole_episodes=True)
        self.optimizer = Muon(self.module.parameters())

    def values(self, seen: Columns) -> Tensor:
        """A dueling head: the best move has the network's value, and the logits say how far others trail."""
        logits, value = self.network.read(seen)
        logits = logits.masked_fill(seen["action_mask"] == 0, -torch.inf)
        return value[:, None] / self.task.unit + logits - logits.amax(1, keepdim=True)

    def act(self, seen: Columns, epsilon: float) -> Columns:
        values = self.values(seen)
        at_random = torch.rand_like(values) + seen["action_mask"]
        explores = torch.rand_like(values[:, :1]) < epsilon
        return {"action": torch.where(explores, at_random, values).argmax(1)}

    def iterate(self, progress: float) -> dict[str, float]:
        settings, loss = self.settings, torch.zeros(())
        epsilon = settings.epsilon * (1 - progress)
        rollout = self.collector.collect(lambda seen: self.act(seen, epsilon), settings.batch)
        returns = rollout.discounted_sums(rollout["reward"], 1) / self.task.unit
        self.optimizer.param_groups[0]["lr"] = settings.learning_rate_at(progress)
        for minibatch in rollout.minibatches(settings.minibatches, returns=returns):
            values = self.values(minibatch).gather(1, minibatch["action"][:, None])[:, 0]
            loss = (values - minibatch["returns"]).square().mean()
            self.optimizer.zero_grad()
            torch.autograd.backward(loss)
            self.optimizer.step()
            self.steps += len(values)
        return {"value_loss": loss.item()}

    def state_dict(self) -> dict[str, Any]:
        return {"optimizer": self.optimizer.state_dict(), "collector": self.collector.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.optimizer.load_state_dict(state["optimizer"])
        self.collector.load_state_dict(state["collector"])
