"""All that a stored run says is checked before it is used."""

import json
import shutil
from functools import reduce
from pathlib import Path

import pytest

import golf_agents
from golf_env import GolfError
from golf_training import train
from small_runs import SMALL, checkpoints, contents

FORMAT_1 = Path(__file__).parents[1] / "released" / "v1" / "run"


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return train({**SMALL, "steps": 500}, tmp_path_factory.mktemp("sound")).path


def alter(path, key, value):
    content = json.loads(path.read_bytes())
    *sections, last = key.split(".")
    reduce(dict.get, sections, content)[last] = value
    path.write_text(json.dumps(content), encoding="utf-8")


def assert_cannot_go_on(run, message):
    before = contents(run)
    with pytest.raises(GolfError, match=message):
        train(run, overrides=["steps=2000"], resume=True)
    assert contents(run) == before


EITHER_FORMAT = [("steps", 10**6), ("steps", 1), ("seconds", -1), ("rules.max_rounds", 9), ("format", 0)]
ONLY_FORMAT_2 = [
    ("observer.observation", "features-2"),
    ("seconds", 99.0),
    ("overshoot", 7),
    ("config.seed", 1),
    ("network.width", 8),
    ("format", 1),
]


@pytest.mark.parametrize(
    ("old", "key", "value"),
    [*((True, *case) for case in EITHER_FORMAT), *((False, *case) for case in EITHER_FORMAT + ONLY_FORMAT_2)],
)
def test_an_altered_checkpoint_neither_plays_nor_resumes(sound, tmp_path, old, key, value):
    run = shutil.copytree(FORMAT_1 if old else sound, tmp_path / "run")
    alter(checkpoints(run)[-1] / "checkpoint.json", key, value)
    with pytest.raises(GolfError, match="damaged"):
        golf_agents.load(run)
    assert_cannot_go_on(run, "damaged")


def test_a_format_1_checkpoint_must_agree_with_its_state_on_the_steps(tmp_path):
    run = shutil.copytree(FORMAT_1, tmp_path / "run")
    alter(checkpoints(run)[-1] / "checkpoint.json", "steps", 1000)
    checkpoints(run)[-1].rename(run / "checkpoints" / "000000001000")
    assert_cannot_go_on(run, "is of step 760")


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("config.seed", 1, "altered.*seed was 0"),
        ("config.ppo.learning_rate", 0.5, "altered.*learning_rate"),
        ("config.rules.max_rounds", 9, "altered.*max_rounds"),
        ("config.sed", 1, "run.json: unknown key"),
        ("starts", 3, "damaged"),
        ("format", 99, "upgrade"),
        ("observation", 99, "upgrade"),
    ],
)
def test_a_run_whose_record_was_altered_does_not_resume(sound, tmp_path, key, value, message):
    run = shutil.copytree(sound, tmp_path / "run")
    alter(run / "run.json", key, value)
    assert_cannot_go_on(run, message)


def test_a_damaged_evaluation_is_never_taken_for_the_result(sound, tmp_path):
    run = shutil.copytree(sound, tmp_path / "run")
    first, last = (run / "evaluations.jsonl").read_text(encoding="utf-8").splitlines()
    lines = [first, json.dumps({**json.loads(last), "margin": "high"}), ""]
    (run / "evaluations.jsonl").write_text("\n".join(lines), encoding="utf-8")
    with pytest.warns(UserWarning, match="line 2"), pytest.raises(GolfError, match="no evaluation"):
        train(run, resume=True)
