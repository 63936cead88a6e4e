import json

import numpy as np
import pytest
import torch

from golf_env import GolfError, load_rules, observation_names
from golf_env.moves import action_of
from golf_env.rules.scoring import unit_of
from golf_training import load_config, train
from golf_training.experiments.experiment import run_experiment
from golf_training.recipes.settings import VARIETY
from small_runs import SMALL, assert_resumes_exactly, learner_for, update

SIZES = {"width": 8, "slot_width": 4}


def shares_in(run):
    settings = json.loads((run / "run.json").read_bytes())["config"]["ppo"]
    return {key: settings[key] for key in VARIETY}


def first_legal(seen):
    return {"action": seen["action_mask"].argmax(1)}


def test_training_tables_seat_every_number_of_players():
    players = learner_for("classic6", SIZES).collector.games.table_sizes
    assert set(players.tolist()) == set(range(2, 9))
    assert np.mean(players == 4) == pytest.approx(0.8, abs=0.01)


def test_some_tables_open_at_random_whatever_the_learner_chose():
    collector = learner_for("classic6", SIZES | {"random_openings": 0.5}).collector
    collector.collect(first_legal, 2 * 1024)
    opened = collector.games.matches.public["hands"]["face_up"][:, 0]
    assert np.mean(opened != 0b11) == pytest.approx(0.5 * 14 / 15, abs=0.05)


def test_at_a_mixed_table_heuristic_plays_some_seats_and_the_learner_the_rest():
    rules = load_rules("knock4", players=4)
    collector = learner_for(rules, SIZES | {"tables": 90, "other_counts": 0, "mixed_tables": 1}).collector

    def always_pass(seen):
        kept = {"table": seen["table"], "seat": seen["seat"], "first": seen["first"]}
        return {"action": torch.full((90,), action_of(rules, "pass")), **kept}

    rollout = collector.collect(always_pass, 9000)
    later = torch.stack([rollout["table"], rollout["seat"]])[:, ~rollout["first"]].unique(dim=1)
    assert set(later[0].bincount(minlength=90).tolist()) == {1, 2, 3}
    assert rollout["reward"][rollout["terminated"]].mean() < -1  # Only `heuristic` improves, and knocks.


def test_the_metrics_of_play_leave_out_the_mixed_tables():
    rules = load_rules("knock4", max_rounds=15)
    collector = learner_for(rules, SIZES | {"tables": 32, "other_counts": 0, "mixed_tables": 0.5}).collector
    collector.collect(lambda _: {"action": torch.full((32,), action_of(rules, "pass"))}, 32 * 30)
    assert collector.metrics() == {"round_limit_share": 1, "turns_per_deal": 30}


def test_a_run_with_mixed_tables_resumes_exactly():
    settings = SIZES | {"tables": 32, "batch": 1024, "mixed_tables": 0.5, "cancel_luck": True}
    first, second = (learner_for("cabo", settings) for _ in range(2))
    update(first)
    assert_resumes_exactly(first, second)


@pytest.mark.parametrize("key", ["sloppy_starts", "mixed_tables"])
def test_a_recipe_of_self_play_is_refused_with_an_opponent(key):
    with pytest.raises(GolfError, match=rf"ppo\.{key}.*remove this key, or opponent"):
        load_config("classic6", [f"ppo.{key}=0.1", "opponent=heuristic"])


def test_only_the_turns_of_an_overlong_deal_cost_and_each_round_costs_more():
    rules = load_rules("knock4", max_rounds=15)
    collector = learner_for(rules, SIZES | {"tables": 8, "other_counts": 0}).collector
    rollout = collector.collect(lambda seen: {"action": torch.full((8,), action_of(rules, "pass"))}, 240)
    costs = -rollout["reward"][::16][:14] * unit_of(rules)
    np.testing.assert_allclose(costs, [0] * 11 + [0.03, 0.06, 0.09], atol=1e-6)
    assert collector.metrics() == {"round_limit_share": 1, "turns_per_deal": 30}


def test_under_the_match_objective_the_learner_is_shown_drawn_totals():
    learner = learner_for(
        "knock4", SIZES | {"tables": 64, "batch": 1024, "lone_deals": 0.5}, objective="match"
    )
    update(learner)
    match = learner.collector.step["observation"][:, learner.module.observer.span("match")]
    assert 16 < len(match.unique(dim=0)) < 48


@pytest.mark.filterwarnings("ignore:ppo.*is unused")
@pytest.mark.parametrize("loaded", [False, True])
def test_a_users_network_sees_only_the_game_that_the_config_names(tmp_path, loaded):
    names, shown = observation_names("knock4"), []

    class Watching(torch.nn.Linear):
        def forward(self, observation):
            if self.training:
                shown.append(observation)
            outputs = super().forward(observation)
            return outputs[:, 1:], outputs[:, 0]

    config = {**SMALL, "ppo": {"tables": 32, "batch": 512}}
    run = train(
        load_config(config) if loaded else config, tmp_path, network=lambda _: Watching(len(names), 22)
    )
    assert shares_in(run.path) == dict.fromkeys(VARIETY, 0)
    for name in ("deal.opponents", "deal.round_known"):
        assert len(torch.cat(shown)[:, names.index(name)].unique()) == 1


def test_the_built_in_network_gets_the_varied_tables_in_every_run_of_an_experiment(tmp_path):
    run_experiment({**SMALL, "steps": 1, "experiment": {"seeds": 2}}, tmp_path)
    assert [shares_in(run) for run in tmp_path.glob("runs/*/seed-*")] == [VARIETY] * 2
