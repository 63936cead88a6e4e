import json
from itertools import count
from random import Random

import numpy as np
import pytest
import torch

import golf_agents
from golf_agents.bot_file.folding import encoded, rule_numbers
from golf_agents.bot_file.wiring import TOLD
from golf_agents.bot_file.writing import weights_of
from golf_agents.bots.generalist import generalist_file
from golf_env import GolfError, Rules, load_rules
from golf_env.rules import differences
from golf_training import load_config
from golf_training.export.model import network_of
from golf_training.networks.bot import NetworkBot
from golf_training.recipes import house_rules
from golf_training.recipes.drawn_rules import draw_rules
from golf_training.recipes.house_rules import TURNS, HouseRulesPpo
from golf_training.recipes.settings import RecipeSettings
from golf_training.runs.plan import Plan
from golf_training.runs.start import start_network
from small_runs import assert_resumes_exactly, learner_for, update

SMALL = {"width": 32, "slot_width": 16, "tables": 96, "batch": 2048, "minibatches": 8}


def learner_of(rules="classic6", observation="features", **settings):
    return learner_for(rules, SMALL | settings, observation=observation)


def test_the_draw_changes_every_option_of_a_deal_and_mostly_few_at_once():
    changed, counts = set(), []
    for seed in range(400):
        rules = draw_rules(Random(seed))
        options, base = rules.as_file(), load_rules(rules.base)
        changed |= {key for key, value in base.as_file().items() if value != options[key]}
        counts.append(len(differences(base, rules)))
    assert Rules.model_fields.keys() - changed == {
        "version",
        "base",
        "min_players",
        "max_players",
        "time_limit",
    }
    assert 1 <= np.median(counts) <= 2


def test_a_network_without_weights_for_powers_is_given_no_such_rules():
    learner = learner_of(house_rules=3, any_rules=False, batch=256)
    update(learner)
    drawn = [load_rules(json.loads(each["rules"])) for each in learner.state_dict()["sets"]]
    assert len(drawn) > 10 and not any(each.powers or each.exchange_sets or each.is_further for each in drawn)


def test_a_set_of_rules_stays_until_its_deals_have_had_time_to_end():
    learner = learner_of(house_rules=1, tables=8, batch=640, minibatches=1)
    update(learner)
    first = learner.state_dict()["sets"][-1]
    for _ in range(TURNS - 1):
        update(learner)
    assert learner.state_dict()["sets"][0]["seed"] == first["seed"]
    assert first["steps"] < 160 * 8


@pytest.mark.parametrize("is_trained", [False, True])
def test_a_spent_set_is_played_again_only_while_the_network_trails_the_heuristic(is_trained, monkeypatch):
    drawn = count(1)
    monkeypatch.setattr(house_rules, "draw_rules", lambda _: load_rules("classic6", deals=next(drawn)))
    monkeypatch.setattr(house_rules, "REPLAYS", 1)
    network = network_of(golf_agents.load("generalist", "classic6")) if is_trained else None
    settings = SMALL | {"house_rules": 1, "tables": 8, "batch": 2000, "minibatches": 1}
    learner = learner_for("classic6", settings, network=network)
    update(learner)
    waiting = [json.loads(each["rules"])["deals"] for each in learner.state_dict()["sets"]]
    assert waiting == [*range(2, TURNS + 1)] + [1] * (not is_trained)


def test_going_on_from_the_generalist_has_gentler_defaults_which_a_config_overrides():
    tuned = load_config("knock4", ["start_from=generalist", "ppo.entropy=0.06"]).ppo
    assert (tuned.learning_rate, tuned.entropy) == (0.003, 0.06)
    assert load_config("knock4", ["start_from=champion"]).ppo == RecipeSettings()


def test_a_run_on_house_rules_resumes_exactly():
    options = dict.fromkeys(["rule_gates", "rule_terms", "cancel_luck"], True)
    first, second = (
        learner_for("cabo", SMALL | options | {"house_rules": 2}, objective="match") for _ in "12"
    )
    for _ in range(TURNS):
        update(first)
    assert_resumes_exactly(first, second, updates=2)


@pytest.mark.parametrize(("house_rules", "reads"), [(0, None), (2, list(TOLD))])
def test_a_run_starts_from_the_whole_generalist_only_if_it_plays_many_rules(house_rules, reads):
    plan = Plan.of(load_config("classic6", ["start_from=generalist", f"ppo.house_rules={house_rules}"]))
    assert start_network(plan).shape.get("also_reads") == reads


def test_a_set_of_rules_pulls_by_the_root_of_its_stakes():
    for variant in ("classic6", "skyjo"):
        learner = learner_of(variant)
        gradient = HouseRulesPpo.gradient(learner, next(learner.minibatches(learner.collect())), 0)
        length, stakes = torch.nn.utils.get_total_norm(gradient), learner.metrics["advantage_std"]
        assert float(length**2) == pytest.approx(float(stakes), rel=1e-3)


def test_the_shipped_generalist_uses_what_options_mean_together():
    weights = weights_of(generalist_file(load_rules("classic6"), whole=True))
    drawn = [draw_rules(Random(seed)) for seed in range(20)]
    codes = np.array([encoded(weights, rule_numbers(rules)) for rules in drawn])
    assert np.median(codes.std(axis=0)) > 0.05


def test_weight_decay_shrinks_the_hidden_layers_and_no_bias():
    plain, decayed = (learner_of(weight_decay=decay, learning_rate=0.01) for decay in (0, 1))
    for learner in (plain, decayed):
        update(learner, 0)
    after, without = (learner.module.trunk.state_dict() for learner in (decayed, plain))
    kept = {name: float(after[name].norm() / without[name].norm()) for name in after}
    assert kept == pytest.approx({"weight": 0.99**8, "bias": 1}, abs=0.02)


def test_house_rules_need_the_slot_network():
    with pytest.raises(GolfError, match=r"ppo\.house_rules"):
        learner_of(house_rules=2, observation="raw")


def test_imitating_the_champion_teaches_faster_than_self_play():
    bots = []
    for imitation in (1, 0):
        learner = learner_of("classic9", imitation=imitation)
        for _ in range(12):
            update(learner, 0)
        bots.append(NetworkBot(learner.module))
    result = golf_agents.evaluate(*bots, "classic9", deals=400)
    assert result.margin > result.margin_ci95
