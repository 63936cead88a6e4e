"""Neural fictitious self-play (Heinrich and Silver, 2016).

One network learns a best response by Q-learning, and another learns the average of all those responses.
The average policy is the one that nears an equilibrium: it is the bot, and its moves are meant to be sampled.
"""

from copy import deepcopy
from typing import Any

import torch
from torch import Tensor

from golf_training import Collector, Columns, Learner, Muon, NfspSettings, Task


class Nfsp(Learner):
    def __init__(self, task: Task) -> None:
        self.task, self.settings = task, NfspSettings(**task.settings)
        self.module = self.average = task.make_network(self.settings.width)
        self.response = deepcopy(self.average)
        self.optimizer = Muon([*self.average.parameters(), *self.response.parameters()])
        self.replay, self.reservoir = Memory(self.settings.replay), Memory(self.settings.reservoir)
        games = task.batch(self.settings.tables)
        self.collector = Collector(games, task.device, task.bots.get("opponent"))
        self.responds = torch.zeros(games.tables, games.players, dtype=torch.bool, device=task.device)
        """Whether each seat plays its best response in this episode."""

    def values(self, seen: Columns) -> Tensor:
        """Of the best response's moves, in the task's unit, by a dueling head."""
        logits, value = self.response.read(seen)
        logits = logits.masked_fill(seen["action_mask"] == 0, -torch.inf)
        return value[:, None] / self.task.unit + logits - logits.amax(1, keepdim=True)

    def policy(self, seen: Columns) -> tuple[Tensor, Tensor]:
        logits, value = self.average.read(seen)
        return logits.masked_fill(seen["action_mask"] == 0, -torch.inf), value / self.task.unit

    def act(self, seen: Columns, epsilon: float) -> Columns:
        place, (value, best) = (seen["table"], seen["seat"]), self.values(seen).max(1)
        anew = torch.rand_like(value) < self.settings.anticipation
        self.responds[place] = responds = torch.where(seen["first"], anew, self.responds[place])
        at_random = seen["action_mask"].float().multinomial(1)[:, 0]
        response = torch.where(torch.rand_like(value) < epsilon, at_random, best)
        average = self.policy(seen)[0].softmax(1).multinomial(1)[:, 0]
        action = torch.where(responds, response, average)
        return {"action": action, "responds": responds, "best": best, "value": value}

    def iterate(self, progress: float) -> dict[str, float]:
        settings = self.settings
        self.remember(settings.epsilon * (1 - progress))
        if not (self.replay.added and self.reservoir.added):
            return {}
        replayed = [self.replay.sample(settings.minibatch) for _ in range(settings.minibatches)]
        with torch.no_grad():  # All before the first step, so the target network is that of the last update.
            targets = [self.target(minibatch) for minibatch in replayed]
        self.optimizer.param_groups[0]["lr"] = settings.learning_rate_at(progress)
        for minibatch, target in zip(replayed, targets, strict=True):
            values = self.values(minibatch).gather(1, minibatch["action"][:, None])[:, 0]
            logits, value = self.policy(responses := self.reservoir.sample(settings.minibatch))
            losses = {
                "response_loss": (values - target).square().mean(),
                "policy_loss": torch.nn.functional.cross_entropy(logits, responses["best"]),
                "value_loss": (value - responses["value"]).square().mean(),  # For the bot's expected margin.
            }
            self.optimizer.zero_grad()
            torch.autograd.backward(torch.stack([*losses.values()]).sum())
            self.optimizer.step()
        return {name: loss.item() for name, loss in losses.items()}

    def remember(self, epsilon: float) -> None:
        rollout = self.collector.collect(lambda seen: self.act(seen, epsilon), self.settings.batch)
        seen, rows = [*self.collector.games.observation_space], rollout.has_target
        transitions = {name: rollout[name][rows] for name in (*seen, "action", "reward", "terminated")}
        self.replay.push(
            transitions | {f"next {name}": rollout[name][rollout["next"][rows]] for name in seen}
        )
        responses = {name: rollout[name][rows & rollout["responds"]] for name in (*seen, "best", "value")}
        self.reservoir.offer(responses, self.settings.recency)
        self.steps += len(transitions["action"])

    def target(self, minibatch: Columns) -> Tensor:
        ahead = {name: minibatch[f"next {name}"] for name in self.collector.games.observation_space}
        return minibatch["reward"] / self.task.unit + self.values(ahead).amax(1) * ~minibatch["terminated"]

    def state_dict(self) -> dict[str, Any]:
        parts = {name: getattr(self, name).state_dict() for name in ("response", "optimizer", "collector")}
        memories = [(memory.added, memory.columns) for memory in (self.replay, self.reservoir)]
        return {"parts": parts, "memories": memories, "responds": self.responds}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name, part in state["parts"].items():
            getattr(self, name).load_state_dict(part)
        for memory, (added, columns) in zip((self.replay, self.reservoir), state["memories"], strict=True):
            memory.added, memory.columns = (
                added,
                {k: each.to(self.task.device) for k, each in columns.items()},
            )
        self.responds.copy_(state["responds"])


class Memory:
    """At most `size` decisions. They are kept in small types, since each checkpoint holds them all."""

    def __init__(self, size: int) -> None:
        self.size, self.added, self.columns = size, 0, Columns()

    def push(self, new: Columns) -> None:
        """Keeps the latest decisions."""
        self._write(self._count(new) % self.size, new)

    def offer(self, new: Columns, recency: float) -> None:
        """Reservoir sampling: the nth decision offered stays with a chance in proportion to n ** recency."""
        counts = self._count(new)
        drawn = (torch.rand(len(counts)) * ((counts + 1) / (1 + recency)).clamp(min=self.size)).long()
        self._write(torch.where(counts < self.size, counts, drawn), new)

    def sample(self, count: int) -> Columns:
        rows = torch.randint(min(self.added, self.size), (count,))
        large = {torch.float16: torch.float32, torch.uint8: torch.int64}
        return {name: each[rows].to(large.get(each.dtype, each.dtype)) for name, each in self.columns.items()}

    def _count(self, new: Columns) -> Tensor:
        """How many decisions came before each of the new ones."""
        before, self.added = self.added, self.added + len(new["action_mask"])
        return torch.arange(before, self.added)

    def _write(self, rows: Tensor, new: Columns) -> None:
        """Of decisions that are meant for one row, the last gets it. Rows beyond the size drop theirs."""
        last = {row: at for at, row in enumerate(rows.tolist()) if row < self.size}
        rows, picked = (torch.tensor([*each], dtype=torch.int64) for each in (last, last.values()))
        for name, column in new.items():
            small = {torch.float32: torch.float16, torch.int64: torch.uint8}.get(column.dtype, column.dtype)
            if name not in self.columns:
                self.columns[name] = column.new_zeros((self.size, *column.shape[1:]), dtype=small)
            self.columns[name][rows] = column[picked].to(small)
