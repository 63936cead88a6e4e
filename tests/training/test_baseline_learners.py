"""Deep Monte Carlo, NFSP and magnetic mirror descent."""

import ast
import shutil
from pathlib import Path

import pytest
import torch

import golf_agents
import golf_training
from golf_env import GolfError, load_rules
from golf_training import Task, baselines, train
from golf_training.baselines.dmc import Dmc
from golf_training.baselines.mmd import Mmd
from golf_training.baselines.nfsp import Memory, Nfsp
from golf_training.networks.bot import NetworkBot
from golf_training.torch_settings import seeded
from small_runs import assert_resumes_exactly, final_weights, update

LEARNERS = {"dmc": Dmc, "nfsp": Nfsp, "mmd": Mmd}
TINY = Path(__file__).parents[2] / "configs" / "rules" / "tiny.yaml"
each_baseline = pytest.mark.parametrize("name", LEARNERS)


def small(name):
    memories = {"minibatch": 64, "replay": 300, "reservoir": 100} if name == "nfsp" else {}
    return {"width": 16, "tables": 16, "batch": 256, "minibatches": 2, **memories}


def learner(name, rules="knock4", settings=None, **task):
    with seeded(0):
        return LEARNERS[name](Task(load_rules(rules), small(name) if settings is None else settings, **task))


@each_baseline
def test_it_imports_only_public_names(name):
    tree = ast.parse(Path(baselines.__file__).with_name(f"{name}.py").read_bytes())
    ours = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and "golf" in node.module]
    assert {node.module for node in ours} == {"golf_training"}
    assert {alias.name for node in ours for alias in node.names} <= {*golf_training.__all__}


@each_baseline
@pytest.mark.parametrize(
    "task", [{}, {"rules": "cabo", "observation": "table", "history_length": 4}], ids=str
)
def test_it_resumes_exactly(name, task):
    first = learner(name, **task)
    for _ in range(3):
        update(first)
    assert_resumes_exactly(first, learner(name, **task), updates=2)


@each_baseline
def test_it_learns(name):
    trained = learner(name, TINY, {"width": 32, "tables": 256, "batch": 2048, "minibatches": 8})
    bot = NetworkBot(trained.module)
    before = golf_agents.evaluate(bot, "heuristic", deals=2000)
    for done in range(25):
        update(trained, done / 25)
    assert before.margin < -3 and golf_agents.evaluate(bot, "heuristic", deals=2000).margin > -1


@each_baseline
def test_its_curve_is_that_of_the_bot_as_it_is_meant_to_play(name, tmp_path):
    config = {
        "rules": "knock4",
        "steps": 600,
        "evaluation_deals": 100,
        "opponent": "random",
        name: small(name),
    }
    result = train(config, tmp_path, learner=name)
    bot = tmp_path if name == "dmc" else f"sample:{tmp_path}"
    assert result.margin == pytest.approx(golf_agents.evaluate(bot, deals=100, seed=1_000_003).margin)


def test_a_copy_of_the_file_is_a_learner_of_your_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copy(Path(baselines.__file__).with_name("mmd.py"), "copied_mmd.py")
    config = {"rules": "knock4", "steps": 600, "evaluation_deals": 100}
    ours = train(config | {"algorithm": "mmd", "mmd": small("mmd")}, "ours")
    theirs = train(config | {"settings": small("mmd")}, "theirs", learner="py:copied_mmd:Mmd")
    assert final_weights(ours.path) == final_weights(theirs.path)


def test_several_workers_are_refused():
    with pytest.raises(GolfError, match="`algorithm: dmc` runs in one process"):
        golf_training.load_config({"rules": "knock4", "algorithm": "dmc", "workers": 2})


def test_nfsp_keeps_one_policy_for_a_seats_whole_episode():
    nfsp = learner("nfsp", settings=small("nfsp") | {"anticipation": 0.5})
    rollout = nfsp.collector.collect(lambda seen: nfsp.act(seen, 0.1), 2000)
    goes_on, responds = rollout["next"] >= 0, rollout["responds"]
    assert responds[goes_on].equal(responds[rollout["next"][goes_on]])
    assert 0.35 < responds[~goes_on].float().mean() < 0.65


@pytest.mark.parametrize(("recency", "by_quarter"), [(0, [75, 75, 75, 75]), (1, [19, 56, 94, 131])])
def test_replay_keeps_the_latest_decisions_and_a_reservoir_a_weighted_sample(recency, by_quarter):
    replay, reservoir = Memory(300), Memory(300)
    with seeded(0):
        for numbers in torch.arange(2000.0).split([50, 700, 0, 1130, 120]):
            replay.push({"action_mask": numbers, "twin": -numbers})
            reservoir.offer({"action_mask": numbers, "twin": -numbers}, recency)
    assert replay.columns["action_mask"].sort().values.tolist() == [*range(1700, 2000)]
    kept = reservoir.columns["action_mask"].float()
    assert len(kept.unique()) == 300 and kept.equal(-reservoir.columns["twin"].float())
    assert kept.histc(4, 0, 2000).tolist() == pytest.approx(by_quarter, abs=22)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "steps"), [("nfsp", 4_000_000), ("mmd", 2_000_000)])
def test_its_mixed_policy_nears_an_equilibrium(name, steps, tmp_path):
    train({"rules": str(TINY), "algorithm": name, "steps": steps}, tmp_path)
    assert golf_agents.exploitability(f"sample:{tmp_path}") < 0.1
