"""A run knows no algorithm by name, so a user's gets what PPO gets."""

import csv
import json
import random
import shutil

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from typer.testing import CliRunner

import golf_agents
from golf_agents.cli import build
from golf_env import GolfError
from golf_training import Collector, Learner, train
from golf_training.experiments.experiment import run_experiment
from golf_training.experiments.sweep import search
from golf_training.runs.packing import packed, unpacked
from small_runs import EVERY_UPDATE, SMALL, checkpoints, final_weights

CONFIG = {"rules": "knock4", "steps": 1000, "evaluation_deals": 100, "settings": {"Epsilon": 0.5}}


class Sarsa(Learner):
    def __init__(self, task):
        self.collector, self.epsilon = Collector(task.batch(16)), task.settings["Epsilon"]
        layers = torch.nn.Dropout(0.1), torch.nn.Linear(task.observer.size, task.observer.actions)
        self.module = torch.nn.Sequential(*layers)
        self.optimizer = torch.optim.Adam(self.module.parameters())

    def act(self, seen):
        noise = torch.rand(seen["action_mask"].shape) * (random.random() + np.random.rand() < self.epsilon)  # noqa: NPY002
        scores = self.module(seen["observation"]) + 100 * noise
        return {"action": scores.masked_fill(seen["action_mask"] == 0, -torch.inf).argmax(1)}

    def iterate(self, progress):
        assert self.module.training
        rollout = self.collector.collect(self.act, 256)
        values = self.module(rollout["observation"]).gather(1, rollout["action"][:, None])[:, 0]
        loss = (
            (rollout["reward"] + rollout.at_next(values.detach()) - values)[rollout.has_target]
            .square()
            .mean()
        )
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()
        self.steps += int(rollout.has_target.sum())
        return {"td_loss": loss.detach()}

    def state_dict(self):
        return {"optimizer": self.optimizer.state_dict(), "collector": self.collector.state_dict()}

    def load_state_dict(self, state):
        self.optimizer.load_state_dict(state["optimizer"])
        self.collector.load_state_dict(state["collector"])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return train(CONFIG, tmp_path_factory.mktemp("own"), learner=Sarsa, overrides=[EVERY_UPDATE]).path


def test_its_run_is_a_bot_and_logs_its_metrics(run):
    assert golf_agents.load(run).rules.base == "knock4"
    assert "train/td_loss" in EventAccumulator(str(run / "tensorboard")).Reload().Tags()["scalars"]


def test_it_resumes_exactly_and_only_with_a_learner(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "run")
    for path in checkpoints(copy)[2:]:
        shutil.rmtree(path)
    with pytest.raises(GolfError, match="name it again with --learner"):
        train(copy, resume=True)
    words = ["train", str(copy), "--resume", "--learner", f"py:{__name__}:Sarsa"]
    CliRunner().invoke(build(), words, catch_exceptions=False)
    assert final_weights(copy) == final_weights(run)


@pytest.fixture
def one_core(monkeypatch):
    monkeypatch.setattr("golf_training.experiments.trials.usable_cores", lambda: 1)


def test_it_stands_beside_ours_in_one_experiment(run, tmp_path, one_core):
    config = CONFIG | {"ppo": SMALL["ppo"], "evaluation_steps": 1000, "experiment": {"seeds": 1}}
    (tmp_path / "c.json").write_text(json.dumps(config), encoding="utf-8")
    words = ["experiment", str(tmp_path / "c.json"), "--out", str(tmp_path / "out"), "--learner", "ppo"]
    CliRunner().invoke(build(), [*words, "--learner", f"mine=py:{__name__}:Sarsa"], catch_exceptions=False)
    written = json.loads((tmp_path / "out" / "experiment.json").read_bytes())
    [difference], folders = written["differences"], {each["learner"]: each["run"] for each in written["runs"]}
    assert {difference["setting"], difference["vs"]} == {"learner=ppo", "learner=mine"}
    assert final_weights(tmp_path / "out" / folders["mine"]) == final_weights(run)
    assert written["sha256"] == {
        path: golf_agents.load(tmp_path / "out" / path).sha256 for path in folders.values()
    }
    with pytest.raises(GolfError, match=r"trained the learner py:.*Sarsa"):
        run_experiment(config, tmp_path / "out", learners=["ppo", f"mine=py:{__name__}:Other"])


def test_each_learner_is_varied_only_in_the_keys_that_it_reads(tmp_path, one_core):
    vary = {"ppo.width": [8, 16], "settings.Epsilon": [0.1]}
    config = CONFIG | {"steps": 1, "ppo": SMALL["ppo"], "experiment": {"seeds": 1, "vary": vary}}
    run_experiment(config, tmp_path, learners=[Sarsa, "ppo"])
    rows = csv.DictReader((tmp_path / "settings.csv").read_text(encoding="utf-8").splitlines())
    found = sorted((row["learner"], row["ppo.width"], row["settings.Epsilon"]) for row in rows)
    assert found == [("Sarsa", "", "0.1"), ("ppo", "16", ""), ("ppo", "8", "")]


class Other(Sarsa):
    pass


@pytest.mark.parametrize(
    ("learners", "keys", "message"),
    [
        (["ppo", "ppo=py:mine:Sarsa"], {}, "a label of its own"),
        (["ppo", "dmc"], {}, "add --learner"),
        ([Sarsa, "dmcc"], {}, "dmcc is neither.*did you mean 'dmc'"),
        ([Sarsa], {"experiment": {"vary": {"algorithm": ["ppo", "dmc"]}}}, "--learner takes its place"),
        (
            [Sarsa],
            {"experiment": {"vary": {"evaluate_against": [["random"]]}}},
            "cannot be searched or varied",
        ),
        ([Sarsa, "dmc"], {"experiment": {"vary": {"ppo.width": [8, 16]}}}, "no --learner reads this key"),
    ],
)
def test_learners_that_cannot_be_compared_are_refused(tmp_path, learners, keys, message):
    with pytest.raises(GolfError, match=message):
        run_experiment(CONFIG | keys, tmp_path, learners=learners)


def test_its_settings_can_be_swept(tmp_path, one_core):
    ranges = {"settings.Epsilon": {"low": 0, "high": 1}, "settings.size": {"low": 1, "high": 90}}
    config = CONFIG | {"settings": {"Epsilon": 0, "size": 4}, "sweep": {"trials": 2, "ranges": ranges}}
    best = search(config, tmp_path, learner=Sarsa)
    first, second = csv.DictReader((tmp_path / "trials.csv").read_text(encoding="utf-8").splitlines())
    assert 0 < float(first["settings.Epsilon"]) != float(second["settings.Epsilon"]) < 1
    assert first["settings.size"].isdigit()
    assert train(best, tmp_path / "best", learner=Sarsa).margin == pytest.approx(
        float(first["margin"]), abs=1e-3
    )


def changed(**members):
    return type("Changed", (Sarsa,), members)


@pytest.mark.parametrize(
    ("learner", "overrides", "message"),
    [
        (dict, [], "subclass of golf_training.Learner"),
        (type("Idle", (Learner,), {}), [], "abstract.*iterate"),
        (changed(__init__=lambda self, task: None), [], "has no `module`"),
        (changed(iterate=lambda self, progress: 1 / 0), [], r"ZeroDivisionError.*test_own_learner\.py, line"),
        (changed(iterate=lambda self, progress: None), [], "return a dict of numbers"),
        (changed(iterate=lambda self, progress: {}), [], "`steps` do not rise"),
        (changed(state_dict=lambda self: {"seen": [set()]}), [], r"\['seen'\]\[0\] is a set"),
        (Sarsa, ["ppo.width=16"], "reads only `settings`"),
        (Sarsa, ["workers=2"], "runs in one process"),
        (Sarsa, ["opponent=[self, random]"], "are for `algorithm: ppo`"),
        (None, [], "add --learner"),
    ],
)
def test_a_mistake_is_reported_before_training(tmp_path, learner, overrides, message):
    with pytest.raises(GolfError, match=message):
        train(CONFIG, tmp_path / "run", learner=learner, overrides=overrides)
    assert not (tmp_path / "run").exists()


def test_a_state_comes_back_as_it_was():
    state = {0: (1, 2.5, None), "0": [True, "text", float("inf")], (1, "a"): {"deep": {}}, "big": 2**100}
    assert unpacked(packed(state)) == state
    arrays = [np.arange(3, dtype=np.uint64), np.float32(2), torch.ones(2, 3).T, np.zeros((0, 2))]
    for before, after in zip(arrays, unpacked(packed(arrays)), strict=True):
        assert (type(after), after.dtype, after.tolist()) == (type(before), before.dtype, before.tolist())
