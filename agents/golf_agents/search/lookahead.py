"""What a move is worth when a bot plays some rounds on, and then says what it expects."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from golf_agents.bot import Bot
from golf_agents.search.playouts import play_rows_in_step
from golf_env import Rules
from golf_env.arrays import Flags, Floats, Ints, Masks, Records
from golf_env.match import Matches
from golf_env.tables import Tables

CANDIDATES, HORIZON = 3, 2
"""The moves that are tried, and the rounds that are played after each."""


def likeliest(scores: Floats, legal: Masks | Flags) -> list[Ints]:
    """For each row its candidates: the legal actions with the highest scores, in that order."""
    ranked = np.argsort(np.where(legal, -scores, np.inf), kind="stable")
    return [row[: min(count, CANDIDATES)] for row, count in zip(ranked, legal.sum(1), strict=True)]


def margins_ahead(tables: Tables, actions: Ints, bot: Bot, horizon: int) -> NDArray[np.float64]:
    """The margin of the seat that makes each action, with `bot` in every seat from there on.

    After `horizon` rounds it is the bot's own estimate, if the bot has one.
    """
    rows = tables.rows
    seats, last_round = tables.movers(rows), tables.public["round"].astype(np.int64) + horizon
    estimates = np.zeros(len(rows))
    tables.play(rows, actions)
    while len(rows := rows[~tables.public["over"][rows]]):
        probabilities, margins = bot.judge(tables.decisions(rows))
        if margins is not None:
            estimates[rows] = margins
            goes_on = (tables.movers(rows) != seats[rows]) | (tables.public["round"][rows] < last_round[rows])
            rows, probabilities = rows[goes_on], probabilities[goes_on]
        tables.play(rows, probabilities.argmax(axis=1))
    return np.where(tables.public["over"], tables.margins()[tables.rows, seats], estimates)


class ImaginedTables(Matches):
    """Of `guesses_at`. Each turn has its own stock card, as in the heuristic's playouts."""

    def __init__(self, rules: Rules, guesses: Records) -> None:
        super().__init__(rules, len(guesses), 0)
        self.state, self._first_cards = guesses, guesses["public"]["stock"].astype(np.int64) - 1

    def play(self, rows: Ints, actions: ArrayLike) -> None:
        moves = np.asarray(actions, np.int64)
        play_rows_in_step(self.spec, self.state, self.logs[0], rows, moves, self._first_cards)
