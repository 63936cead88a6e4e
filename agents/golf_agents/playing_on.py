"""Playouts for searches of your own."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from golf_agents.arena.seatings import play_out
from golf_agents.bot import Bot
from golf_env import GolfError, State
from golf_env.state import tables_of


def play_on(states: Sequence[State], bot: Bot) -> NDArray[np.float64]:
    """The margins by state and seat, after `bot` has played every seat of a copy to the deal's end."""
    if not states or any(state.rules != states[0].rules for state in states):
        raise GolfError("states: give one or more, all with the same rules and number of players")
    tables, players = tables_of(states), states[0].rules.players
    play_out(tables, [bot.under(tables.rules)], np.zeros((len(states), players), np.int64))
    return tables.margins()
