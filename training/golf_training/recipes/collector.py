"""The training tables: varied, so that one bot suits all its uses, and with the recipes' rewards."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from golf_agents import Bot
from golf_agents.bots.heuristic import HeuristicBot
from golf_agents.search.match_model import MatchModel
from golf_agents.search.positions import play_sloppily
from golf_env.arrays import Flags, Ints
from golf_env.observers import Observer
from golf_env.observers.raw import PHASES
from golf_env.rules.scoring import unit_of
from golf_training.collector import Collector
from golf_training.learner import Task
from golf_training.recipes.luck import UnseenCards, draw_luck
from golf_training.recipes.settings import RecipeSettings
from golf_training.torch_settings import drawn_seed

FREE_ROUNDS_A_SLOT, LEAST_FREE_ROUNDS = 3, 12
OPENING, TURN = PHASES.index("opening"), PHASES.index("turn")


class RecipeCollector(Collector):
    """Some recipes work on the engine's own tables, and so on the CPU."""

    def __init__(
        self, task: Task, settings: RecipeSettings, observer: Observer, tables: int, past: Bot | None = None
    ) -> None:
        rules, random = task.rules, np.random.default_rng([task.seed, task.rank])

        def some_tables(share: float | None) -> Any:
            return random.random(tables) < (share or 0)

        sizes = np.full(tables, rules.players)
        if others := [count for count in rules.player_counts if count != rules.players]:
            varied = round(tables * (settings.other_counts or 0))
            sizes[:varied] = np.resize(others, varied)
        self.least_views = some_tables(settings.least_views)
        options = {"table_sizes": sizes, "least_views": self.least_views, **observer.as_json()}
        options |= {"episode": "deal", "reward": "margin"}
        on_tables = settings.cancel_luck, settings.sloppy_starts, settings.mixed_tables
        self._settles = task.objective == "match" or any(on_tables)
        if self._settles or settings.distil:
            options["device"] = "cpu"
        opponents = [past if key == "past" else task.bots.get(key) for key in task.pool or ["opponent"]]
        super().__init__(task.batch(tables, **options), task.device, opponents)

        self._sizes, self._seats = self.on_device(sizes), self.on_device(np.arange(sizes.max()))
        self._opens_at_random = self.on_device(some_tables(settings.random_openings))
        self._free_rounds = max(FREE_ROUNDS_A_SLOT * rules.slots, LEAST_FREE_ROUNDS)
        self._delay_cost = settings.delay_cost / unit_of(rules)
        self._counts = torch.zeros(3, device=task.device)
        self._unseen = UnseenCards(self.games.matches) if settings.cancel_luck else None
        self.match_model = MatchModel(rules) if task.objective == "match" else None
        self._in_match = ~some_tables(settings.lone_deals)
        self._starts_sloppily = some_tables(settings.sloppy_starts)
        self._heuristic, self._heuristic_seats = HeuristicBot(rules), _some_seats(sizes, random)
        self._heuristic_seats &= some_tables(settings.mixed_tables)[:, None]
        self._is_counted = self.on_device(~self._heuristic_seats.any(1))
        if self._settles:
            self._prepare(np.arange(tables), random)
            self.show(self.games.observe())

    def play(self, actions: Tensor) -> None:
        """An opening move that is replaced by a random one only adds noise to the chosen one's advantage."""
        in_opening, mover = self.on_device(self.games.phases()) == OPENING, self.step["seat"].clone()
        at_random = self.on_device(self.games.random_actions())
        actions = torch.where(in_opening & self._opens_at_random, at_random, actions)
        if self._unseen:
            luck = self.on_device(draw_luck(self.games.matches, actions.cpu().numpy()))
            shares = torch.where(self._seats == mover[:, None], 1, -1 / (self._sizes[:, None] - 1))
            self.credit("luck", shares * luck[:, None])
        if self._settles:
            self._play_and_settle(actions)
        else:
            super().play(actions)

        step, is_mover = self.step, self._seats == self.step["seat"][:, None]
        step["rewards"] -= is_mover * self._delay_costs()[:, None]
        ended_turn = ~in_opening & ((step["seat"] != mover) | step["terminated"])
        counted = torch.stack([step["terminated"], step["hit_limit"], ended_turn]) & self._is_counted
        self._counts += counted.sum(1)

    def metrics(self) -> dict[str, Tensor]:
        """About the deals that have ended since the last call, but for those of mixed tables."""
        (deals, at_limit, turns), self._counts = self._counts, torch.zeros_like(self._counts)
        deals = deals.clamp(min=1)
        return {"round_limit_share": at_limit / deals, "turns_per_deal": turns / deals}

    def _delay_costs(self) -> Tensor:
        """They rise with each round. At a steady cost, seats take to closing only now and then, by chance."""
        rounds_over = (self.on_device(self.games.rounds()) + 1 - self._free_rounds).clamp(min=0)
        return rounds_over * (self.on_device(self.games.phases()) == TURN) * self._delay_cost

    def _play_and_settle(self, actions: Tensor) -> None:
        """The batch's step, with other rewards for the deals that end, and other starts for the next."""
        tables = self.games.matches
        self._play_to_own_move(actions.cpu().numpy())
        ended = np.flatnonzero(tables.public["over"])
        results, in_match = tables.settle(ended), self._in_match[ended]
        if self._unseen:
            results.rewards[:] = self._unseen.mean_margins(ended)
        if self.match_model and len(ended):
            results.rewards[in_match] = self.match_model.rewards(tables, ended, results)[in_match]
        tables.deal(ended)
        self._prepare(ended, np.random.default_rng(drawn_seed()))
        step = self.games.observe()
        step.rewards[ended], step.hit_limit[ended] = results.rewards, results.hit_limit
        step.terminated[ended] = True
        self.show(step)

    def _play_to_own_move(self, actions: Ints) -> None:
        """Makes those moves, and then `heuristic`'s. So the first move of a deal is always the learner's."""
        tables = self.games.matches
        rows = tables.rows
        while len(rows):
            if self._unseen:
                self._unseen.note_seen(rows)
            tables.play(rows, actions)
            rows = rows[self._heuristic_seats[rows, tables.movers(rows)] & ~tables.public["over"][rows]]
            actions = self._heuristic.choose(tables.decisions(rows))

    def _prepare(self, fresh: Ints, random: np.random.Generator) -> None:
        """Gives fresh deals their totals and positions."""
        if self.match_model:
            self.match_model.draw(self.games.matches, fresh[self._in_match[fresh]], random)
        if len(rows := fresh[self._starts_sloppily[fresh]]):
            play_sloppily(self.games.matches, rows)


def _some_seats(sizes: Ints, random: np.random.Generator) -> Flags:
    """By table and seat: some neighbours, from one seat to all but one."""
    left, first = random.integers(1, sizes)[:, None], random.integers(sizes)[:, None]
    return np.asarray((np.arange(sizes.max()) + first) % sizes[:, None] >= left)
