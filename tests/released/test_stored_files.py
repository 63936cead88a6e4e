"""Files as earlier releases stored them. Never rewrite these: add a folder for a new format."""

import json
import shutil
from pathlib import Path

import pytest

import golf_agents
import golf_env
import golf_training
from golf_agents.runs import Run, read_checkpoint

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


def test_a_stored_run_goes_on_from_where_it_was(folder, tmp_path):
    """test_frozen_behaviour.py checks the weights that it arrives at."""
    stored, run = Run(folder / "run"), Run(shutil.copytree(folder / "run", tmp_path / "run"))
    last = stored.last_good()
    overrides = ["steps=2000", "checkpoint_seconds=1e-6"]
    golf_training.train(run.path, overrides=overrides, resume=True, quiet=True)
    assert run.curve()[: len(stored.curve())] == stored.curve()
    kept, following = map(read_checkpoint, run.checkpoints()[len(stored.checkpoints()) - 1 :][:2])
    assert kept.files == last.files
    assert 0 < following.manifest.steps - last.manifest.steps_learned < 2 * 256


def test_a_stored_bot_can_start_a_run(folder, tmp_path):
    overrides = [f"start_from={folder / 'bot.onnx'}", "ppo.learning_rate=1e-9", "seed=5"]
    golf_training.train(folder / "config.yaml", tmp_path, overrides=overrides, quiet=True)
    stored = json.loads((folder / "answer.json").read_text(encoding="utf-8"))
    answer = golf_agents.load(tmp_path).answer(stored["view"])
    assert answer.probabilities == pytest.approx(stored["probabilities"], abs=1e-5)
    assert answer.margin == pytest.approx(stored["margin"], abs=1e-3)
