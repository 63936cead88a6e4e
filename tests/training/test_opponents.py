"""Whom a learner plays, and whom its curve is measured against."""

import shutil

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import golf_agents
import golf_env
from golf_agents.runs import Run
from golf_env import GolfError
from golf_training import Collector, load_config, train
from small_runs import (
    EVERY_UPDATE,
    SMALL,
    assert_resumes_exactly,
    checkpoints,
    final_weights,
    learner_for,
    update,
    weights_of,
)


def test_each_table_draws_one_opponent_for_each_deal():
    torch.manual_seed(0)
    games, movers, deals = golf_env.batch("classic4", 64, seed=0), [set() for _ in range(64)], []
    decisions, step, asked = games.decisions, games.step, []
    games.decisions = lambda rows: asked.append(rows) or decisions(rows)

    def noting(name):
        bot = golf_agents.load("random", "classic4")
        choose = bot.choose
        bot.choose = lambda given: [movers[row].add(name) for row in asked[-1]] and choose(given)
        return bot

    def policy(seen):
        for table, seat in zip(seen["table"].tolist(), seen["seat"].tolist(), strict=True):
            movers[table] |= {"self"} if seat != table % 4 else set()
        return {"action": (torch.rand(seen["action_mask"].shape) + seen["action_mask"]).argmax(1)}

    def step_and_note(actions):
        result = step(actions)
        for table in result.terminated.nonzero()[0]:
            deals.append((table, *movers[table]))
            movers[table] = set()
        return result

    games.step, twice = step_and_note, noting("twice")
    Collector(games, opponent=[None, noting("once"), twice, twice]).collect(policy, 3000)
    assert {len(deal) for deal in deals} == {2}
    shares = [sum(name == drawn for _, drawn in deals) / len(deals) for name in ("self", "once", "twice")]
    assert shares == pytest.approx([0.25, 0.25, 0.5], abs=0.07)
    assert len(set(deals)) > 2 * 64


def test_past_is_an_earlier_copy_of_the_learner():
    settings = SMALL["ppo"] | {"snapshots": 3, "snapshot_every": 1}
    first, second = (learner_for("knock4", settings, pool=("self", "past")) for _ in range(2))
    versions, ages = [], set()
    for _ in range(12):
        versions.insert(0, weights_of(first.module).tolist())
        update(first)
        ages.add(versions.index(weights_of(first.collector.opponents[1].network).tolist()))
    assert {0, 1, 2} <= ages <= {0, 1, 2, 3, 4}
    assert_resumes_exactly(first, second, updates=2)


def test_a_run_has_its_own_copies_of_a_pool_and_of_the_bots_that_it_is_measured_against(tmp_path):
    file = tmp_path / "rival.onnx"
    file.write_bytes(golf_agents.load("champion", "knock4").model)
    config = SMALL | {"opponent": ["Self", "past", "heuristic", file], "evaluate_against": [file, "random"]}
    result = train(config | {"observation": "table"}, tmp_path / "run", overrides=[EVERY_UPDATE])
    for name in (str(file), "random"):
        found = golf_agents.evaluate(result.path, name, deals=100, seed=1_000_003)
        assert (result.margins[name], result.margins_ci95[name]) == pytest.approx(
            (found.margin, found.margin_ci95)
        )
    assert all(point.margin == point.margins[str(file)] for point in Run(result.path).curve())
    logged = EventAccumulator(str(result.path / "tensorboard")).Reload().Tags()["scalars"]
    assert "evaluation/margin over random" in logged

    copy = shutil.copytree(result.path, tmp_path / "copy")
    for path in checkpoints(copy)[2:]:
        shutil.rmtree(path)
    file.unlink()
    with pytest.raises(GolfError, match="evaluate_against was"):
        train(copy, overrides=["evaluate_against=[heuristic]"], resume=True)
    with pytest.warns(UserWarning, match="own copy"):
        assert train(copy, resume=True).margins == result.margins
    assert final_weights(copy) == final_weights(result.path)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"opponent": ["self", "random"], "algorithm": "dmc"}, "opponent: a list.*`algorithm: ppo`"),
        ({"opponent": "past", "algorithm": "sb3"}, "opponent: a list.*`algorithm: ppo`"),
        ({"opponent": ["self", "py:mine:make"]}, r"opponent\.1: a config may not"),
        ({"opponent": []}, "opponent"),
        ({"evaluate_against": ["cmd:./bot"]}, r"evaluate_against\.0: a config may not"),
        ({"evaluate_against": ["random", "Random"]}, "listed twice"),
        ({"evaluate_against": []}, "evaluate_against"),
        ({"evaluate_against": "champion"}, r"write it as \[a, b\]"),
    ],
)
def test_a_list_that_cannot_be_is_refused(keys, message):
    with pytest.raises(GolfError, match=message):
        load_config({"rules": "knock4", **keys})
