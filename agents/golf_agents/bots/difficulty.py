"""Any bot at a lower difficulty, and the calibration that makes a difficulty mean the same in every game."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from golf_agents.arena.seatings import Seatings
from golf_agents.bot import Bot, Judgement
from golf_agents.bot_file.format import KNOTS, USUAL_CALIBRATION, dials_for, inputs_of
from golf_agents.bot_file.runtime import open_session
from golf_agents.bot_file.writing import lapse_models
from golf_agents.bots.heuristic import HeuristicBot
from golf_agents.bots.trained import TrainedBot
from golf_env import Rules, load_rules
from golf_env.arrays import Ints, Records
from golf_env.rules import differences, score_table
from golf_env.tables import Decisions, Seed

DECKS = (60, 140, 300)
"""For each of `KNOTS`, in each round of a calibration."""
_calibrated: dict[int, list[float]] = {}


class EasierBot(Bot):
    """Making one is cheap, and it goes on with the bot's random stream."""

    samples = True

    def __init__(self, bot: Bot, difficulty: float, calibration: Sequence[float] = ()) -> None:
        self.name, self.own_rules, self.warnings = bot.name, bot.own_rules, bot.warnings
        self.needs_views, self.history_length, self._siblings = bot.needs_views, bot.history_length, {}
        self.last_seed, self.memory_seed, self._random = bot.last_seed, bot.memory_seed, bot._random
        self.bot, self.difficulty = bot, difficulty
        if bot.own_rules:
            self._dials = dials_for(calibration or calibration_of(bot))[round(100 * difficulty)]

    def at(self, difficulty: object) -> Bot:
        return self.bot.at(difficulty)

    def choose(self, decisions: Decisions) -> Ints:
        return self.pick(self.judge(decisions).probabilities)

    def judge(self, decisions: Decisions) -> Judgement:
        (recall, err), sights, given = _sessions(self.rules), decisions.sights.copy(), []
        for players in set(sights["players"].tolist()):
            rows = np.flatnonzero(sights["players"] == players)
            inputs: dict[str, Any] = inputs_of(self.rules, sights.take(rows))
            inputs["seed"][:], inputs["dials"] = self.memory_seed, np.tile(self._dials, (len(rows), 1))
            sights[rows] = _knowing(self.rules, sights.take(rows), *recall.run(None, inputs))
            given.append((rows, inputs))
        chances, margin = self.bot.judge(replace(decisions, sights=sights))
        for rows, inputs in given:
            chances[rows] = err.run(None, inputs | {"chances": chances[rows].astype(np.float32)})[0]
        return Judgement(chances, margin)

    def seed(self, seed: Seed) -> None:
        super().seed(seed)
        self.bot.seed(seed)

    def close(self) -> None:
        super().close()
        self.bot.close()

    def _make_sibling(self, rules: Rules) -> Bot:
        return self.bot.sibling(rules).at(self.difficulty)


def calibration_of(bot: Bot) -> list[float]:
    """The weakness for each of `KNOTS`: from the bot's file, or by play. For a program, `heuristic` plays."""
    rules = load_rules(bot.rules, players=bot.rules.player_counts[0])
    trained = bot if isinstance(bot, TrainedBot) else None
    if trained and "calibration" in trained.metadata and not differences(trained.trained_for, rules):
        return list(trained.metadata["calibration"])
    if (key := hash((rules, trained and (trained.model, trained.samples)))) not in _calibrated:
        _calibrated[key] = _by_play(trained.twin() if trained else HeuristicBot(rules), rules)
    return _calibrated[key]


def _by_play(bot: Bot, rules: Rules) -> list[float]:
    """Each round plays at the best guesses so far, and moves each along a line through the shares near it."""
    weaknesses, wanted = [*USUAL_CALIBRATION], 0.2 + 0.3 * np.array(KNOTS)
    tried: list[tuple[float, float, float]] = []
    for decks in DECKS:
        for difficulty, weakness in zip(KNOTS, weaknesses, strict=True):
            seatings = Seatings(EasierBot(bot, difficulty, weaknesses), bot, rules, len(tried))
            tried.append((weakness, seatings.play(decks).deals_won.mean() * rules.players / 2, decks**0.5))
        points, shares, weights = np.transpose(tried)
        for knot, near in enumerate(weaknesses):
            slope, start = np.polyfit(points, shares, 1, w=weights / (1 + ((points - near) / 0.15) ** 2))
            weaknesses[knot] = near + (wanted[knot] - start - slope * near) / min(slope, -0.15)
        weaknesses = np.clip(sorted(weaknesses)[::-1], [0.2, 0.1, 0.02], [1, 0.9, 0.8]).round(3).tolist()
        if shares.min() > 0.5:  # The bot is weaker than a beginner.
            break
    return weaknesses


def _knowing(rules: Rules, sights: Records, cards: Ints, discards: Ints) -> Records:
    """Has the sights know only those cards and discards."""
    ranks = np.arange(len(rules.ranks))
    hands, buried = sights["hands"][:, : cards.shape[1]], sights["discards"][:, ranks] - discards
    holds = ((cards[..., None] == ranks) << np.arange(rules.slots)[:, None]).sum(2)
    sights["unseen"][:, ranks] += buried + np.bitwise_count(hands["holds"][..., ranks] - holds).sum(1, int)
    sights["discards"][:, ranks], sights["stock"] = discards, sights["stock"] + buried.sum(1)
    hands["cards"][..., : rules.slots], hands["holds"][..., ranks] = cards, holds
    hands["known"], hands["known_sum"] = holds.sum(2), score_table(rules)[holds, ranks].sum(2)
    return sights


@lru_cache(64)
def _sessions(rules: Rules) -> list[Any]:
    return [open_session(model) for model in lapse_models(rules)]
