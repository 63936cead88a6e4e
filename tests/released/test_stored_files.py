"""Files as earlier releases stored them. Never rewrite these: add a folder for a new format."""

import json
import re
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load

import golf_agents
import golf_env
import golf_training
from golf_agents.runs import Run, read_checkpoint
from golf_training.runs.folder import RunFolder
from golf_training.runs.plan import Plan
from golf_training.runs.ranks import ranks_for
from golf_training.runs.weights import restore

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


@each_of("path", sorted(HERE.glob("v[12]/*run")))
def test_a_migrated_run_keeps_its_weights_and_its_optimiser(path):
    run = RunFolder(path)
    last, plan = run.last_good(with_state=True), Plan.of(run.config(), run=run)
    with ranks_for(plan) as ranks:
        restore(ranks, last)
        state = ranks.states()[0]
        torch.testing.assert_close(
            ranks.network.state_dict(), load(last.files["network.safetensors"]), rtol=0, atol=0
        )
    stored = load(last.files["state.safetensors"])
    for moment, vector in (("exp_avg", "optimiser.mean"), ("exp_avg_sq", "optimiser.squares")):
        found = [own[moment].flatten() for own in state["optimizer"].values()]
        if vector in stored:
            assert torch.cat(found).equal(stored[vector])
        else:
            kept = [tensor.flatten() for name, tensor in stored.items() if moment in re.split(r"\W", name)]
            assert torch.cat(found).sort().values.equal(torch.cat(kept).sort().values)
    assert all(own["step"] > 0 for own in state["optimizer"].values())
    snapshots = {
        name.removeprefix("snapshots."): stored[name] for name in stored if name.startswith("snapshots.")
    }
    torch.testing.assert_close(dict(state.get("snapshots", {})), snapshots)


@each_of("path", sorted(HERE.glob("v*/*run")))
def test_a_stored_run_goes_on_from_where_it_was(path, tmp_path):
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
