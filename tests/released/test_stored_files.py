"""Files as earlier releases stored them. Never rewrite these: add a folder for a new format."""

import json
import shutil
from pathlib import Path

import pytest

import golf_agents
import golf_env
import golf_training

pytestmark = pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("v*")), ids=lambda path: path.name
)


def test_a_stored_rules_file_and_config_keep_their_meaning(folder):
    assert golf_env.score(folder / "rules.yaml", ["X", "9", "K", "3", "9", "Q"]) == 9
    config = golf_training.load_config(folder / "config.yaml")
    assert (config.rules.closer_penalty, config.steps, config.ppo.width) == (10, 512, 16)


@pytest.mark.parametrize("bot", ["bot.onnx", "run"])
def test_a_stored_bot_gives_its_old_answer(folder, bot):
    stored = json.loads((folder / "answer.json").read_text(encoding="utf-8"))
    answer = golf_agents.load(folder / bot).answer(stored["view"])
    assert answer.probabilities == pytest.approx(stored["probabilities"], abs=1e-5)
    assert answer.margin == pytest.approx(stored["margin"], abs=1e-3)


def test_a_stored_run_goes_on(folder, tmp_path):
    run = shutil.copytree(folder / "run", tmp_path / "run")
    before = sorted((run / "checkpoints").iterdir())
    assert golf_training.train(run, overrides=["steps=2000"], resume=True, quiet=True).steps >= 2000
    assert sorted((run / "checkpoints").iterdir())[: len(before)] == before


def test_a_stored_bot_can_start_a_run(folder, tmp_path):
    overrides = [f"start_from={folder / 'bot.onnx'}"]
    assert golf_training.train(folder / "config.yaml", tmp_path, overrides=overrides, quiet=True).steps >= 512
