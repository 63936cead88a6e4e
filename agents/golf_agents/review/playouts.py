"""Compares two moves by making both on the same guesses at the hidden cards, and playing on."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from golf_agents.search.belief import Belief
from golf_agents.search.guide import Guide
from golf_agents.search.lookahead import margins_ahead
from golf_env import Rules, State
from golf_env.arrays import Floats
from golf_env.moves import move_names
from golf_env.state import tables_of

EFFORT = 800_000
"""For a deal: guesses times rounds played, players and kinds of move, which their cost follows."""
LONGEST_HORIZON = 4
"""Rounds. A network's estimates understate what a move costs later on, but whole playouts are noisy."""
FEWEST_GUESSES, ENOUGH_GUESSES, MOST_GUESSES = 2, 50, 400
"""For a decision. The horizon is shortened to afford enough."""
JUDGEMENTS = 15
"""Of past decisions, to weigh the guesses, for each guess."""


class Plan(NamedTuple):
    guesses: int
    horizon: int
    """After this many rounds a playout takes the bot's own estimate of the margin."""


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


def losses(disputes: Sequence[Dispute], guide: Guide, plan: Plan) -> Floats:
    """By dispute and guess: the margin after the best move, minus that after the move made."""
    guesses = np.vstack(
        [_belief(dispute.state, guide, plan).guesses(plan.guesses, 2) for dispute in disputes]
    )
    actions = np.array([(dispute.best, dispute.made) for dispute in disputes]).ravel()
    margins = margins_ahead(guesses, actions, guide, plan.horizon)
    return np.asarray(margins[::2] - margins[1::2])


def _belief(state: State, guide: Guide, plan: Plan) -> Belief:
    """It depends on what the seat to move has seen, and on nothing else."""
    tables, random = tables_of([state]), np.random.default_rng(zlib.crc32(state.key(state.seat).encode()))
    belief = Belief(state.rules, tables.sights(tables.rows)[0], random)
    belief.weigh(state.resample(state.seat, 0), guide, JUDGEMENTS * plan.guesses)
    return belief
