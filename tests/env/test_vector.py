"""The native vector environment, held equal to Gymnasium's own."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import golf_env
from golf_env import GolfError


def trajectory(env, steps=60):
    """Every result, kept as it was returned. Some moves are illegal."""
    random, results = np.random.default_rng(0), [env.reset(seed=7)]
    for _ in range(steps):
        masks = results[-1][0]["action_mask"]
        results.append(env.step((masks * 0.9 + random.random(masks.shape)).argmax(axis=1)))
        ended = results[-1][2]
        if env.metadata["autoreset_mode"] == AutoresetMode.DISABLED and ended.any():
            results.append(env.reset(options={"reset_mask": ended.copy()}))
    return results


@pytest.mark.filterwarnings("ignore::golf_env.IllegalMoveWarning")
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "options",
    [{"rules": "knock4", "players": 3}, {"rules": "eight", "max_rounds": 3, "episode": "match", "deals": 2}],
)
def test_each_autoreset_mode_gives_what_gymnasiums_own_class_gives(mode, options):
    native = golf_env.vector_env(num_envs=4, autoreset_mode=mode, **options)
    looped = SyncVectorEnv([lambda: golf_env.gym_env(**options)] * 4, autoreset_mode=mode)
    assert (native.observation_space, native.action_space) == (looped.observation_space, looped.action_space)
    results = trajectory(native)
    assert sum(result[2].sum() for result in results if len(result) == 5) >= 8
    assert data_equivalence(results, trajectory(looped), exact=True)
    assert np.array_equal(native.action_masks(), looped.call("action_masks"))
    assert np.array_equal(native.state(), looped.call("state"))


def test_make_vec_gives_the_native_class_and_it_works_in_gymnasiums_wrappers():
    env = gymnasium.make_vec("golf/knock4-v1", 8, opponent="random", illegal="raise", render_mode="ansi")
    assert isinstance(env, golf_env.GolfVectorEnv)
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(env)
    seen, _ = env.reset(seed=0)
    paid = []
    for _ in range(10):
        seen, rewards, terminated, _, _ = env.step(env.action_space.sample(tuple(seen["action_mask"])))
        paid += rewards[terminated].tolist()
    assert list(env.return_queue) == paid != []
    assert len(env.render()) == 8


def test_a_copy_continues_identically():
    env = golf_env.vector_env("classic6", 8, opponent="random")
    env.reset(seed=0)
    runs = [
        [each.step(each.action_masks().argmax(1)) for _ in range(30)] for each in (copy.deepcopy(env), env)
    ]
    assert data_equivalence(*runs, exact=True)


def test_without_autoreset_a_finished_table_must_be_reset():
    env = golf_env.vector_env("knock4", 2, seat=0, autoreset_mode="Disabled")
    env.reset(seed=0)
    env.step([19, 19])
    with pytest.raises(GolfError, match="reset"):
        env.step([20, 20])


@pytest.mark.parametrize("actions", [[18], [18.0, 18.0], [[18, 18], [18, 18]]])
def test_actions_are_one_integer_a_table(actions):
    env = golf_env.vector_env("knock4", 2)
    env.reset(seed=0)
    with pytest.raises(GolfError, match="one integer for each table"):
        env.step(actions)
