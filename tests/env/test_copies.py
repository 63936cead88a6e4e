"""What every kind of environment does about copies, `reset`'s options and attributes that are set."""

import copy
import pickle
from functools import partial

import numpy as np
import pytest

import golf_env
from golf_env import GolfError

KINDS = {
    "env": partial(golf_env.env, "classic6"),
    "gym_env": partial(golf_env.gym_env, "classic6", opponent="random"),
    "vector_env": partial(golf_env.vector_env, "classic6", 2, opponent="random"),
    "batch": partial(golf_env.batch, "classic6", 2),
}
COPIERS = {"deepcopy": copy.deepcopy, "pickle": lambda env: pickle.loads(pickle.dumps(env))}

every_kind = pytest.mark.parametrize("kind", KINDS)
every_copier = pytest.mark.parametrize("copier", COPIERS.values(), ids=COPIERS)


def play(env, steps=10):
    """What is seen after each of some moves."""
    seen = []
    for _ in range(steps):
        if isinstance(env, golf_env.Batch):
            seen.append(env.step(env.random_actions()).observation)
        elif isinstance(env, golf_env.GolfEnv):
            env.step(env.last()[0]["action_mask"].argmax())
            seen.append(env.state())
        else:
            env.step(env.action_masks().argmax(-1))
            seen.append(env.state())
    return np.array(seen)


def replayed(env):
    env.reset()
    return play(env, 4)


@every_kind
@every_copier
def test_copies_of_an_unseeded_environment_deal_other_cards_but_play_on_alike(kind, copier):
    env = KINDS[kind]()
    assert not np.array_equal(replayed(copier(env)), replayed(copier(env)))
    replayed(env)
    assert not np.array_equal(replayed(copier(env)), replayed(copier(env)))
    assert np.array_equal(play(copier(env), 2), play(env, 2))


@every_kind
@every_copier
def test_copies_of_a_seeded_environment_repeat(kind, copier):
    env = KINDS[kind]()
    env.reset(seed=3)
    twin = copier(env)
    for _ in range(2):
        assert np.array_equal(replayed(twin), replayed(env))


@pytest.mark.parametrize("kind", ["env", "gym_env", "vector_env"])
def test_an_unknown_option_is_warned_of(kind):
    env = KINDS[kind]()
    with pytest.warns(UserWarning, match="ignores the option 'Deck'.*deck"):
        env.reset(options={"Deck": []})
    with pytest.raises(GolfError, match="give a dict"):
        env.reset(options=["A", "K"])


@pytest.mark.parametrize("kind", ["gym_env", "vector_env"])
def test_the_illegal_penalty_can_be_set(kind):
    env = KINDS[kind]()
    env.illegal_penalty = 2.5
    env.reset(seed=0)
    with pytest.warns(golf_env.IllegalMoveWarning, match="costs 2.5"):
        assert np.all(env.step(env.action_masks().argmin(-1))[1] == -2.5)
    for wrong in (-1, float("nan"), "5"):
        with pytest.raises(GolfError, match="illegal_penalty"):
            env.illegal_penalty = wrong


@pytest.mark.parametrize("kind", ["env", "gym_env"])
def test_the_render_mode_can_be_set_and_the_rules_cannot(kind):
    env = KINDS[kind]()
    env.reset(seed=0)
    env.render_mode = "ansi"
    assert "classic6" in env.render()
    with pytest.raises(AttributeError):
        env.rules = golf_env.load_rules("knock4")
