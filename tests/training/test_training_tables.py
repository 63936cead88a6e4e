import json

import numpy as np
import pytest
import torch

from golf_env import load_rules, observation_names
from golf_env.moves import action_of
from golf_env.rules.scoring import unit_of
from golf_training import load_config, train
from golf_training.experiments.experiment import run_experiment
from golf_training.recipes.settings import VARIETY
from small_runs import SMALL, learner_for, update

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
