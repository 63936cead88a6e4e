"""Finds the best of some moves with few playouts, by dropping the worse ones as it goes."""

from collections.abc import Callable

import numpy as np

from golf_env.arrays import Floats, Ints

HEATS = (0.1, 0.3, 1.0)
"""The share of the playouts that has been spent after each."""
BEATEN = 2.5
"""A move is out once it trails the leader by this many standard errors."""
DOUBT = 1.0
"""The standard errors by which a move must beat the favourite, so that noise does not replace it."""

Trial = Callable[[Ints, int], Floats]
"""Plays each of some actions out at that many new tables, the same for all. Margins by action and table."""


def race(trial: Trial, actions: Ints, handicaps: Floats, playouts: int) -> tuple[int, float]:
    """The action with the best mean margin less its handicap, and that mean. The first is the favourite."""
    margins, spent = np.empty((len(actions), 0), np.float32), 0
    for share in HEATS:
        tables = max(int(share * playouts - spent) // len(actions), 2)
        margins, spent = np.hstack([margins, trial(actions, tables)]), spent + tables * len(actions)
        lead, error = _leads(margins - handicaps[:, None], int((margins.mean(1) - handicaps).argmax()))
        stays = lead + BEATEN * error >= 0
        actions, margins, handicaps = actions[stays], margins[stays], handicaps[stays]
        if len(actions) == 1:
            break
    lead, error = _leads(margins - handicaps[:, None], 0)
    winner = int(np.argmax(lead - DOUBT * error))
    return int(actions[winner]), float(margins[winner].mean())


def _leads(margins: Floats, over: int) -> tuple[Floats, Floats]:
    """Each row's mean lead over one of them, and its standard error."""
    leads = margins - margins[over]
    return leads.mean(axis=1), leads.std(axis=1, ddof=1) / np.sqrt(leads.shape[1], dtype=np.float32)
