import csv
import json
import shutil
import signal
import sys
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest
from scipy import stats
from typer.testing import CliRunner

from golf_agents.cli import build
from golf_agents.runs import CurvePoint
from golf_env import GolfError
from golf_training import load_config
from golf_training.experiments.comparison import RunResult, compare
from golf_training.experiments.experiment import run_experiment
from golf_training.experiments.trials import Outcome
from golf_training.ppo.ppo import Ppo
from small_runs import GOLF, SMALL, checkpoints, contents, final_weights, start, wait_until

CONFIG = {**SMALL, "steps": 2000, "evaluation_steps": 1000, "checkpoint_steps": 1000}
CONFIG["experiment"] = {"seeds": 2, "vary": {"PPO.Width": [8, "16"]}}


@pytest.fixture(scope="module", autouse=True)
def one_core():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("golf_training.experiments.trials.usable_cores", lambda: 1)
        yield


@pytest.fixture(scope="module")
def done(tmp_path_factory, one_core):
    folder = tmp_path_factory.mktemp("experiment")
    (folder / "c.json").write_text(json.dumps(CONFIG), encoding="utf-8")
    words = ["experiment", str(folder / "c.json"), "--out", str(folder / "out")]
    assert "Behind the best" in CliRunner().invoke(build(), words, catch_exceptions=False).stdout
    return folder / "out"


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def result(setting, seed, margins, steps=(0, 100)):
    figures = {"seconds": 0, "margin_ci95": 1, "deals": 100}
    curve = [
        CurvePoint(steps=at, margin=margin, **figures) for at, margin in zip(steps, margins, strict=True)
    ]
    return RunResult(setting, {}, load_config({"rules": "knock4", "seed": seed}), Path(), curve, None)


def test_every_setting_is_trained_with_every_seed(done):
    runs = rows_of(done / "runs.csv")
    assert [(run["ppo.width"], run["seed"]) for run in runs] == [
        ("8", "0"),
        ("8", "1"),
        ("16", "0"),
        ("16", "1"),
    ]
    for run in runs:
        config = json.loads((done / run["run"] / "run.json").read_bytes())["config"]
        assert (config["ppo"]["width"], config["seed"]) == (int(run["ppo.width"]), int(run["seed"]))
    for setting in json.loads((done / "experiment.json").read_bytes())["settings"]:
        own = [float(run["margin"]) for run in runs if run["setting"] == setting["name"]]
        assert setting["margin"] == setting["curve"][-1]["margin"] == pytest.approx(np.mean(own))
        assert [point["steps"] for point in setting["curve"]] == [0, 1000, 2000]
    assert "data:image/svg+xml" in (done / "report.html").read_text(encoding="utf-8")


def test_running_it_again_trains_only_what_is_missing_and_gives_the_same(done, tmp_path):
    out = shutil.copytree(done, tmp_path / "out")
    shutil.rmtree(out / "runs" / "ppo.width=16" / "seed-0")
    shutil.rmtree(checkpoints(out / "runs" / "ppo.width=16" / "seed-1")[-1])
    finished = contents(out / "runs" / "ppo.width=8")
    run_experiment(CONFIG, out)
    assert contents(out / "runs" / "ppo.width=8") == finished
    assert (out / "curves.csv").read_bytes() == (done / "curves.csv").read_bytes()


TINY = {**SMALL, "steps": 1, "experiment": {"seeds": 1}}
OWN = {**TINY, "ppo": {"tables": 32, "batch": 512, "minibatches": 2}}
RELEASED = Path(__file__).parents[1] / "released"
MINE = """
import json
import torch

def make(rules):
    from parts.layers import Net

    return Net(json.load(open("width.json")))
"""
LAYERS = """
import torch
from golf_env import observation_names
from . import sizes

class Net(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        self.hidden = torch.nn.Linear(len(observation_names("knock4")), width)
        self.out = torch.nn.Linear(width, sizes.ACTIONS + 1)

    def forward(self, observation):
        out = self.out(self.hidden(observation).relu())
        return out[:, 1:], out[:, 0]
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A finished experiment with a network of several files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("parts").mkdir()
    files = {
        "their_net.py": MINE,
        "parts/layers.py": LAYERS,
        "parts/sizes.py": "ACTIONS = 21",
        "width.json": "8",
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    run_experiment(OWN, "out", networks=["py:their_net:make"])
    yield partial(run_experiment, OWN, "out", networks=["py:their_net:make"])
    for name in ("their_net", "parts", "parts.layers", "parts.sizes"):
        del sys.modules[name]


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("their_net.py", "Net(json", "Net(0 + json", "module their_net"),
        ("parts/layers.py", "relu", "tanh", "module parts.layers"),
        ("parts/sizes.py", "21", "20 + 1", "module parts.sizes"),
        ("width.json", "8", "9", "network that is made"),
    ],
)
def test_runs_of_an_edited_network_are_never_added_to_the_old_ones(project, file, old, new, named):
    edit(file, old, new)
    before = contents(Path("out"))
    with pytest.raises(GolfError, match=f"{named}.* changed"):
        project(overrides=["experiment.seeds=2"])
    assert contents(Path("out")) == before
    with pytest.warns(UserWarning, match="from before the change"):
        project()


def test_a_comment_is_no_change_and_a_change_can_be_waived(project):
    edit("parts/layers.py", "import torch", "import torch  # The layers.")
    assert project(overrides=["experiment.seeds=2"])[0].settings[0].seeds == 2
    edit("their_net.py", "import json", "import json\nimport os")
    lines = Path("out/fingerprint.json").read_text(encoding="utf-8").splitlines()
    Path("out/fingerprint.json").write_text(
        "".join(x for x in lines if "their_net" not in x), encoding="utf-8"
    )
    assert project(overrides=["experiment.seeds=3"])[0].settings[0].seeds == 3


def test_runs_against_a_bot_that_has_changed_are_never_added_to_the_old_ones(done, tmp_path):
    bot = shutil.copytree(done / "runs/ppo.width=8/seed-0", tmp_path / "bot")
    run_experiment(config := {**TINY, "opponent": str(bot)}, tmp_path / "out")
    shutil.rmtree(checkpoints(bot)[-1])
    with pytest.raises(GolfError, match="bot changed after"), pytest.warns(UserWarning, match="own copy"):
        run_experiment(config, tmp_path / "out", overrides=["experiment.seeds=2"])


@pytest.mark.parametrize("change", ["release", "code", "no fingerprint"])
def test_an_experiment_of_another_release_is_reported_but_not_added_to(done, tmp_path, change):
    out = shutil.copytree(done, tmp_path / "out")
    if change == "release":
        for path in out.glob("runs/*/*/run.json"):
            edit(path, '"golf-env": "', '"golf-env": "0.0.')
    elif change == "code":
        edit(out / "fingerprint.json", 'code": "', 'code": "0')
    else:
        (out / "fingerprint.json").unlink()
    with pytest.raises(GolfError, match=r"golf-env.* changed"):
        run_experiment(CONFIG, out, overrides=["experiment.seeds=3"])
    with pytest.warns(UserWarning, match="from before the change"):
        run_experiment(CONFIG, out)
    assert (out / "curves.csv").read_bytes() == (done / "curves.csv").read_bytes()


def test_runs_of_two_releases_are_not_averaged(done, tmp_path):
    out = shutil.copytree(done, tmp_path / "out")
    edit(out / "runs/ppo.width=8/seed-1/run.json", '"golf-env": "', '"golf-env": "0.0.')
    with pytest.raises(GolfError, match="do not compare"):
        run_experiment(CONFIG, out)


def test_a_stored_experiment_opens_and_reports(tmp_path):
    out = shutil.copytree(RELEASED / "v2" / "experiment", tmp_path / "out")
    with pytest.warns(UserWarning, match="from before the change"):
        run_experiment(out / "config.json", out)
    assert (out / "curves.csv").read_bytes() == (RELEASED / "v2/experiment/curves.csv").read_bytes()
    shutil.copy(RELEASED / "v3" / "fingerprint.json", out)
    with pytest.raises(GolfError, match=r"golf-env's code.* changed"):
        run_experiment(out / "config.json", out, overrides=["experiment.seeds=2"])


@pytest.mark.parametrize("name", ["report.html", "runs.csv", "experiment.json"])
def test_a_file_that_is_not_the_experiments_own_is_not_replaced(tmp_path, name):
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(GolfError, match="--overwrite"):
        run_experiment(TINY, tmp_path)
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_a_stopped_experiment_reports_each_settings_first_seeds(done, tmp_path, monkeypatch):
    def some(trials):
        assert [trial.plan.config.seed for trial in trials] == [2, 2, 3, 3]
        for place in (0, 3):  # The second setting's fourth seed is over before its third.
            yield place, Outcome(result("", 0, [0, 9]).curve)
        raise KeyboardInterrupt

    out = shutil.copytree(done, tmp_path / "out")
    monkeypatch.setattr("golf_training.experiments.experiment.run_trials", some)
    words = ["experiment", str(done.parent / "c.json"), "--out", str(out), "--set", "experiment.seeds=4"]
    stopped = CliRunner().invoke(build(), words)
    assert (stopped.exit_code, "Partial result" in stopped.stdout) == (130, True)
    content = json.loads((out / "partial" / "experiment.json").read_bytes())
    assert content["partial"] and "Partial result" in (out / "partial/report.html").read_text(
        encoding="utf-8"
    )
    assert {each["name"]: each["seeds"] for each in content["settings"]} == {
        "ppo.width=8": 3,
        "ppo.width=16": 2,
    }
    assert (out / "experiment.json").read_bytes() == (done / "experiment.json").read_bytes()


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("steps=3000", "steps was 2000"),
        ("ppo.clip=0.1", "clip was"),
        ("experiment.vary.ppo.width=[8]", "another ex"),
    ],
)
def test_another_experiment_never_takes_the_place_of_one(done, override, message):
    before = contents(done)
    with pytest.raises(GolfError, match=message):
        run_experiment(CONFIG, done, overrides=[override])
    assert contents(done) == before


def test_differences_are_the_paired_t_test_over_seeds():
    finals = {"a": [1.0, 2.0, 3.1], "b": [0.5, 1.4, 2.6], "c": [2.0, -1.0, 1.0]}
    runs = [result(name, seed, [0, last]) for name in finals for seed, last in enumerate(finals[name])]
    differences = compare(runs).differences
    assert [(each.setting, each.vs, each.beyond_interval) for each in differences] == [
        ("a", "b", True),
        ("a", "c", False),
        ("b", "c", False),
    ]
    for each in differences:
        interval = stats.ttest_rel(finals[each.setting], finals[each.vs]).confidence_interval()
        assert each.difference - each.difference_ci95 == pytest.approx(interval.low, abs=1e-3)


def test_a_setting_gains_nothing_by_its_failed_runs():
    runs = [result(name, seed, [0, last]) for name, last in (("wild", 9), ("tame", 1)) for seed in range(3)]
    runs[0] = runs[0]._replace(curve=[], error="training diverged")
    found = compare(runs)
    assert [(setting.name, setting.failed) for setting in found.settings] == [("tame", 0), ("wild", 1)]
    assert not found.differences[0].beyond_interval


def test_curves_that_followed_the_clock_are_read_at_the_same_steps():
    [setting] = compare([result("a", 0, [0, 4], (0, 200)), result("a", 1, [0, 1])]).settings
    assert [(point.steps, point.margin) for point in setting.curve] == [(0, 0), (100, 1.5)]


def test_a_run_that_diverges_is_reported_and_the_rest_go_on(tmp_path, monkeypatch):
    iterate = Ppo.iterate

    def diverging(learner, progress):
        if learner.settings.width == 8:
            raise FloatingPointError("the loss is not finite")
        return iterate(learner, progress)

    monkeypatch.setattr(Ppo, "iterate", diverging)
    with pytest.warns(UserWarning, match="1 of 2 runs failed"):
        run_experiment(CONFIG, tmp_path, overrides=["experiment.seeds=1", "steps=1"])
    assert ["diverged" in run["error"] for run in rows_of(tmp_path / "runs.csv")] == [True, False]
    assert [(s["setting"], s["margin_ci95"]) for s in rows_of(tmp_path / "settings.csv")] == [
        ("ppo.width=16", "")
    ]
    edit(tmp_path / "fingerprint.json", 'code": "', 'code": "0')
    with pytest.warns(UserWarning, match="from before the change|1 of 2 runs failed"):
        found, _ = run_experiment(CONFIG, tmp_path, overrides=["experiment.seeds=1", "steps=1"])
    assert "diverged" in found.runs[0].error


@pytest.mark.parametrize(
    ("section", "message"),
    [
        (None, "add this section"),
        ({"seeds": 0}, "seeds"),
        ({"vary": {"ppo.widht": [8]}}, "'width'"),
        ({"vary": {"ppo.width": 8}}, "not a list"),
        ({"vary": {"ppo.width": [8, 1]}}, "ppo.width=1: .*too small"),
        ({"vary": {"ppo.width": [8, "8"]}}, "twice"),
        ({"vary": {"seed": [1, 2]}}, "cannot be"),
        ({"vary": {"opponent": ["py:os:abort"]}}, "may not start a program"),
        ({"vary": {"ppo.width": list(range(8, 99)), "ppo.epochs": [1, 2, 3]}}, "limit is 256"),
    ],
)
def test_a_mistake_is_refused_before_any_run(tmp_path, section, message):
    with pytest.raises(GolfError, match=message):
        run_experiment({**SMALL, "experiment": section}, tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("number", ["SIGKILL", "SIGINT"])
def test_the_workers_end_with_the_command_and_it_goes_on_to_the_same_weights(tmp_path, number):
    config = {
        **SMALL,
        "steps": 40_000,
        "evaluation_steps": 20_000,
        "checkpoint_steps": 1000,
        "experiment": {"seeds": 2},
    }
    (tmp_path / "c.json").write_text(json.dumps(config), encoding="utf-8")
    with start([*GOLF, "experiment", tmp_path / "c.json", "--out", tmp_path / "out"]) as process:
        wait_until(lambda: checkpoints(tmp_path / "out/runs/default/seed-0"), process)
        workers = psutil.Process(process.pid).children()
        process.send_signal(getattr(signal, number))
        assert "Traceback" not in process.communicate(timeout=60)[0]
    assert all(worker.status() == "zombie" for worker in psutil.wait_procs(workers, timeout=5)[1])
    assert not (tmp_path / "out" / "experiment.json").exists()
    run_experiment(config, tmp_path / "out")
    run_experiment({**config, "experiment": {"seeds": 1}}, tmp_path / "whole")
    assert len({final_weights(tmp_path / out / "runs/default/seed-0") for out in ("out", "whole")}) == 1
