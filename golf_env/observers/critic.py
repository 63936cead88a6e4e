"""The whole table as numbers, for centralised critics. It holds secrets, so no policy may read it."""

import numpy as np
from gymnasium.spaces import Box

from golf_env.arrays import Floats, Ints
from golf_env.envs.spaces import observation_space
from golf_env.observers.layout import observation_size
from golf_env.rules import Rules
from golf_env.tables import Tables


def state_space(rules: Rules) -> Box:
    seen = observation_space(rules)["observation"]
    assert isinstance(seen, Box)
    size = rules.players * (observation_size(rules) + rules.slots * len(rules.ranks))
    return Box(seen.low.min(), seen.high.max(), (size,), np.float32)


def states(tables: Tables, first: Ints) -> Floats:
    """For each table, each seat from `first` on: its observation, then the rank in each slot, one-hot."""
    rules = tables.rules
    rows = tables.rows.repeat(rules.players)
    seats = ((first[:, None] + np.arange(rules.players)) % rules.players).ravel()
    observations, _ = tables.observe(rows, seats)
    cards = np.eye(len(rules.ranks), dtype=np.float32)[tables.state["cards"][rows, seats, : rules.slots]]
    return np.hstack([observations, cards.reshape(len(rows), -1)]).reshape(len(first), -1)
