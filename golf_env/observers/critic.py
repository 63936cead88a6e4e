"""The whole table as numbers, for centralised critics. It holds secrets, so no policy may read it."""

from typing import TYPE_CHECKING

import numpy as np

from golf_env.arrays import Floats, Ints
from golf_env.observers.observer import Observer

if TYPE_CHECKING:
    from golf_env.tables import Tables


def critic_size(observer: Observer) -> int:
    rules = observer.rules
    return rules.players * (observer.size + rules.slots * len(rules.ranks))


def critic_states(observer: Observer, tables: "Tables", first: Ints, rows: Ints | None = None) -> Floats:
    """For each table, each seat from `first` on: its observation, then the rank in each slot, one-hot."""
    rules = tables.rules
    rows = (tables.rows if rows is None else rows).repeat(rules.players)
    seats = ((first[:, None] + np.arange(rules.players)) % rules.players).ravel()
    observations = observer.of_tables(tables, rows, seats)["observation"]
    cards = np.eye(len(rules.ranks), dtype=np.float32)[tables.state["cards"][rows, seats, : rules.slots]]
    cards[tables.public["hands"]["present"][rows, seats, None] >> np.arange(rules.slots) & 1 == 0] = 0
    return np.hstack([observations, cards.reshape(len(rows), -1)]).reshape(len(first), -1)
