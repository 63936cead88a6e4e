"""Users' own Stable-Baselines3 models as bots."""

import numpy as np
import pytest
import torch
from gymnasium import spaces
from gymnasium.wrappers import FlattenObservation, NormalizeObservation, TransformObservation
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecExtractDictObs, VecNormalize
from torch import nn

import golf_env
import golf_training
from golf_agents import BotError, from_function, load
from golf_training.export.model import network_of
from golf_training.networks.flat import ACTIVATIONS
from golf_training.sb3 import GolfVecEnv, to_bot

pytestmark = pytest.mark.filterwarnings("ignore::golf_env.IllegalMoveWarning")

RULES = golf_env.load_rules("knock4", max_players=2)
RAW = {"observation": "raw", "history_length": 4}


def tables(rules=RULES, **options):
    return GolfVecEnv(rules, 16, **{"episode": "match", **options})


def plain():
    return VecExtractDictObs(tables(), "observation")


def whole(seen):
    return seen


def alone(seen):
    return seen["observation"]


def flattened(seen):
    return np.hstack([seen[key] for key in tables().observation_space])


class Recalling(BaseFeaturesExtractor):
    def __init__(self, space):
        super().__init__(space, 8 + spaces.flatdim(space["observation"]))
        self.gru = nn.GRU(space["history"].shape[1], 8, batch_first=True)

    def forward(self, seen):
        return torch.cat([seen["observation"], self.gru(seen["history"])[1][0]], 1)


def trained(env, algorithm=MaskablePPO, **options):
    policy = "MultiInputPolicy" if isinstance(env.observation_space, spaces.Dict) else "MlpPolicy"
    return algorithm(policy, env, 0.01, 64, n_epochs=1, policy_kwargs=options, seed=0).learn(1)


def later_in_a_match(rules=RULES, **observed):
    """Views with totals, and their observations."""
    games = tables(rules, **observed)
    random = np.random.default_rng(0)
    games.seed(0)
    games.reset()
    for _ in range(12):
        seen, *_ = games.step(np.where(games.action_masks(), random.random((16, 21)), 0).argmax(1))
    views = games.env_method("view")
    assert all(any(view["totals"]) for view in views[:4])
    return views, seen


def assert_plays_as(bot, model, prepare=whole, rules=RULES, **observed):
    views, seen = later_in_a_match(rules, **observed)
    masks, seen, points = seen["action_mask"] == 1, prepare(seen), 1
    if normalize := model.get_vec_normalize_env():
        seen, points = normalize.normalize_obs(seen), normalize.unnormalize_reward(np.ones(1))[0]
    with torch.no_grad():
        seen, _ = model.policy.obs_to_tensor(seen)
        logits = model.policy.get_distribution(seen).distribution.logits
        margins = model.policy.predict_values(seen)[:, 0].numpy() * points
    for answer, row, mask, margin in zip(bot.answers(views), logits, masks, margins, strict=True):
        assert sorted(answer.probabilities.values()) == pytest.approx(
            sorted(row[mask].softmax(0).tolist()), abs=1e-3
        )
        assert answer.move == golf_env.new_state(rules).move_of(np.where(mask, row, -np.inf).argmax())
        assert answer.margin == pytest.approx(margin, abs=2e-3 * points)


PLAIN = {
    "dict": (tables, whole, {}),
    "flattened": (
        lambda: FlattenObservation(golf_env.gym_env(RULES, episode="match")),
        flattened,
        {"net_arch": []},
    ),
    "normalized dict": (lambda: VecNormalize(tables(), clip_obs=1), whole, {}),
    "one key normalized": (lambda: VecNormalize(tables(), norm_obs_keys=["observation"]), whole, {}),
    "normalized": (lambda: VecNormalize(plain(), clip_obs=1), alone, {"net_arch": {"pi": [8], "vf": [9, 7]}}),
    **{name: (plain, alone, {"activation_fn": kind}) for name, kind in ACTIVATIONS.items()},
}


@pytest.mark.parametrize("name", PLAIN)
def test_a_plain_model_plays_as_it_did_and_can_be_trained_further(name, tmp_path):
    make_env, prepare, options = PLAIN[name]
    model = trained(make_env(), **options)
    to_bot(model, RULES, tmp_path / "bot.onnx")
    bot = load(tmp_path / "bot.onnx")
    assert_plays_as(bot, model, prepare)
    assert network_of(bot).shape["kind"] == "flat"


@pytest.mark.parametrize(
    ("algorithm", "observed", "options"),
    [
        (MaskablePPO, {}, {"activation_fn": nn.Mish}),
        (MaskablePPO, RAW, {}),
        (PPO, RAW, {"features_extractor_class": Recalling, "share_features_extractor": False}),
        (PPO, {"observation": "features-2"}, {}),
    ],
)
def test_any_other_policy_plays_as_it_did(algorithm, observed, options):
    model = trained(VecNormalize(tables(**observed)), algorithm, **options)
    assert_plays_as(golf_training.to_bot(model, RULES), model, **observed)


def test_a_dqn_plays_its_best_legal_move_and_states_no_margin():
    model = DQN("MlpPolicy", plain(), buffer_size=100, seed=0)
    views, seen = later_in_a_match()
    values = model.q_net(torch.from_numpy(seen["observation"])).detach()
    best = np.where(seen["action_mask"], values, -np.inf).argmax(1)
    answers = to_bot(model, RULES, reads_match=True).answers(views)
    assert [answer.move for answer in answers] == list(map(golf_env.new_state(RULES).move_of, best))
    assert answers[0].margin is None


@pytest.mark.parametrize("observed", [{}, RAW])
@pytest.mark.parametrize("episode", ["deal", "match"])
def test_a_saved_model_sees_the_totals_just_if_it_was_trained_on_matches(episode, observed, tmp_path):
    trained(tables(episode=episode, **observed), net_arch=[]).save(tmp_path / "model.zip")
    bot = to_bot(MaskablePPO.load(tmp_path / "model.zip"), RULES)
    view = later_in_a_match()[0][0]
    ahead, behind = (bot.answer({**view, "totals": totals}) for totals in ([0, 40], [40, 0]))
    assert (ahead.margin != behind.margin) == (episode == "match")


def test_a_saved_model_needs_the_statistics_that_it_was_trained_with(tmp_path):
    model = trained(VecNormalize(tables()))
    model.save(tmp_path / "model.zip")
    model.get_env().save(tmp_path / "statistics.pkl")
    loaded = MaskablePPO.load(tmp_path / "model.zip")
    with pytest.raises(BotError, match="trained in VecNormalize"):
        to_bot(loaded, RULES)
    with pytest.raises(BotError, match="VecNormalize is new"):
        to_bot(MaskablePPO.load(tmp_path / "model.zip", VecNormalize(tables())), RULES)
    with pytest.raises(BotError, match="is no VecNormalize"):
        to_bot(loaded, RULES, normalize=tmp_path / "statistics.pkl")
    assert_plays_as(
        to_bot(loaded, RULES, normalize=VecNormalize.load(tmp_path / "statistics.pkl", tables())), model
    )


def test_a_lone_deal_that_ended_before_the_models_first_move_is_no_match():
    env = golf_env.gym_env(RULES, opponent=from_function(lambda view: "knock"), **RAW)
    model, view = MaskablePPO("MultiInputPolicy", env, n_steps=4), later_in_a_match()[0][0]
    model._last_obs = {key: part[None] for key, part in env.reset(seed=3)[0].items()}
    assert model._last_obs["action_mask"].sum() == 1
    bot = to_bot(model, RULES)
    assert bot.answer({**view, "totals": [0, 40]}) == bot.answer({**view, "totals": [40, 0]})


def test_a_model_that_does_not_show_what_it_learned_from_sees_no_totals():
    bot, view = to_bot(MaskablePPO("MultiInputPolicy", tables(), n_steps=4), RULES), later_in_a_match()[0][0]
    assert bot.answer({**view, "totals": [0, 40]}) == bot.answer({**view, "totals": [40, 0]})


@pytest.mark.parametrize("observed", [{}, RAW])
def test_statistics_of_one_table_size_do_not_magnify_another(observed):
    model = trained(VecNormalize(tables("knock4", **observed), clip_obs=1e6), net_arch=[])
    bot, views = to_bot(model, "knock4"), [golf_env.new_state("knock4", 0, players=n).view(0) for n in (2, 4)]
    usual, larger = (max(answer.probabilities.values()) for answer in bot.answers(views))
    assert larger == pytest.approx(usual, abs=0.5) and larger < 0.99


def test_a_compiled_policy_plays_as_it_did():
    model = trained(tables())
    expected, model.policy = to_bot(model, RULES).model, torch.compile(model.policy)
    assert to_bot(model, RULES).model == expected


@pytest.mark.parametrize(
    "wrap",
    [
        NormalizeObservation,
        lambda env: TransformObservation(env, lambda seen: seen / 2, env.observation_space),
    ],
)
def test_a_model_trained_on_rescaled_observations_is_refused(wrap):
    with pytest.raises(BotError, match="rescales observations"):
        to_bot(trained(wrap(FlattenObservation(golf_env.gym_env(RULES))), PPO), RULES)


def test_a_model_whose_wrapper_only_lifted_the_bounds_is_taken():
    env = FlattenObservation(golf_env.gym_env(RULES, episode="match"))
    unbounded = spaces.Box(-np.inf, np.inf, env.observation_space.shape)
    model = trained(TransformObservation(env, whole, unbounded), PPO)
    assert_plays_as(to_bot(model, RULES), model, flattened)


def test_a_model_of_other_rules_is_refused():
    with pytest.raises(BotError, match="do not fit these rules"):
        to_bot(MaskablePPO("MultiInputPolicy", tables(), n_steps=4), "classic6")


def test_a_policy_with_a_memory_is_refused():
    with pytest.raises(BotError, match="no memory"):
        to_bot(RecurrentPPO("MlpLstmPolicy", plain(), n_steps=4), RULES)


def test_a_model_of_the_table_observation_is_not_taken_for_one_of_the_raw():
    observed = RAW | {"observation": "table"}
    model = trained(tables(**observed))
    assert_plays_as(golf_training.to_bot(model, RULES), model, **observed)
    with pytest.raises(BotError):
        golf_training.to_bot(model, RULES, **RAW)
