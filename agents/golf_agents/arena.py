"""Bots playing each other, on the same cards in every seating."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from golf_agents.bot import Bot
from golf_env import Rules
from golf_env.engine.chance import streams
from golf_env.engine.kernels import Ints
from golf_env.tables import Tables

DECKS_AT_ONCE = 1024


@dataclass(frozen=True)
class Evaluation:
    points: float
    margin: float
    margin_ci95: float
    deals: int


def play_out(tables: Tables, bots: Sequence[Bot], seating: Ints) -> None:
    """Plays the deal at every table to its end. `seating[table, seat]` is a position in `bots`."""
    while len(rows := np.flatnonzero(~tables.public["over"])):
        movers = seating[rows, tables.movers(rows)]
        for position, bot in enumerate(bots):
            if len(own := rows[movers == position]):
                tables.play(own, bot.choose(tables.decisions(own)))


def evaluate(bot: Bot, opponent: Bot, rules: Rules, *, deals: int = 10_000, seed: int = 0) -> Evaluation:
    """`bot` in one seat and `opponent` in the rest, over all seatings of the same decks."""
    players = rules.players
    seeds = streams(seed, -(-deals // players))
    points: list[NDArray[np.float64]] = []
    margins: list[NDArray[np.float64]] = []
    for start in range(0, len(seeds), DECKS_AT_ONCE):
        decks = seeds[start : start + DECKS_AT_ONCE]
        tables = Tables(rules, len(decks) * players)
        tables.state["seed"] = np.repeat(decks, players)
        tables.deal(tables.rows)
        seats = tables.rows % players
        play_out(tables, [bot, opponent], (np.arange(players) != seats[:, None]).astype(np.int64))
        scores = tables.state["scores"][:, :players]
        own = scores[tables.rows, seats]
        points.append(own.astype(float))
        margins.append(((scores.sum(axis=1) - own) / (players - 1) - own).reshape(-1, players).mean(axis=1))
    by_deck = np.concatenate(margins)
    interval = 1.96 * by_deck.std(ddof=1) / np.sqrt(len(by_deck))
    return Evaluation(
        float(np.concatenate(points).mean()), float(by_deck.mean()), float(interval), len(seeds) * players
    )
