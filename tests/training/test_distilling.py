import numpy as np
import pytest

import golf_agents
from golf_agents.search.guide import guide_for
from golf_agents.search.lookahead import margins_of_moves
from golf_agents.search.positions import sloppy_last_turns
from golf_env import GolfError, load_rules
from golf_env.moves import legal_masks
from golf_training import train
from golf_training.export.model import network_of
from golf_training.networks.bot import NetworkBot
from small_runs import assert_resumes_exactly, learner_for, update

RULES = load_rules("classic6", players=2)


def champion():
    return network_of(golf_agents.load("champion", RULES))


def test_only_the_three_likeliest_moves_of_late_decisions_are_searched_and_a_blunder_trails():
    learner = learner_for(
        RULES, {"distil": 4, "tables": 32, "batch": 2048, "least_views": 0}, network=champion()
    )
    rollout, names = learner.collect(), learner.module.observer.names
    face_down = rollout["observation"][:, names.index("seats[0].face_down")] * 3
    searched = (rollout["leads"] != 0).sum(1)
    assert not searched[face_down > 2.5].any()
    assert searched.max() == 2
    assert rollout["leads"].min() < -20 and rollout["leads"].sum() < 0


def test_lessons_teach_the_last_turn_far_faster_than_self_play():
    rules, losses = load_rules("skyjo"), []
    tables = sloppy_last_turns(rules, 300, 1)
    legal = legal_masks(rules, tables.public["legal"]) != 0
    margins = np.where(legal, margins_of_moves(tables, legal, guide_for(rules), 8), -np.inf)
    for share in (0, 0.2):
        learner = learner_for(rules, {"last_turns": share, "tables": 32, "batch": 1024, "minibatches": 8})
        for _ in range(5):
            update(learner, 0)
        chosen = NetworkBot(learner.module).choose(tables.decisions(tables.rows))
        losses.append((margins.max(1) - margins[tables.rows, chosen]).mean())
    assert losses[1] < 0.6 * losses[0]


def test_sloppy_starts_put_their_share_of_tables_into_the_middle_of_a_deal():
    learner = learner_for(RULES, {"sloppy_starts": 0.5, "tables": 400, "other_counts": 0})
    assert 0.35 < (learner.collector.games.rounds() > 0).mean() < 0.55


def test_a_run_with_lessons_and_sloppy_starts_resumes_exactly():
    settings = {"last_turns": 0.1, "sloppy_starts": 0.5, "tables": 16, "batch": 512, "minibatches": 2}
    first, second = (learner_for("cabo", settings) for _ in range(2))
    update(first)
    assert_resumes_exactly(first, second)


@pytest.mark.parametrize("objective", ["margin", "match"])
def test_a_distilling_run_resumes_exactly_since_its_teacher_stays_the_start(objective):
    settings = {"distil": 2, "tables": 16, "batch": 512, "minibatches": 2, "learning_rate": 0.001}
    first, second = (learner_for(RULES, settings, network=champion(), objective=objective) for _ in range(2))
    update(first)
    assert first.state_dict()["collector"]["columns"]["leads"].any()
    assert_resumes_exactly(first, second)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"rules": "classic6"}, "add start_from"),
        ({"rules": "knock4", "start_from": "champion"}, "secret card"),
        ({"rules": "classic6", "start_from": "champion", "opponent": "heuristic"}, "none of opponent"),
    ],
)
def test_distilling_is_refused_where_it_cannot_work(config, cause, tmp_path):
    with pytest.raises(GolfError, match=cause):
        train({**config, "steps": 1, "ppo": {"distil": 4}}, tmp_path / "run")
