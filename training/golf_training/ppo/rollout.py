"""Plays the training tables, and strings each seat's decisions together."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from golf_agents import Bot
from golf_agents.bots.random import RandomBot
from golf_env import Rules
from golf_env.arrays import Ints
from golf_env.match import Matches
from golf_env.observers import Observer, observer_for
from golf_training.networks import Network
from golf_training.ppo.advantages import FINAL, WAITING
from golf_training.ppo.sampling import sample_actions
from golf_training.ppo.settings import PpoSettings

NO_DECISION = -1


class Experience:
    """The learner's decisions in the order made, a row for each."""

    def __init__(self, capacity: int, observer: Observer) -> None:
        self.size = 0
        self.observations = np.zeros((capacity, observer.size), np.float32)
        self.masks = np.zeros((capacity, observer.actions), np.int8)
        self.actions = np.zeros(capacity, np.int64)
        self.log_chances = np.zeros(capacity, np.float32)
        self.values = np.zeros(capacity, np.float32)
        self.rewards = np.zeros(capacity, np.float32)
        self.successors = np.zeros(capacity, np.int64)

    def columns(self) -> dict[str, NDArray[Any]]:
        """The filled part of every array."""
        return {name: array[: self.size] for name, array in vars(self).items() if name != "size"}


class Rollout:
    """The learner plays every seat; or, given an `opponent`, one seat at each table.

    It has one of `shares` equal parts of the settings' tables and batch.
    """

    def __init__(
        self,
        rules: Rules,
        settings: PpoSettings,
        seed: np.random.SeedSequence,
        opponent: Bot | None,
        shares: int,
    ) -> None:
        count, self._least_judged = max(settings.tables // shares, 1), 2 * settings.minibatches
        self._batch = max(settings.batch // shares, self._least_judged)
        cards, plan = seed.spawn(2)
        self.tables = tables = Matches(
            rules, count, cards, episode="deal", record=opponent is not None and opponent.needs_views
        )
        self._opponent, self._opener = opponent, RandomBot(rules)

        random = np.random.default_rng(plan)
        players = tables.public["players"]
        if others := [players for players in rules.player_counts if players != rules.players]:
            mixed = round(count * settings.other_counts)
            players[:mixed] = np.resize(others, mixed)
        self._least_view = random.random(count) < settings.least_views
        self._random_opening = random.random(count) < settings.random_openings
        self._learners_seat = tables.rows % players
        tables.deal(tables.rows)

        self._latest = np.full((count, players.max()), NO_DECISION)
        self.experience = Experience(self._batch + count + self._latest.size, observer_for(rules))
        self._deals = self._deals_at_limit = self._turns = 0

    def gather(self, network: Network, random: np.random.Generator) -> dict[str, float]:
        """Adds a batch of decisions to those still waiting. Returns figures about the deals that ended."""
        self._deals = self._deals_at_limit = self._turns = 0
        for bot in filter(None, (self._opponent, self._opener)):
            bot.seed(int(random.integers(2**63)))
        tables, goal = self.tables, self.experience.size + self._batch
        while self.experience.size < goal or self._judged() < self._least_judged:
            seats, actions = tables.movers(tables.rows), np.empty(len(tables.rows), np.int64)
            opening = self._random_opening & tables.in_opening
            opposed = ~opening & (seats != self._learners_seat) & (self._opponent is not None)
            for player, where in ((self._opener, opening), (self._opponent, opposed)):
                if player is not None and len(rows := np.flatnonzero(where)):
                    actions[rows] = player.choose(tables.decisions(rows))
            if len(rows := np.flatnonzero(~opening & ~opposed)):
                actions[rows] = self._decide(network, random, rows, seats[rows])
            tables.play(tables.rows, actions)
            self._settle(np.flatnonzero(tables.public["over"]))
        deals = max(self._deals, 1)
        return {"round_limit_share": self._deals_at_limit / deals, "turns_per_deal": self._turns / deals}

    def keep_waiting_decisions(self) -> None:
        """Drops all but each seat's latest decision, whose outcome the next batch will show."""
        waiting = self._latest != NO_DECISION
        kept = self._latest[waiting]
        for array in self.experience.columns().values():
            array[: len(kept)] = array[kept]
        self._latest[waiting] = np.arange(len(kept))
        self.experience.size = len(kept)

    def state(self) -> dict[str, NDArray[Any]]:
        return {
            **self.tables.arrays(),
            "latest": self._latest,
            **self.experience.columns(),
        }

    def restore(self, state: dict[str, NDArray[Any]]) -> None:
        self.tables.restore(state)
        self._latest[:] = state["latest"]
        self.experience.size = len(state["actions"])
        for name, array in self.experience.columns().items():
            array[:] = state[name]

    def _judged(self) -> int:
        """How many decisions have an outcome. With more tables than a batch has rows, it can be none."""
        return self.experience.size - np.count_nonzero(self._latest != NO_DECISION)

    def _decide(self, network: Network, random: np.random.Generator, rows: Ints, seats: Ints) -> Ints:
        experience = self.experience
        new = slice(experience.size, experience.size + len(rows))
        sights = self.tables.sights(rows, seats, least=self._least_view[rows])
        network.observer.of_sights(
            sights, {"observation": experience.observations[new], "action_mask": experience.masks[new]}
        )
        with torch.inference_mode():
            device = next(network.parameters()).device
            logits, values = network(torch.from_numpy(experience.observations[new]).to(device))
        logits, actions = logits.cpu().contiguous().numpy(), experience.actions[new]
        draws, room = random.random(len(rows), np.float32), np.zeros_like(logits)
        sample_actions(logits, experience.masks[new], draws, room, actions, experience.log_chances[new])
        experience.values[new], experience.successors[new] = values.cpu().numpy(), WAITING

        positions, earlier = np.arange(new.start, new.stop), self._latest[rows, seats]
        experience.successors[earlier[earlier != NO_DECISION]] = positions[earlier != NO_DECISION]
        self._latest[rows, seats] = positions
        experience.size = new.stop
        return actions

    def _settle(self, rows: Ints) -> None:
        """Pays every seat's last decision at tables whose deal is over, and deals again."""
        tables, latest = self.tables, self._latest[rows]
        rewards = tables.settle(rows).rewards
        moved = latest != NO_DECISION
        self.experience.rewards[latest[moved]] = rewards[moved]
        self.experience.successors[latest[moved]] = FINAL
        self._latest[rows] = NO_DECISION
        self._deals += len(rows)
        self._deals_at_limit += int(tables.state["hit_limit"][rows].sum())
        self._turns += int(tables.state["turns"][rows].sum())
        tables.go_on(rows)
