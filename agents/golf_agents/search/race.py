"""Finds the best of some moves with few playouts, by dropping the worse ones as it goes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from golf_env.arrays import Floats, Ints

BEATEN = 2.5
"""A move is out once it trails the leader by this many standard errors."""
FINALISTS = 3

Trial = Callable[[Ints, int], Floats]
"""Plays each of some actions out at that many new tables, the same for all. Margins by action and table."""


class Terms(NamedTuple):
    heats: int
    doubt: float
    """The standard errors by which a move must beat the favourite, so that noise does not replace it."""


def race(trial: Trial, actions: Ints, playouts: int, terms: Terms) -> tuple[int, float]:
    """The winning action and its mean margin. `actions[0]` is the favourite."""
    margins = np.empty((len(actions), 0), np.float32)
    for heats_left in range(terms.heats, 0, -1):
        tables = playouts // heats_left // len(actions)
        if margins.shape[1] == 0:
            tables = max(tables, 2)
        elif tables < 1:
            continue
        margins = np.hstack([margins, trial(actions, tables)])
        playouts -= tables * len(actions)
        left = _survivors(margins)
        actions, margins = actions[left], margins[left]
        if len(actions) == 1:
            break
    lead, error = _leads(margins, 0)
    winner = int(np.argmax(lead - terms.doubt * error))
    return int(actions[winner]), float(margins[winner].mean())


def _survivors(margins: Floats) -> Ints:
    """The better two thirds or so, less any that are beaten. The first row goes only when it is beaten."""
    ranking = np.argsort(-margins.mean(axis=1), kind="stable")
    lead, error = _leads(margins, int(ranking[0]))
    stays = lead + BEATEN * error >= 0
    cut = ranking[max(FINALISTS, len(ranking) * 2 // 3) :]
    stays[cut[cut != 0]] = False
    return np.flatnonzero(stays)


def _leads(margins: Floats, over: int) -> tuple[Floats, Floats]:
    """Each row's mean lead over one of them, and its standard error."""
    leads = margins - margins[over]
    return leads.mean(axis=1), leads.std(axis=1, ddof=1) / np.sqrt(leads.shape[1], dtype=np.float32)
