"""`ppo.house_rules`: one network learns many sets of drawn rules, each at tables of its own."""

import json
from dataclasses import replace
from math import ceil
from random import Random
from typing import Any

import torch
from torch import Tensor

from golf_agents import evaluate
from golf_env import Rules, load_rules
from golf_env.observers import observer_for
from golf_training.collector import Columns
from golf_training.learner import Learner, Task
from golf_training.networks import SlotNetwork
from golf_training.networks.bot import NetworkBot
from golf_training.ppo.ppo import Ppo
from golf_training.recipes.collector import RecipeCollector
from golf_training.recipes.drawn_rules import draw_rules
from golf_training.recipes.learner import RecipePpo
from golf_training.recipes.settings import RecipeSettings
from golf_training.torch_settings import drawn_seed

TURNS = 6
"""The sets in play take turns, so that each is in one of this many updates."""
MOVES_A_CARD, LEAST_MOVES = 8, 160
"""A set is replaced when its tables have made these moves. With fewer, its long deals would never end."""
REPLAYS, TRIAL_DEALS = 0.85, 200
"""The chance that a spent set is played again if the network trails `heuristic` in so many deals of it."""


def make(task: Task) -> Learner:
    return HouseRulesPpo(task) if task.settings.get("house_rules") else RecipePpo(task)


class HouseRulesPpo(Ppo):
    """Each set of rules has a learner whose weights are this one's."""

    settings: RecipeSettings
    module: SlotNetwork
    read_settings, make_network = RecipePpo.read_settings, RecipePpo.make_network

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._count = ceil(self.settings.house_rules / task.world_size)
        self._waiting: list[RecipePpo] = []

    def iterate(self, progress: float) -> dict[str, float]:
        while len(self._waiting) < TURNS * self._count:
            self._waiting.append(self._drawn_set())
        sets, before = self._waiting[: self._count], sum(each.steps for each in self._waiting)
        for minibatches in zip(*(each.minibatches(each.collect()) for each in sets), strict=True):
            gradients = [*map(self.gradient, sets, minibatches, [progress] * self._count)]
            for parameter, parts in zip(self.module.parameters(), zip(*gradients, strict=True), strict=True):
                parameter.grad = torch.stack(parts).mean(0)
            self.descend(progress)
        self.steps += sum(each.steps for each in self._waiting) - before
        self._waiting = self._waiting[self._count :] + [each for each in sets if not _is_spent(each)]
        for each in sets:
            if _is_spent(each) and torch.rand(()) < REPLAYS and _trails_heuristic(each):
                self._waiting.append(self._set(each.task.rules, each.task.objective, drawn_seed()))
        return {name: sum(float(each.metrics[name]) for each in sets) / len(sets) for name in sets[0].metrics}

    @staticmethod
    def gradient(learner: Ppo, minibatch: Columns, progress: float) -> list[Tensor]:
        """Its length grows with the root of the points at stake, and not with the set's errors."""
        loss = learner.loss(minibatch, *learner.policy(minibatch), progress)
        parts = torch.autograd.grad(loss, [*learner.module.parameters()], materialize_grads=True)
        length = torch.nn.utils.get_total_norm(parts).clamp(min=1e-12)
        return [part * (learner.metrics["advantage_std"].sqrt() / length) for part in parts]

    def make_collector(self, tables: int) -> RecipeCollector:
        """Each set has its own, so this one stays idle."""
        return RecipeCollector(self.task, self.settings, self.module.observer, 1)

    def state_dict(self) -> dict[str, Any]:
        sets = [
            {"rules": each.task.rules.fingerprint, "objective": each.task.objective, "seed": each.task.seed}
            | {"steps": each.steps, "collector": each.collector.state_dict()}
            for each in self._waiting
        ]
        return super().state_dict() | {"sets": sets}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        super().load_state_dict(state)
        self._waiting = []
        for kept in state.get("sets", ()) if state.get("world_size") == self.task.world_size else ():
            learner = self._set(load_rules(json.loads(kept["rules"])), kept["objective"], kept["seed"])
            learner.collector.load_state_dict(kept["collector"])
            learner.steps = kept["steps"]
            self._waiting.append(learner)

    def _drawn_set(self) -> RecipePpo:
        """Under `objective: match`, a share `lone_deals` of the sets play none but those."""
        chance, weighted = Random(seed := drawn_seed()), self.module.wiring.row_sizes.keys()
        rules = draw_rules(chance)
        while not observer_for(rules, "features-2").blocks.keys() <= weighted:
            rules = draw_rules(chance)
        has_totals = rules.total_resets or chance.random() >= self.settings.lone_deals
        return self._set(rules, self.task.objective if has_totals else "margin", seed)

    def _set(self, rules: Rules, objective: str, seed: int) -> RecipePpo:
        """As one of many ranks, it takes its share of the tables and of the batch."""
        own = {"house_rules": 0, "lone_deals": RecipeSettings().lone_deals}
        task = replace(self.task, rules=rules, network=self.module.under(rules), objective=objective)
        sets = self._count * task.world_size
        return RecipePpo(replace(task, settings=task.settings | own, seed=seed, world_size=sets))


def _is_spent(learner: RecipePpo) -> bool:
    rules = learner.task.rules
    moves = max(MOVES_A_CARD * rules.players * rules.slots, LEAST_MOVES)
    return learner.steps >= moves * learner.collector.games.tables


def _trails_heuristic(learner: RecipePpo) -> bool:
    bot, rules = NetworkBot(learner.module), learner.task.rules
    with learner.module.inference_mode():
        return evaluate(bot, "heuristic", rules, deals=TRIAL_DEALS, seed=drawn_seed()).margin < 0
