"""Plays the training tables with a network, and keeps its decisions."""

from collections import Counter

import numpy as np
import torch

from golf_agents import Bot
from golf_agents.bots.random import RandomBot
from golf_env.arrays import Floats, Ints
from golf_env.match import Matches
from golf_env.observers.raw import PHASES
from golf_env.rules.scoring import unit_of
from golf_training.networks import Network
from golf_training.ppo.experience import Arrays, Experience
from golf_training.ppo.luck import Luck
from golf_training.ppo.sampling import sample_actions
from golf_training.ppo.searcher import Searcher
from golf_training.ppo.settings import PpoSettings
from golf_training.ppo.standings import Standings

FREE_ROUNDS_A_SLOT, LEAST_FREE_ROUNDS = 3, 12
MOVES_A_SEAT, MOVES_A_TABLE = 80, 256
"""Tables that last one batch make at least one of these. With fewer, long deals would not end, and nothing
would teach how to end them."""
TURN = PHASES.index("turn")


class Rollout:
    """The network plays every seat; or, given an `opponent`, one seat at each table.

    It has one of `shares` equal parts of the settings' tables and batch.
    """

    def __init__(
        self,
        network: Network,
        settings: PpoSettings,
        seed: np.random.SeedSequence,
        *,
        opponent: Bot | None = None,
        objective: str = "margin",
        shares: int = 1,
    ) -> None:
        rules, count = network.rules, settings.tables
        if settings.house_rules:
            count = min(count, settings.batch // min(MOVES_A_SEAT * rules.players, MOVES_A_TABLE))
        count = max(count // shares, 1)
        self.network, self._device = network, next(network.parameters()).device
        self._opponent, self._opener = opponent, RandomBot(rules)
        self._delay_cost = settings.delay_cost / unit_of(rules)
        self._free_rounds = max(FREE_ROUNDS_A_SLOT * rules.slots, LEAST_FREE_ROUNDS)
        self._least_judged = 2 * settings.minibatches
        self._batch = max(settings.batch // shares, self._least_judged)
        cards, plan = seed.spawn(2)
        self.tables = tables = Matches(
            rules,
            count,
            cards,
            episode="deal",
            record=opponent is not None and opponent.needs_views,
            history_length=max(network.observer.history_length, opponent.history_length if opponent else 0),
        )

        random = np.random.default_rng(plan)
        players = tables.public["players"]
        if others := [players for players in rules.player_counts if players != rules.players]:
            mixed = round(count * settings.other_counts)
            players[:mixed] = np.resize(others, mixed)
        self._least_view = random.random(count) < settings.least_views
        self._random_opening = random.random(count) < settings.random_openings
        self._in_match = random.random(count) >= settings.lone_deals
        self._learners_seat = tables.rows % players
        self._standings = Standings(rules) if objective == "match" else None
        self._deal(tables.rows, random)

        self._searcher = Searcher(network, settings.distil, self._standings) if settings.distil else None
        self._luck = Luck(tables, network.observer) if settings.cancel_luck else None
        self.experience = Experience(
            network.observer,
            self._batch,
            count,
            players.max(),
            leads=bool(settings.distil),
            luck=settings.cancel_luck,
        )
        self._counts: Counter[str] = Counter()

    def gather(self, random: np.random.Generator) -> dict[str, float]:
        """Adds a batch of decisions to those still waiting. Returns figures about the deals that ended."""
        self._counts.clear()
        for bot in filter(None, (self._opponent, self._opener)):
            bot.seed(int(random.integers(2**63)))
        experience = self.experience
        experience.keep_waiting_decisions()
        goal = experience.size + self._batch
        with self.network.steady():
            # With more tables than a batch has rows, all its decisions could still be waiting.
            while experience.size < goal or experience.judged < self._least_judged:
                self._move(random)
        deals = max(self._counts["deals"], 1)
        return {
            "round_limit_share": self._counts["at_limit"] / deals,
            "turns_per_deal": self._counts["turns"] / deals,
        }

    def state(self) -> Arrays:
        self.experience.keep_waiting_decisions()
        return self.tables.arrays() | self.experience.state()

    def restore(self, state: Arrays) -> None:
        self.tables.restore(state)
        self.experience.restore(state)

    def _move(self, random: np.random.Generator) -> None:
        tables = self.tables
        seats, actions = tables.movers(tables.rows), np.empty(len(tables.rows), np.int64)
        opening = self._random_opening & tables.in_opening
        opposed = ~opening & (seats != self._learners_seat) & (self._opponent is not None)
        for player, where in ((self._opener, opening), (self._opponent, opposed)):
            if player is not None and len(rows := np.flatnonzero(where)):
                actions[rows] = player.choose(tables.decisions(rows))
        if len(rows := np.flatnonzero(~opening & ~opposed)):
            actions[rows] = self._decide(rows, seats[rows], random)
        if self._luck:
            self._luck.note_seen()
        tables.play(tables.rows, actions)
        if len(rows := np.flatnonzero(tables.public["over"])):
            self._settle(rows)
            self._deal(rows, random)

    def _decide(self, rows: Ints, seats: Ints, random: np.random.Generator) -> Ints:
        observer, least = self.network.observer, self._least_view[rows]
        earlier = self.experience.latest[rows]
        new = self.experience.add(rows, seats, self._delay_costs(rows))
        observer.of_sights(sights := self.tables.sights(rows, seats, least=least), new)
        if observer.history_length:
            self.tables.histories(rows, seats, observer.history_length, new["history"])[least] = 0
        seen = {name: torch.from_numpy(new[name]).to(self._device) for name in self.experience.seen}
        logits, new["values"][:] = (output.cpu().numpy() for output in self.network.read(seen))
        draws, room = random.random(len(rows), np.float32), np.zeros_like(logits)
        sample_actions(logits, new["action_mask"], draws, room, new["actions"], new["log_probs"])
        if self._luck:
            new["luck"][:] = 0
            self._luck.credit_draws(rows, new["observation"], earlier, self.experience.columns["luck"])
        if self._searcher:
            new["leads"][:] = self._searcher.leads(sights, logits, new["action_mask"], random)
        return new["actions"]

    def _delay_costs(self, rows: Ints) -> Floats:
        """They rise with each round. At a steady cost, seats take to closing only now and then, by chance."""
        public = self.tables.public
        rounds_over = np.maximum(public["round"][rows] + 1 - self._free_rounds, 0)
        return np.asarray(rounds_over * (public["phase"][rows] == TURN) * self._delay_cost, np.float32)

    def _settle(self, rows: Ints) -> None:
        results = self.tables.settle(rows)
        if self._luck:
            results.rewards[:] = self._luck.mean_margins(rows)
        if self._standings:
            for_the_match = self._standings.rewards(self.tables, rows, results)
            results.rewards[self._in_match[rows]] = for_the_match[self._in_match[rows]]
        self.experience.pay(rows, results.rewards)
        turns = int(self.tables.state["turns"][rows].sum())
        self._counts.update(deals=len(rows), at_limit=int(results.hit_limit.sum()), turns=turns)

    def _deal(self, rows: Ints, random: np.random.Generator) -> None:
        self.tables.deal(rows)
        if self._standings:
            self._standings.draw(self.tables, rows[self._in_match[rows]], random)
