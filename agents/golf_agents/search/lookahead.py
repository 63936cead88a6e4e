"""What a move is worth when a bot plays some rounds on, and then says what it expects."""

import numpy as np
from numpy.typing import ArrayLike

from golf_agents.bot import Bot
from golf_agents.search.imagining import play_in_step
from golf_agents.search.match_model import MatchModel
from golf_agents.search.positions import reshuffled
from golf_env import Rules
from golf_env.arrays import Flags, Floats, Ints, Records
from golf_env.match import Matches
from golf_env.tables import Tables

CANDIDATES, HORIZON = 3, 2
"""The moves that are tried, and the rounds that are played after each."""


def likeliest(scores: Floats, legal: Flags) -> Ints:
    """The candidates of one decision: the legal actions with the highest scores, in that order."""
    return np.argsort(np.where(legal, -scores, np.inf), kind="stable")[: min(legal.sum(), CANDIDATES)]


def margins_ahead(
    guesses: Records, actions: Ints, bot: Bot, horizon: int = HORIZON, match_model: MatchModel | None = None
) -> Floats:
    """For each action and each of its row of guesses, the mover's margin with `bot` in every seat.

    After `horizon` rounds it is the bot's own estimate. With `match_model`, a deal of a match that ends
    counts for what it does for the match, as that estimate does. It plays on in `guesses` themselves.
    """
    tables = _ImaginedTables(bot.rules, guesses.ravel())
    rows, in_match = tables.rows, tables.match["deals"] > 1
    seats, last_round = tables.movers(rows), tables.public["round"].astype(np.int64) + horizon
    margins = np.zeros(len(rows), np.float32)
    tables.play(rows, actions.repeat(guesses.shape[1]))
    while len(rows := rows[~tables.public["over"][rows]]):
        probabilities, margins[rows] = bot.judge(tables.decisions(rows))
        goes_on = (tables.movers(rows) != seats[rows]) | (tables.public["round"][rows] < last_round[rows])
        tables.play(rows := rows[goes_on], probabilities[goes_on].argmax(axis=1))
    ended = np.flatnonzero(tables.public["over"])
    results = tables.settle(ended)
    if match_model and in_match[ended].any():
        results.rewards[in_match[ended]] = match_model.rewards(tables, ended, results)[in_match[ended]]
    margins[ended] = results.rewards[np.arange(len(ended)), seats[ended]]
    return margins.reshape(guesses.shape)


def margins_of_moves(
    tables: Tables, tried: Flags, bot: Bot, shuffles: int, match_model: MatchModel | None = None
) -> Floats:
    """At real tables, by table and action: the mean margin of those `tried`, and 0 for the others.

    Only the cards that nobody has seen are shuffled, so this can teach or measure a bot, but not be one.
    """
    rows, actions = np.nonzero(tried)
    margins, guesses = np.zeros(tried.shape, np.float32), reshuffled(tables, rows, shuffles)
    if len(rows):
        margins[rows, actions] = margins_ahead(guesses, actions, bot, HORIZON, match_model).mean(1)
    return margins


class _ImaginedTables(Matches):
    def __init__(self, rules: Rules, guesses: Records) -> None:
        super().__init__(rules, 1, 0, episode="deal")
        self.hold(guesses)
        self.started = np.full(len(guesses), np.inf)
        self._first_cards = self.public["stock"].astype(np.int64) - 1 + guesses["turns"]

    def play(self, rows: Ints, actions: ArrayLike) -> None:
        play_in_step(
            self.spec, self.state, self.logs[0], rows, np.asarray(actions, np.int64), self._first_cards
        )
