"""The whole table as numbers, for centralised critics. It holds secrets, so no policy may read it."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from golf_env.arrays import Floats, Ints
from golf_env.engine.structs import NONE
from golf_env.observers.observer import Observer

if TYPE_CHECKING:
    from golf_env.tables import Tables


def critic_size(observer: Observer) -> int:
    rules = observer.rules
    return rules.players * (observer.size + rules.slots * len(rules.ranks))


def true_cards(tables: "Tables", rows: Ints, first: Ints, seats: int) -> NDArray[np.int8]:
    """By table, seat from `first` on, and slot: the card; NONE where the slot is gone or the seat empty."""
    players, at, slots = tables.public["players"][rows, None], rows[:, None], tables.rules.slots
    owners = (first[:, None] + np.arange(seats)) % players
    present = tables.public["hands"]["present"][at, owners] * (np.arange(seats) < players)
    cards = tables.state["cards"][at, owners, :slots]
    return np.where(present[..., None] >> np.arange(slots) & 1, cards, NONE)


def critic_states(observer: Observer, tables: "Tables", first: Ints, rows: Ints | None = None) -> Floats:
    """For each table, each seat from `first` on: its observation, then the rank in each slot, one-hot."""
    rows, seats = tables.rows if rows is None else rows, tables.public["players"].max()
    players = tables.public["players"][rows, None]
    owners = (first[:, None] + np.arange(seats)) % players
    seen = observer.of_tables(tables, rows.repeat(seats), owners.ravel())["observation"]
    seen[(np.arange(seats) >= players).ravel()] = 0
    cards = true_cards(tables, rows, first, seats)[..., None] == np.arange(len(tables.rules.ranks))
    return np.hstack([seen, cards.reshape(len(seen), -1)]).reshape(len(rows), -1)
