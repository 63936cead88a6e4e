"""Users' own MaskablePPO models as bots."""

import numpy as np
import pytest
import torch
from gymnasium.wrappers import FlattenObservation
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecExtractDictObs, VecNormalize

import golf_env
from golf_agents import BotError, load
from golf_env.tables import Tables
from golf_training.export.model import network_of
from golf_training.networks.flat import ACTIVATIONS
from golf_training.sb3 import GolfVecEnv, to_bot


def tables():
    return GolfVecEnv("knock4", 16)


def plain():
    return VecExtractDictObs(tables(), "observation")


def whole(seen):
    return seen


def alone(seen):
    return seen["observation"]


def flattened(seen):
    return np.hstack([seen[key] for key in tables().observation_space])


MODELS = {
    "dict": (tables, whole, {}),
    "flattened": (lambda: FlattenObservation(golf_env.gym_env("knock4")), flattened, {"net_arch": []}),
    "normalized dict": (lambda: VecNormalize(tables(), clip_obs=1), whole, {}),
    "one key normalized": (lambda: VecNormalize(tables(), norm_obs_keys=["observation"]), whole, {}),
    "normalized": (lambda: VecNormalize(plain(), clip_obs=1), alone, {"net_arch": {"pi": [8], "vf": [9, 7]}}),
    **{name: (plain, alone, {"activation_fn": kind}) for name, kind in ACTIVATIONS.items()},
}


@pytest.mark.parametrize("name", MODELS)
def test_a_converted_model_gives_its_own_probabilities_and_value(name, tmp_path):
    make_env, prepare, options = MODELS[name]
    policy = "MultiInputPolicy" if prepare is whole else "MlpPolicy"
    model = MaskablePPO(policy, make_env(), 0.01, 64, n_epochs=1, policy_kwargs=options, seed=0).learn(1)
    to_bot(model, "knock4", tmp_path / "bot.onnx")
    bot = load(tmp_path / "bot.onnx")

    games = Tables(bot.rules, 64, seed=0)
    games.deal(games.rows)
    games.play(games.rows, 8 + games.rows % 4)
    games.play(games.rows, 8 + games.rows % 3)
    observations, masks = games.observe(games.rows, games.movers(games.rows))
    seen, points = prepare({"observation": observations, "action_mask": masks}), 1
    if normalize := model.get_vec_normalize_env():
        seen, points = normalize.normalize_obs(seen), normalize.unnormalize_reward(np.ones(1))
    with torch.no_grad():
        seen, _ = model.policy.obs_to_tensor(seen)
        chances = model.policy.get_distribution(seen, masks).distribution.probs.numpy()
        margins = model.policy.predict_values(seen)[:, 0].numpy() * points
        logits, in_torch = network_of(bot).read(
            {"observation": torch.from_numpy(observations), "action_mask": torch.from_numpy(masks)}
        )

    judgement = bot.judge(games.decisions(games.rows))
    assert judgement.probabilities == pytest.approx(chances, abs=1e-4)
    assert judgement.margin == pytest.approx(margins, abs=1e-2)
    assert in_torch.numpy() == pytest.approx(margins, abs=1e-2)
    assert logits.masked_fill(torch.from_numpy(masks == 0), -1e9).softmax(1) == pytest.approx(
        chances, abs=1e-4
    )


def test_a_model_of_other_rules_is_refused():
    with pytest.raises(BotError, match="do not fit these rules"):
        to_bot(MaskablePPO("MultiInputPolicy", tables(), n_steps=4), "classic6")


def test_a_policy_that_export_cannot_copy_is_refused():
    model = MaskablePPO("MlpPolicy", plain(), n_steps=4, policy_kwargs={"activation_fn": torch.nn.Mish})
    with pytest.raises(BotError, match="activation_fn of ReLU, Tanh"):
        to_bot(model, "knock4")
