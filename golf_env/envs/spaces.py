"""The Gymnasium spaces of a game. They are the same for every seat and every number of players."""

import numpy as np
from gymnasium import spaces

from golf_env.engine.spec import spec_of
from golf_env.events import KINDS
from golf_env.limits import MAX_PLAYERS, MAX_RANKS, MAX_SLOTS
from golf_env.moves import move_names
from golf_env.observers import Observer
from golf_env.observers.critic import critic_size
from golf_env.observers.raw import HISTORY_COLUMNS
from golf_env.rules import Rules, score_table

BOUNDS = {"raw-1": 2.0**31, "table-1": 2.0**30}
"""Each holds any total. They differ, so that a saved model's space says which of the two it learned from."""


def action_space(rules: Rules) -> "spaces.Discrete[np.int64]":
    return spaces.Discrete(len(move_names(rules)))


def observation_space(observer: Observer) -> spaces.Dict:
    bound = _bound(observer)
    parts = {
        "observation": spaces.Box(-bound, bound, (observer.size,), np.float32),
        "action_mask": spaces.Box(0, 1, (observer.actions,), np.int8),
    }
    if observer.is_raw:
        highest = max(len(KINDS), MAX_PLAYERS, MAX_SLOTS, MAX_RANKS)
        parts["history"] = spaces.Box(0, highest, (observer.history_length, len(HISTORY_COLUMNS)), np.int64)
    return spaces.Dict(**parts)  # type: ignore[arg-type]


def state_space(observer: Observer) -> spaces.Box:
    return spaces.Box(
        -_bound(observer), _bound(observer), (critic_size(observer, observer.rules.players),), np.float32
    )


def _bound(observer: Observer) -> float:
    """No feature exceeds a few times what a whole grid can score, in its units."""
    rules = observer.rules
    grid = rules.slots * int(np.abs(score_table(rules)).max()) * spec_of(rules)["unit"]
    return BOUNDS.get(observer.name) or float(np.ceil(10 + 10 * grid))
