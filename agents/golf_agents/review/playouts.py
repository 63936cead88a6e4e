"""Compares two moves by making both on the same guesses at the hidden cards, and playing on."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from golf_agents.bot import Bot
from golf_agents.search.lookahead import margins_ahead
from golf_env import Rules, State
from golf_env.moves import move_names
from golf_env.state import tables_of

EFFORT = 400_000
"""For a deal: guesses times rounds played, players and kinds of move, which their cost follows."""
LONGEST_HORIZON = 4
"""Rounds. A network's estimates understate what a move costs later on, but whole playouts are noisy."""
FEWEST_GUESSES, ENOUGH_GUESSES, MOST_GUESSES = 2, 50, 400
"""For a decision. The horizon is shortened to afford enough."""


class Plan(NamedTuple):
    guesses: int
    horizon: int
    """After this many rounds a playout takes the bot's own estimate of the margin, if it has one."""


class Dispute(NamedTuple):
    state: State
    made: int
    """The action of the seat to move."""
    best: int
    """The coach's."""


def plan_for(rules: Rules, disputes: int, effort: float) -> Plan:
    """`effort` is the share of a deal's work that these disputes get."""
    rounds = int(effort * EFFORT) // (disputes * rules.players * len(move_names(rules)))
    horizon = min(max(rounds // ENOUGH_GUESSES - 1, 1), LONGEST_HORIZON)
    return Plan(min(max(rounds // (horizon + 1), FEWEST_GUESSES), MOST_GUESSES), horizon)


def losses(disputes: Sequence[Dispute], bot: Bot, plan: Plan) -> NDArray[np.float64]:
    """By dispute and guess: the margin after the best move, minus that after the move made."""
    guessed = [guess for dispute in disputes for guess in _guesses(dispute.state, plan.guesses)]
    actions = np.repeat([(dispute.best, dispute.made) for dispute in disputes], plan.guesses, axis=0)
    margins = margins_ahead(tables_of(guessed * 2), actions.T.ravel(), bot, plan.horizon)
    after_best, after_made = margins.reshape(2, len(disputes), plan.guesses)
    return np.asarray(after_best - after_made)


def _guesses(state: State, count: int) -> list[State]:
    """They depend on what the seat to move has seen, and on nothing else."""
    seat = state.seat
    first = zlib.crc32(state.key(seat).encode()) << 24
    return [state.resample(seat, first + number) for number in range(count)]
