import csv
import json
import os
from pathlib import Path

import pytest
from typer.testing import CliRunner

from golf_agents.cli import build
from golf_env import GolfError
from golf_training import load_config, train
from golf_training.config import read_config
from golf_training.experiments.points import configured
from golf_training.experiments.sweep import draw_points, search
from golf_training.experiments.trials import gpu_share, run_trials
from small_runs import SMALL

RATES = {"trials": 3, "ranges": {"ppo.learning_rate": {"low": 1e-5, "high": 1e-2, "log": True}}}


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr("golf_training.experiments.trials.usable_cores", lambda: 1)


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_every_point_of_the_ranges_is_a_config():
    ranges = {
        "PPO.Learning-Rate": {"low": "1e-4", "high": "1e-2", "log": "yes"},
        "ppo.epochs": {"low": 1, "high": 2},
        "ppo.minibatches": {"low": 1, "high": 2, "log": True},
        "ppo.width": {"choices": ["32", 64]},
    }
    config = read_config({"rules": "knock4", "sweep": {"trials": 20, "ranges": ranges}})
    tried = [configured(config, point) for point in draw_points(config, config.sweep)]
    assert {each.ppo.epochs for each in tried} == {each.ppo.minibatches for each in tried} == {1, 2}
    assert {each.ppo.width for each in tried} == {32, 64}
    assert all(1e-4 <= each.ppo.learning_rate <= 1e-2 and each.sweep is None for each in tried)


def test_a_sweep_writes_the_config_of_its_best_trial(tmp_path):
    best = load_config(search({**SMALL, "steps": 1000, "sweep": RATES}, tmp_path))
    trials = rows_of(tmp_path / "trials.csv")
    assert len({trial["ppo.learning_rate"] for trial in trials}) == 3
    assert best.ppo.learning_rate == float(trials[0]["ppo.learning_rate"])
    assert train(best, tmp_path / "best").margin == max(float(trial["margin"]) for trial in trials)


def test_a_table_held_open_in_a_spreadsheet_costs_no_result(tmp_path, monkeypatch):
    replace = os.replace

    def refusing(source, target):
        if Path(target).name == "trials.csv" and Path(target).exists():
            raise PermissionError(13, "held")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr("golf_env.files.RENAME_PAUSES", ())
    with pytest.warns(UserWarning, match="held by another program"):
        search({**SMALL, "steps": 1, "sweep": RATES}, tmp_path)
    assert [len(rows_of(tmp_path / name)) for name in ("trials.csv", "newer-trials.csv")] == [1, 3]


@pytest.mark.parametrize(("gpus", "trials", "share"), [(0, 8, 0), (1, 8, 0.125), (2, 5, 0.3333), (4, 2, 1)])
def test_trials_share_the_gpus(gpus, trials, share):
    assert gpu_share(gpus, trials) == share


@pytest.mark.parametrize(
    ("key", "values", "message"),
    [
        ("ppo.widht", {"choices": [8]}, "'width'"),
        ("ppo.learning_rate", {"low": 0.1, "high": 5}, "too large"),
        ("sb3.tables", {"choices": [8]}, "algorithm: sb3"),
        ("players", {"choices": [2, 3]}, "cannot be searched"),
    ],
)
def test_a_wrong_range_is_refused_before_any_trial(tmp_path, key, values, message):
    with pytest.raises(GolfError, match=f"config: sweep.ranges.{key}: .*{message}"):
        search({"rules": "knock4", "sweep": {"ranges": {key: values}}}, tmp_path / "sweep")
    assert not (tmp_path / "sweep").exists()


def test_a_stopped_sweep_gives_the_best_so_far_and_marks_the_rest(tmp_path, monkeypatch):
    def one(trials):
        yield next(run_trials(trials))
        raise KeyboardInterrupt

    monkeypatch.setattr("golf_training.experiments.sweep.run_trials", one)
    (tmp_path / "c.json").write_text(json.dumps({**SMALL, "steps": 1, "sweep": RATES}), encoding="utf-8")
    stopped = CliRunner().invoke(build(), ["sweep", str(tmp_path / "c.json"), "--out", str(tmp_path)])
    assert stopped.exit_code == 130
    assert "Partial result" in stopped.stdout and "best.yaml" in stopped.stdout
    assert [row["error"] for row in rows_of(tmp_path / "trials.csv")] == [
        "",
        "stopped early",
        "stopped early",
    ]
