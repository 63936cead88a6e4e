"""The Gymnasium spaces of a game. They are the same for every seat and every number of players."""

import numpy as np
from gymnasium import spaces

from golf_env.engine.spec import spec_of
from golf_env.moves import move_names
from golf_env.observers.layout import observation_size
from golf_env.rules import Rules, score_table


def action_space(rules: Rules) -> "spaces.Discrete[np.int64]":
    return spaces.Discrete(len(move_names(rules.slots)))


def observation_space(rules: Rules) -> spaces.Dict:
    # No number exceeds a few times what a whole grid can score, in the observation's units.
    bound = float(
        np.ceil(10 + 10 * rules.slots * int(np.abs(score_table(rules)).max()) * spec_of(rules)["unit"])
    )
    return spaces.Dict(
        observation=spaces.Box(-bound, bound, (observation_size(rules),), np.float32),
        action_mask=spaces.Box(0, 1, (len(move_names(rules.slots)),), np.int8),
    )
