"""Files as earlier releases stored them. Never rewrite these: add a folder for a new format."""

import json
import shutil
from pathlib import Path

import pytest

import golf_agents
import golf_env
import golf_training
from golf_agents.runs import Run, read_checkpoint

HERE = Path(__file__).parent
FIRST, RUNS = HERE / "v1", sorted(HERE.glob("v*/run"))
BOTS = [FIRST / "bot.onnx", *RUNS]


def each_of(name, paths):
    return pytest.mark.parametrize(name, paths, ids=lambda path: f"{path.parent.name}-{path.name}")


def assert_answers_as(bot, stored_bot):
    stored = json.loads((stored_bot.parent / "answer.json").read_text(encoding="utf-8"))
    answer = golf_agents.load(bot).answer(stored["view"])
    assert answer.probabilities == pytest.approx(stored["probabilities"], abs=1e-5)
    assert answer.margin == pytest.approx(stored["margin"], abs=1e-3)


def test_a_stored_rules_file_and_config_keep_their_meaning():
    assert golf_env.score(FIRST / "rules.yaml", ["X", "9", "K", "3", "9", "Q"]) == 9
    config = golf_training.load_config(FIRST / "config.yaml")
    assert (config.rules.closer_penalty, config.steps, config.ppo.width) == (10, 512, 16)


@each_of("bot", BOTS)
def test_a_stored_bot_gives_its_old_answer(bot):
    assert_answers_as(bot, bot)


@each_of("path", RUNS)
def test_a_stored_run_goes_on_from_where_it_was(path, tmp_path):
    """test_frozen_behaviour.py checks the weights that it arrives at."""
    stored, run = Run(path), Run(shutil.copytree(path, tmp_path / "run"))
    last = stored.last_good()
    overrides = ["steps=2000", "checkpoint_seconds=1e-6"]
    golf_training.train(run.path, overrides=overrides, resume=True, quiet=True)
    assert run.curve()[: len(stored.curve())] == stored.curve()
    kept, following = map(read_checkpoint, run.checkpoints()[len(stored.checkpoints()) - 1 :][:2])
    assert kept.files == last.files
    assert 0 < following.manifest.steps - last.manifest.steps_learned < 2 * 256


@each_of("bot", BOTS)
def test_a_run_that_starts_from_a_stored_bot_and_learns_nothing_gives_its_old_answer(bot, tmp_path):
    overrides = [f"start_from={bot}", "ppo.learning_rate=1e-9", "seed=5"]
    golf_training.train(FIRST / "config.yaml", tmp_path, overrides=overrides, quiet=True)
    assert_answers_as(tmp_path, bot)
