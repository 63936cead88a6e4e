"""`algorithm: ppo`: plain PPO, with the recipes that the config asks for."""

from copy import deepcopy
from dataclasses import replace
from math import ceil
from random import Random, choice
from typing import Any

import torch
from torch import Tensor

from golf_training.collector import Columns, Rollout
from golf_training.learner import Learner, Task
from golf_training.networks import Network, SlotNetwork
from golf_training.networks.adapt import tied
from golf_training.networks.bot import NetworkBot
from golf_training.networks.snapshots import Snapshots
from golf_training.ppo.ppo import Ppo, masked_log_softmax
from golf_training.recipes.collector import RecipeCollector
from golf_training.recipes.distilling import DISTILLING_WEIGHT, Searcher
from golf_training.recipes.drawn_rules import draw_like
from golf_training.recipes.first_network import first_network
from golf_training.recipes.imitation import imitation_weight, teacher_for
from golf_training.recipes.luck import without_luck
from golf_training.recipes.settings import RecipeSettings
from golf_training.torch_settings import drawn_seed

MOVES_A_SEAT, MOVES_A_TABLE = 80, 256
"""Tables that last one batch make at least one of these. With fewer, long deals would not end, and nothing
would teach how to end them."""


def make(task: Task) -> Learner:
    return HouseRulesPpo(task) if task.settings.get("house_rules") else RecipePpo(task)


class RecipePpo(Ppo):
    settings: RecipeSettings
    collector: RecipeCollector

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._teacher = teacher_for(self.module) if self.settings.imitation else None
        if self.settings.distil:
            self._teacher = deepcopy(self.module)
            self._searcher = Searcher(self.module, self.settings.distil, self.collector.match_model)

    def read_settings(self, task: Task) -> RecipeSettings:
        return RecipeSettings(**task.settings)

    def make_network(self) -> Network:
        return first_network(self.task, self.settings)

    def make_collector(self, tables: int) -> RecipeCollector:
        self._snapshots = Snapshots(self.module, self.settings.snapshots if "past" in self.task.pool else 0)
        self._past = NetworkBot(self.module)
        self._past.samples = True
        return RecipeCollector(self.task, self.settings, self.module.observer, tables, self._past)

    def collect(self) -> Rollout:
        if self._snapshots:  # One of them is `past` for this update. The latest changes until its time is up.
            latest = self.steps // (self.settings.batch * self.settings.snapshot_every)
            self._snapshots.take(self.module, latest)
            self._past.network = choice(self._snapshots.bots[: latest + 1]).network
        rollout = super().collect()
        self.metrics |= self.collector.metrics()
        return rollout

    def act(self, seen: Columns) -> Columns:
        columns = super().act(seen)
        if self.settings.cancel_luck:
            columns["luck"] = torch.zeros_like(columns["value"])
        if self.settings.distil:
            tables = self.collector.games.matches
            sights = tables.sights(tables.rows, least=self.collector.least_views)
            logits, legal = (each.cpu().numpy() for each in (self.module.read(seen)[0], seen["action_mask"]))
            columns["leads"] = self.collector.on_device(self._searcher.leads(sights, logits, legal))
        return columns

    def td_errors(self, rollout: Rollout) -> Tensor:
        errors = super().td_errors(rollout)
        if self.settings.cancel_luck:
            return without_luck(errors, rollout["luck"] * rollout.has_target)
        return errors

    def loss(self, minibatch: Columns, log_probs: Tensor, value: Tensor, progress: float) -> Tensor:
        loss, settings = super().loss(minibatch, log_probs, value, progress), self.settings
        weight = DISTILLING_WEIGHT if settings.distil else imitation_weight(settings.imitation, progress)
        if self._teacher is None or not weight:
            return loss
        with torch.no_grad():
            logits = self._teacher.read(minibatch)[0] + minibatch.get("leads", 0)
            taught = masked_log_softmax(logits, minibatch["action_mask"]).softmax(1)
        return loss - weight * (taught * log_probs).sum(1).mean()

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"snapshots": self._snapshots.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        super().load_state_dict(state)
        if self._snapshots:
            self._snapshots.load_state_dict(state["snapshots"])


class HouseRulesPpo(Ppo):
    """Each batch is shared by newly drawn sets of rules, each with a learner whose weights are this one's."""

    settings: RecipeSettings
    read_settings, make_network = RecipePpo.read_settings, RecipePpo.make_network

    def iterate(self, progress: float) -> dict[str, float]:
        count = ceil(self.settings.house_rules / self.task.world_size)
        sets = [self._under_drawn_rules(count * self.task.world_size) for _ in range(count)]
        for minibatches in zip(*(each.minibatches(each.collect()) for each in sets), strict=True):
            gradients = [*map(self.gradient, sets, minibatches, [progress] * count)]
            for parameter, parts in zip(self.module.parameters(), zip(*gradients, strict=True), strict=True):
                parameter.grad = torch.stack(parts).mean(0)
            self.descend(progress)
        self.steps += sum(each.steps for each in sets)
        return {name: sum(float(each.metrics[name]) for each in sets) / count for name in sets[0].metrics}

    @staticmethod
    def gradient(learner: Ppo, minibatch: Columns, progress: float) -> list[Tensor]:
        """Its length is the advantages' spread: a set counts by the points at stake, not by its errors."""
        loss = learner.loss(minibatch, *learner.policy(minibatch), progress)
        parts = torch.autograd.grad(loss, [*learner.module.parameters()], materialize_grads=True)
        scale = learner.metrics["advantage_std"] / torch.nn.utils.get_total_norm(parts).clamp(min=1e-12)
        return [part * scale for part in parts]

    def make_collector(self, tables: int) -> RecipeCollector:
        """No deal outlasts a batch, so this one stays idle."""
        return RecipeCollector(self.task, self.settings, self.module.observer, 1)

    def _under_drawn_rules(self, sets: int) -> RecipePpo:
        assert isinstance(self.module, SlotNetwork)
        rules = draw_like(self.task.rules, Random(seed := drawn_seed()))
        most = self.settings.batch // min(MOVES_A_SEAT * rules.players, MOVES_A_TABLE)
        tables = max(min(self.settings.tables, most), 8)
        settings = self.task.settings | {"house_rules": 0, "tables": tables}
        task = replace(self.task, rules=rules, observation="features", network=tied(self.module, rules))
        return RecipePpo(replace(task, settings=settings, seed=seed, world_size=sets))
