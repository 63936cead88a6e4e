"""A run that trains the user's own module gets all that ours gets."""

import json
import shutil
import subprocess
import sys

import pytest
import torch

from golf_agents import load
from golf_agents.runs import Run
from golf_env import GolfError
from golf_env.observers import observer_for
from golf_training import train
from golf_training.experiments.experiment import run_experiment
from small_runs import EVERY_UPDATE, checkpoints, contents, final_weights

CONFIG = {"rules": "knock4", "steps": 1500, "evaluation_deals": 100, "ppo": {"tables": 32, "batch": 512}}
CONFIG |= {"observation": "raw", "history_length": 4}


class Mine(torch.nn.Module):
    def __init__(self, rules, width=16):
        super().__init__()
        observer = observer_for(rules, "raw")
        self.hidden = torch.nn.Sequential(torch.nn.Linear(observer.size, width), torch.nn.Dropout(0.1))
        self.events, self.heads = torch.nn.LazyLinear(width), torch.nn.Linear(width, observer.actions + 1)

    def forward(self, observation, history):
        heads = self.heads((self.hidden(observation) + self.events(history.flatten(1).float())).tanh())
        return heads[:, 1:], heads[:, 0]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return train(CONFIG, tmp_path_factory.mktemp("own"), network=Mine, overrides=[EVERY_UPDATE]).path


def test_its_run_plays_in_a_process_without_the_class_or_torch(run):
    code = "import sys, golf_agents\n"
    code += "margin = golf_agents.evaluate(sys.argv[1], deals=100, seed=1_000_003).margin\n"
    code += "print(margin, 'torch' in sys.modules)"
    margin, imported = subprocess.check_output([sys.executable, "-c", code, run], encoding="utf-8").split()
    last = json.loads((run / "evaluations.jsonl").read_bytes().splitlines()[-1])
    assert (float(margin), imported) == (pytest.approx(last["margin"]), "False")


def test_it_resumes_exactly_and_only_with_the_same_network(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "run")
    shutil.rmtree(checkpoints(copy)[-1])
    before = contents(copy)
    for network, message in ((None, "name it again"), (lambda rules: Mine(rules, 8), "other layers")):
        with pytest.raises(GolfError, match=message):
            train(copy, network=network, resume=True)
    assert contents(copy) == before
    train(copy, network=Mine, resume=True)
    assert final_weights(copy) == final_weights(run)


def test_an_experiment_takes_a_network_by_name(run, tmp_path):
    config = {**CONFIG, "experiment": {"seeds": 1}}
    run_experiment(config, tmp_path, networks=[f"py:{__name__}:Mine"])
    assert final_weights(tmp_path / "runs" / "default" / "seed-0") == final_weights(run)
    with pytest.raises(GolfError, match=r"trained the network py:.*Mine"):
        run_experiment(config, tmp_path, networks=[lambda rules: Mine(rules)])


@pytest.mark.parametrize(
    ("network", "overrides", "message"),
    [
        ("mine.py", [], "not py:MODULE:NAME"),
        (torch.nn.Identity(), [], "give a function"),
        (lambda rules: rules.slot, [], "raised AttributeError"),
        (Mine, ["start_from=champion"], "takes its place"),
    ],
)
def test_a_network_that_cannot_be_made_leaves_no_folder(tmp_path, network, overrides, message):
    with pytest.raises(GolfError, match=message):
        train(CONFIG, tmp_path / "run", network=network, overrides=overrides)
    assert not (tmp_path / "run").exists()


def test_start_from_must_read_the_configs_observation_and_be_rebuildable(run, tmp_path):
    with pytest.raises(GolfError, match="reads another observation"):
        train({**CONFIG, "start_from": "champion"}, tmp_path)
    with pytest.raises(GolfError, match=r"start_from: .*module of its maker's own"):
        train({**CONFIG, "start_from": run}, tmp_path)


@pytest.mark.parametrize(
    ("keys", "observer"),
    [
        ({}, "raw-1"),
        ({"observation": "features", "history_length": None, "objective": "match"}, "features-2"),
    ],
)
def test_a_checkpoint_of_the_built_in_network_names_its_observer(tmp_path, keys, observer):
    train({**CONFIG, **keys, "steps": 1}, tmp_path)
    assert Run(tmp_path).last_good().observer.name == load(tmp_path).observer.name == observer
