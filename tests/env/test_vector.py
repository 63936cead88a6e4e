"""The native vector environment, held equal to Gymnasium's own."""

import copy
from functools import partial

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
        ended = results[-1][2] | results[-1][3]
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


@pytest.mark.parametrize("shape", [(4, 1), (1, 4)])
def test_actions_may_be_a_column_or_a_row(shape):
    plain, shaped = (golf_env.vector_env("knock4", 4) for _ in range(2))
    actions = plain.reset(seed=0)[0]["action_mask"].argmax(1)
    shaped.reset(seed=0)
    seen = shaped.step(actions.reshape(shape))[0]["observation"]
    assert (seen == plain.step(actions)[0]["observation"]).all()


@pytest.mark.parametrize("actions", [[18], [18.0] * 4, [[18, 18], [18, 18]], [[18], 18]])
def test_actions_are_one_integer_a_table(actions):
    env = golf_env.vector_env("knock4", 4)
    env.reset(seed=0)
    with pytest.raises(GolfError, match="one integer for each table"):
        env.step(actions)


@pytest.mark.filterwarnings("ignore::golf_env.IllegalMoveWarning")
@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_time_limit_truncates_as_gymnasiums_wrapper_does(mode):
    options = {"max_episode_steps": 2, "disable_env_checker": True, "observation": "raw"}
    native = gymnasium.make_vec("golf/knock4-v1", 4, autoreset_mode=mode, **options)
    looped = gymnasium.make_vec("golf/knock4-v1", 4, "sync", {"autoreset_mode": mode}, **options)
    results = trajectory(native, 20)
    assert any((result[3] & ~result[2]).any() for result in results if len(result) == 5)
    assert data_equivalence(results, trajectory(looped, 20), exact=True)


@pytest.mark.filterwarnings("ignore::golf_env.IllegalMoveWarning")
def test_attributes_and_calls_are_those_of_gymnasiums_own_class():
    make = partial(golf_env.gym_env, "knock4", render_mode="ansi")
    results = []
    for env in (golf_env.vector_env("knock4", 3, render_mode="ansi"), SyncVectorEnv([make] * 3)):
        env.reset(seed=[5, 1, 5])
        env.set_attr("illegal_penalty", [0, 100, 200])
        env.set_attr("note", "mine")
        results.append(
            [
                env.step(np.array([4, 4, 4])),
                *map(env.call, ("action_masks", "state", "view", "render")),
                *map(env.get_attr, ("illegal_penalty", "note", "render_mode")),
                env.call("move_of", action=3),
                [state.key(0) for state in env.call("snapshot")],
                (env.np_random_seed, [stream.random() for stream in env.np_random]),
                (env.metadata, env.render(), len(env.envs), env.closed),
            ]
        )
        with pytest.raises(AttributeError):
            env.call("missing")
    rewards = results[0][0][1]
    assert rewards[2] == rewards[0] - 200
    assert data_equivalence(*results, exact=True)


def test_a_reset_mask_is_not_a_list_of_tables():
    env = golf_env.vector_env("knock4", 2)
    with pytest.raises(GolfError, match="True or False"):
        env.reset(options={"reset_mask": [1, 2]})


def test_a_column_of_actions_is_taken_as_a_row():
    def rewards(shape):
        env = golf_env.vector_env("knock4", 4, opponent="random")
        env.reset(seed=0)
        return env.step(env.action_masks().argmax(axis=1).reshape(shape))[1].tolist()

    assert rewards((4, 1)) == rewards((4,))
    single = golf_env.gym_env("knock4", "random", seat=0)
    single.reset(seed=0)
    assert single.step(np.array([single.action_of("knock")]))[2]
