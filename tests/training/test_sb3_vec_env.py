"""Stable-Baselines3's checker, and the native `VecEnv` held equal to SB3's own classes."""

from functools import partial

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.env_checker import check_env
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
