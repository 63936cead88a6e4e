"""Trains best responses to a frozen bot from several starts, and measures the best on fresh deals.

No one start is reliable: the bot's own weights can stay in its blind spot, and a new network may never
learn the game from an opponent that always wins.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import torch

from golf_agents import Bot, Evaluation, evaluate
from golf_agents.arena.contestants import line_up
from golf_agents.arena.seatings import decks_for
from golf_agents.bots.trained import TrainedBot
from golf_agents.loading import BotLike
from golf_agents.stopping import giving
from golf_env import GolfError, Rules, RulesLike
from golf_env.rules.compare import differences
from golf_env.tables import checked_seed
from golf_training.best_response.budget import BOLD, CAREFUL, SECONDS, Budget, pace, settings_for
from golf_training.export.model import network_of
from golf_training.learner import Task
from golf_training.networks import Network
from golf_training.networks.adapt import adapted
from golf_training.networks.bot import NetworkBot
from golf_training.recipes.learner import RecipePpo
from golf_training.runs.faults import memory_explained
from golf_training.torch_settings import compile_timer, device_named, seeded, torch_set_up

SHARES = {"scratch": 0.5, "self-play": 0.5}
SHARES_WITH_WEIGHTS = {"scratch": 0.15, "self-play": 0.15, "own weights, bold": 0.2, "own weights": 0.5}
"""Each start's share of the budget. Against a strong bot, only its own weights draw level in minutes."""
FURTHER_INPUTS = ("next", "ranks")
"""What a copy of the bot's network reads in addition, so that it can learn what the bot cannot."""
SELF_PLAY = 0.35
"""The part of its share in which the `self-play` start learns the game, before it meets the bot."""
CHOOSING_SEED = 1 << 64
"""Added to the seed, so that the deals that choose the best start are not those that measure it."""
MOST_DEALS = 100_000
MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class Attempt:
    start: str
    steps: int
    network: Network
    trial: Evaluation
    """On the deals that choose between attempts. The best of these flatters itself."""


@dataclass(frozen=True)
class Exploit:
    rules: Rules
    attempts: list[Attempt]
    best: Attempt
    result: Evaluation
    """The best attempt in one seat against copies of the bot, on fresh deals."""

    @property
    def margin(self) -> float:
        """What the best attempt wins from the bot, in points a deal."""
        return self.result.margin

    @property
    def margin_ci95(self) -> float:
        return self.result.margin_ci95

    @property
    def bot(self) -> Bot:
        """The best attempt as a bot."""
        return NetworkBot(self.best.network)

    @property
    def lower_bound(self) -> float:
        """The least that an exact best response wins. Playing as the bot itself does would be level."""
        return max(self.margin - self.margin_ci95, 0.0)


def exploit(
    bot: BotLike,
    rules: RulesLike | None = None,
    *,
    seconds: float | None = None,
    steps: int | None = None,
    deals: int | None = None,
    seed: int = 0,
    device: str = "auto",
    progress: Callable[[float, float], None] = lambda _done, _total: None,
) -> Exploit:
    """Trains best responses to a bot for `seconds` in all, or for `steps`, with which the result repeats.

    `deals` fresh deals measure the best response, and half as many try each. After a stop, a tenth as many
    measure what has been trained so far, and the `KeyboardInterrupt` has that as its attribute `partial`.
    """
    budget = Budget(SECONDS if seconds is None and steps is None else seconds, steps)
    where = device_named(device)
    checked_seed(seed)
    if seed > MAX_SEED:
        raise GolfError(f"seed: {seed} is above the largest, {MAX_SEED}")
    with line_up([bot], rules) as (game, (target,)), torch_set_up(1), memory_explained():
        deals = min(max(4 * pace(target), 200), MOST_DEALS) if deals is None else deals
        decks_for(deals, game)
        own = _network_in(target, game)
        opponent = _fastest(target, own, game, where)
        trainer = _Trainer(Task(game, seed=seed, device=where), budget, progress)

        def measured(deals: int, partial: bool) -> Exploit:
            attempts, choosing = [], seed + CHOOSING_SEED
            for start, (steps, network) in trainer.latest.items():
                trial = evaluate(NetworkBot(network), opponent, game, deals=-(-deals // 2), seed=choosing)
                attempts.append(Attempt(start, steps, network, trial))
            best = max(attempts, key=lambda attempt: attempt.trial.margin)
            result = evaluate(NetworkBot(best.network), target, game, deals=deals, seed=seed)
            return Exploit(game, attempts, best, replace(result, partial=partial))

        with giving(lambda: measured(-(-deals // 10), True) if trainer.latest else None):
            for start, share in (SHARES if own is None else SHARES_WITH_WEIGHTS).items():
                if start == "self-play":
                    network = trainer.train(start, None, None, share * SELF_PLAY)
                    trainer.train(start, network, opponent, share * (1 - SELF_PLAY))
                elif own is None or start == "scratch":
                    trainer.train(start, None, opponent, share, **BOLD)
                else:
                    copy = adapted(own, game, also_reads=FURTHER_INPUTS)
                    trainer.train(start, copy, opponent, share, **CAREFUL if start == "own weights" else BOLD)
            return measured(deals, False)


def _network_in(bot: Bot, rules: Rules) -> Network | None:
    """A trained bot's network, unless it is a user's module or cannot be carried over to these rules."""
    with suppress(GolfError):
        return adapted(network_of(bot), rules) if isinstance(bot, TrainedBot) else None
    return None


def _fastest(bot: Bot, network: Network | None, rules: Rules, device: torch.device) -> Bot:
    """The same player in torch, which is several times faster than its exported file, where that can be."""
    plays_alike = isinstance(bot, TrainedBot) and not bot.samples and not differences(bot.trained_for, rules)
    return NetworkBot(network.to(device)) if network and plays_alike else bot


@dataclass
class _Trainer:
    """Spends one budget on one training after another. Each has the next seed."""

    task: Task
    budget: Budget
    progress: Callable[[float, float], None]
    spent: float = 0
    latest: dict[str, tuple[int, Network]] = field(default_factory=dict)
    """By start, the steps so far and the network."""

    def train(
        self, name: str, start: Network | None, vs: Bot | None, share: float, **changes: float
    ) -> Network:
        """Trains against a bot, or without one by self-play, for that share of the budget."""
        settings, bots = settings_for(self.budget, share, vs) | changes, {"opponent": vs} if vs else {}
        self.task = replace(self.task, settings=settings, seed=self.task.seed + 1, bots=bots, network=start)
        with seeded(self.task.seed):
            learner = RecipePpo(self.task)
            began, spent, before = time.monotonic(), 0.0, self.latest.get(name, (0,))[0]
            while spent < share:
                with compile_timer() as compiling:
                    learner.iterate(spent / share)
                began += sum(compiling)
                self.latest[name] = before + learner.steps, learner.module
                spent = self.budget.spent(time.monotonic() - began, learner.steps)
                self.progress(self.spent + min(spent, share), 1)
        self.spent += share
        return learner.module
