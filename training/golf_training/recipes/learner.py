"""`algorithm: ppo`: plain PPO, with the recipes that the config asks for."""

from copy import deepcopy
from random import choice
from typing import Any, cast

import torch
from torch import Tensor

from golf_training.collector import Columns, Rollout
from golf_training.learner import Task
from golf_training.networks import Network, SlotNetwork
from golf_training.networks.bot import NetworkBot
from golf_training.networks.snapshots import Snapshots
from golf_training.ppo.ppo import Ppo, masked_log_softmax
from golf_training.recipes.collector import RecipeCollector
from golf_training.recipes.distilling import DISTILLING_WEIGHT, leads
from golf_training.recipes.first_network import first_network
from golf_training.recipes.imitation import imitation_weight, teacher_for
from golf_training.recipes.last_turns import last_turns_loss
from golf_training.recipes.luck import without_luck
from golf_training.recipes.refitting import refitted
from golf_training.recipes.settings import RecipeSettings


class RecipePpo(Ppo):
    settings: RecipeSettings
    collector: RecipeCollector

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._teacher = teacher_for(self.module) if self.settings.imitation else None
        if self.settings.distil:
            self._teacher = deepcopy(self.module)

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
        return refitted(rollout, self.advantages) if self.settings.refit_values else rollout

    def act(self, seen: Columns) -> Columns:
        columns = super().act(seen)
        if self.settings.refit_values:
            columns["hidden"] = cast(SlotNetwork, self.module).hidden
        if self.settings.cancel_luck:
            columns["luck"] = torch.zeros_like(columns["value"])
        if self.settings.distil:
            columns["leads"] = leads(self.module, self.collector, seen, self.settings.distil)
        return columns

    def td_errors(self, rollout: Rollout) -> Tensor:
        errors = super().td_errors(rollout)
        if self.settings.cancel_luck:
            return without_luck(errors, rollout["luck"] * rollout.has_target)
        return errors

    def loss(self, minibatch: Columns, log_probs: Tensor, value: Tensor, progress: float) -> Tensor:
        loss, settings = super().loss(minibatch, log_probs, value, progress), self.settings
        if positions := round(settings.last_turns * len(value)):
            loss = loss + last_turns_loss(self.module, positions) / len(value)
        imitation = imitation_weight(settings.imitation, settings.final_imitation, progress)
        weight = DISTILLING_WEIGHT if settings.distil else imitation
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
