"""Stable-Baselines3's checker, and the native `VecEnv` held equal to SB3's own classes."""

import pickle
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecCheckNan, VecMonitor

import golf_env
from golf_env import VARIANTS
from golf_training.export.model import to_onnx
from golf_training.networks import FlatNetwork
from golf_training.sb3 import GolfVecEnv


def trajectory(env):
    random = np.random.default_rng(0)
    env.seed(3)
    results = [(dict(env.reset()), list(env.reset_infos))]
    for _ in range(40):
        masks = get_action_masks(env)
        seen, rewards, dones, infos = env.step((masks + random.random(masks.shape)).argmax(axis=1))
        results.append((dict(seen), masks, rewards.astype(np.float32), dones, list(infos)))
    env.close()
    return results


@pytest.mark.filterwarnings("error", "ignore::golf_env.IllegalMoveWarning")
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_passes_sb3s_checker(variant):
    check_env(golf_env.gym_env(variant, render_mode="rgb_array"), skip_render_check=False)


def test_all_three_vector_classes_give_one_trajectory_against_an_exported_bot(tmp_path):
    path = tmp_path / "bot.onnx"
    path.write_bytes(to_onnx(FlatNetwork(golf_env.load_rules("knock4"), actor=[16], critic=[])))
    options = {"opponent": [path, "heuristic"], "illegal": "raise"}
    makers = [partial(golf_env.gym_env, "knock4", **options)] * 2
    native = trajectory(GolfVecEnv("knock4", 2, **options))
    assert sum(result[3].sum() for result in native[1:]) >= 10
    assert data_equivalence(native, trajectory(DummyVecEnv(makers)), exact=True)
    assert data_equivalence(native, trajectory(SubprocVecEnv(makers)), exact=True)


def test_the_round_limit_gives_a_terminal_observation_and_asks_for_no_bootstrap():
    env = VecCheckNan(VecMonitor(GolfVecEnv("classic6", 3, max_rounds=1, seat=0, opening_flips=0)))
    assert is_masking_supported(env)
    env.reset()
    seen, rewards, dones, infos = env.step(get_action_masks(env).argmax(axis=1))
    assert dones.all()
    round_limit = golf_env.observation_names("classic6").index("deal.round_limit")
    for info, first, reward in zip(infos, seen["observation"], rewards, strict=True):
        assert (info["hit_limit"], info["TimeLimit.truncated"], info["episode"]["r"]) == (1, False, reward)
        assert (info["terminal_observation"]["observation"][round_limit], first[round_limit]) == (1, 0)


def test_options_prepare_a_tables_deck():
    deck = list(golf_env.load_rules("knock4").ranks) * 4
    env = GolfVecEnv("knock4", 2, seat=0, render_mode="ansi")
    env.set_options([{}, {"deck": deck}])
    env.reset()
    assert "( 3)  ( 4)" in env.env_method("render", indices=1)[0]


def both(**options):
    return GolfVecEnv("knock4", 3, **options), DummyVecEnv(
        [partial(golf_env.gym_env, "knock4", **options)] * 3
    )


def test_attributes_and_methods_are_those_of_sb3s_own_class():
    results = []
    for env in both(render_mode="rgb_array"):
        env.seed(1)
        env.reset()
        env.set_attr("illegal_penalty", 7, indices=[1])
        env.set_attr("note", "mine", indices=2)
        results.append(
            [
                *map(env.get_attr, ("illegal_penalty", "render_mode", "metadata", "np_random_seed", "spec")),
                *(env.env_method(name, indices=[2, 0]) for name in ("action_masks", "state", "view")),
                env.env_method("move_of", 3),
                env.env_method("action_of", move="knock", indices=1),
                env.env_method("reset", seed=9, indices=0),
                (
                    env.get_attr("note", 2),
                    env.has_attr("note"),
                    env.has_attr("view"),
                    env.has_attr("num_envs"),
                ),
                (env.env_is_wrapped(Monitor), env.metadata, env.render()),
            ]
        )
    assert results[0][0][1] == 7 != results[0][0][0]
    assert data_equivalence(*results, exact=True)


def test_a_time_limit_is_reported_as_sb3_reports_it():
    limited = partial(gymnasium.make, "golf/classic6-v1", max_episode_steps=5)
    native = trajectory(GolfVecEnv("classic6", 2, max_episode_steps=5))
    assert all(info["TimeLimit.truncated"] for info in native[5][-1])
    assert data_equivalence(native, trajectory(DummyVecEnv([limited] * 2)), exact=True)


@pytest.mark.parametrize(
    ("rules", "observation"), [("knock4", "raw"), ("skyjo", "features"), ("cabo", "raw")]
)
def test_every_observation_and_game_gives_sb3s_trajectory(rules, observation):
    options = {"observation": observation, "max_rounds": 3}
    looped = DummyVecEnv([partial(golf_env.gym_env, rules, **options)] * 2)
    assert data_equivalence(trajectory(GolfVecEnv(rules, 2, **options)), trajectory(looped), exact=True)


def test_unknown_options_and_misshapen_actions_are_not_passed_over():
    env = GolfVecEnv("knock4", 4)
    env.set_options({"totals": [1, 2]})
    with pytest.warns(UserWarning, match="ignores the option 'totals'"):
        env.reset()
    with pytest.raises(golf_env.GolfError, match=r"shape \(2, 2\)"):
        env.step(np.full((2, 2), 18))


def test_unseeded_copies_deal_other_cards():
    env = GolfVecEnv("knock4", 8)
    first, second = (pickle.loads(pickle.dumps(env)).reset()["observation"] for _ in range(2))
    assert not np.array_equal(first, second)
