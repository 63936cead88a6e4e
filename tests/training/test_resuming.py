"""Whatever stops a run, it loses nothing and ends with the weights of an undisturbed one."""

import json
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
import torch

import golf_agents
from golf_env import GolfError
from golf_training import train
from golf_training.ppo.ppo import Ppo
from golf_training.runs.interrupts import Interrupted
from small_runs import (
    EVERY_UPDATE,
    GOLF,
    SMALL,
    checkpoints,
    contents,
    exported,
    final_weights,
    start,
    wait_until,
)

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return train(SMALL, tmp_path_factory.mktemp("undisturbed"), overrides=[EVERY_UPDATE]).path


@pytest.fixture
def unfinished(undisturbed, tmp_path):
    run = shutil.copytree(undisturbed, tmp_path / "run")
    keep_checkpoints(run, 3)
    return run


def keep_checkpoints(run, count):
    assert len(checkpoints(run)) > count
    for path in checkpoints(run)[count:]:
        shutil.rmtree(path)


def before_update(monkeypatch, steps, fault):
    """Calls `fault` with the learner before each update that starts at `steps` or later."""
    iterate = Ppo.iterate

    def disturbed(learner, progress):
        if learner.steps >= steps:
            fault(learner)
        return iterate(learner, progress)

    monkeypatch.setattr(Ppo, "iterate", disturbed)


@posix_only
def test_a_run_killed_and_resumed_ends_with_the_same_weights(tmp_path):
    config, run = tmp_path / "c.json", tmp_path / "killed"
    config.write_text(json.dumps({**SMALL, "steps": 60_000, "evaluation_seconds": 0.05}), encoding="utf-8")
    command = [*GOLF, "train", config, "--out", run, "--set", EVERY_UPDATE, "--resume"]
    with start(command) as process:
        try:
            wait_until(lambda: checkpoints(run), process)
            process.send_signal(signal.SIGSTOP)
            os.waitpid(process.pid, os.WUNTRACED)
            before = contents(run)
            with pytest.raises(GolfError, match="another process"):
                train(config, run, resume=True)
            assert contents(run) == before
            assert golf_agents.load(run).rules.base == "knock4"
            process.send_signal(signal.SIGCONT)
            wait_until((run / ".checkpoint.partial").exists, process)  # To kill it as it saves.
        finally:
            process.kill()
    assert int(checkpoints(run)[-1].name) < 60_000

    train(config, run, overrides=["checkpoint_seconds=100"], resume=True)
    assert final_weights(run) == final_weights(train(config, tmp_path / "undisturbed").path)
    steps = [json.loads(line)["steps"] for line in (run / "evaluations.jsonl").read_bytes().splitlines()]
    assert steps == sorted(set(steps))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_and_sigterm_save_first(undisturbed, tmp_path, monkeypatch, number):
    handler = signal.getsignal(number)
    with monkeypatch.context() as patch, pytest.raises(Interrupted, match="saved") as stop:
        before_update(patch, 1000, lambda _: [signal.raise_signal(number) for _ in range(2)])
        train({**SMALL, "checkpoint_seconds": 1e6}, tmp_path)
    assert stop.value.exit_status == 128 + number
    assert signal.getsignal(number) is handler
    assert [1000 < int(path.name) < SMALL["steps"] for path in checkpoints(tmp_path)] == [True]
    train(SMALL, tmp_path, resume=True)
    assert final_weights(tmp_path) == final_weights(undisturbed)


@posix_only
def test_a_full_disk_gets_a_message_and_destroys_nothing(undisturbed, unfinished):
    import resource

    before, limits = contents(unfinished / "checkpoints"), resource.getrlimit(resource.RLIMIT_FSIZE)
    room = (checkpoints(unfinished)[-1] / "state.safetensors").stat().st_size // 2
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(GolfError, match=r"disk is full.*--resume"):
            train(SMALL, unfinished, resume=True, quiet=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(unfinished / "checkpoints") == before
    assert not list(unfinished.glob(".*partial"))
    train(SMALL, unfinished, resume=True)
    assert final_weights(unfinished) == final_weights(undisturbed)


@pytest.mark.parametrize("name", ["network.safetensors", "state.safetensors", "checkpoint.json"])
def test_a_truncated_checkpoint_falls_back_to_the_one_before_and_is_kept(undisturbed, unfinished, name):
    os.truncate(checkpoints(unfinished)[-1] / name, 100)
    with pytest.warns(UserWarning, match=f"{name} is truncated.*falling back"):
        train(SMALL, unfinished, resume=True)
    assert final_weights(unfinished) == final_weights(undisturbed)
    assert [path.stat().st_size for path in unfinished.glob(f"damaged/*/{name}")] == [100]


def test_a_run_plays_its_last_good_checkpoint(unfinished):
    *_, good, damaged = checkpoints(unfinished)
    os.truncate(damaged / "network.safetensors", 100)
    with pytest.warns(UserWarning, match="falling back"):
        assert exported(unfinished) == exported(good)
    with pytest.raises(GolfError, match="damaged"):
        golf_agents.load(damaged)


def test_a_loss_that_is_not_finite_gets_a_message_and_is_never_saved(unfinished, monkeypatch):
    before = contents(unfinished / "checkpoints")
    before_update(monkeypatch, 1, lambda learner: next(learner.module.parameters()).data.fill_(torch.nan))
    with pytest.raises(GolfError, match=r"not finite.*learning_rate"):
        train(SMALL, unfinished, resume=True)
    assert contents(unfinished / "checkpoints") == before


def test_resume_with_no_checkpoint_starts_afresh_and_keeps_the_old_evaluations(
    undisturbed, unfinished, tmp_path
):
    keep_checkpoints(unfinished, 0)
    for run in (unfinished, tmp_path / "new"):
        train(SMALL, run, resume=True)
        assert final_weights(run) == final_weights(undisturbed)
    assert (unfinished / "superseded.jsonl").read_bytes() == (undisturbed / "evaluations.jsonl").read_bytes()


def test_a_run_without_its_states_plays_but_cannot_go_on_and_loses_nothing(undisturbed, tmp_path):
    run = shutil.copytree(undisturbed, tmp_path / "run")
    for path in checkpoints(run):
        (path / "state.safetensors").unlink()
    before = contents(run)
    assert train(run, resume=True).steps == int(checkpoints(run)[-1].name)
    with pytest.raises(GolfError, match=r"state\.safetensors is missing.*start_from"):
        train(run, overrides=["steps=5000"], resume=True)
    assert contents(run) == before
    assert exported(run) == exported(undisturbed)


def test_a_checkpoint_whose_rename_stays_refused_does_not_end_the_run(undisturbed, tmp_path, monkeypatch):
    replace, refused = os.replace, checkpoints(undisturbed)[1].name

    def refusing(source, target):
        if Path(target).name == refused:
            raise PermissionError
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr("golf_env.files.RENAME_PAUSES", ())
    with pytest.warns(UserWarning, match="was refused"):
        train(SMALL, tmp_path, overrides=[EVERY_UPDATE])
    assert final_weights(tmp_path) == final_weights(undisturbed)


def test_resume_on_a_finished_run_does_nothing(undisturbed, capsys):
    before = contents(undisturbed)
    assert train(SMALL, undisturbed, resume=True).steps == int(checkpoints(undisturbed)[-1].name)
    assert "nothing to do" in capsys.readouterr().out
    assert contents(undisturbed) == before


def test_a_larger_budget_extends_a_run(unfinished):
    assert train(unfinished, overrides=["steps=5000"], resume=True).steps >= 5000


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("seed=1", "seed was 0 and is now 1"),
        ("ppo.width=32", "ppo.width was 16"),
        ("players=3", "players was 2"),
        ("rules.stock=draw", "rules.stock was pass"),
        ("opponent=random", "opponent was None"),
    ],
)
def test_resume_refuses_another_config(unfinished, override, message):
    before = contents(unfinished)
    with pytest.raises(GolfError, match=message):
        train(SMALL, unfinished, overrides=[override], resume=True)
    assert contents(unfinished) == before


def test_defaults_never_alter_a_resumed_run(undisturbed, unfinished):
    train("knock4", unfinished, resume=True)
    assert final_weights(unfinished) == final_weights(undisturbed)


@pytest.mark.parametrize("kept", [0, 2])
def test_a_run_resumes_and_plays_when_the_files_it_named_are_gone(undisturbed, tmp_path, kept):
    rules, bot, run = tmp_path / "house.yaml", tmp_path / "bot.onnx", tmp_path / "run"
    rules.write_text("base: knock4", encoding="utf-8")
    bot.write_bytes(exported(undisturbed))
    config = {**SMALL, "rules": rules, "start_from": bot, "opponent": bot}
    expected = final_weights(train(config, run, overrides=[EVERY_UPDATE]).path)
    keep_checkpoints(run, kept)
    rules.unlink()
    bot.unlink()
    with pytest.warns(UserWarning, match="is gone") as notices:
        train(config, run, resume=True)
    assert len(notices) == 3
    assert final_weights(run) == expected
    assert golf_agents.load(run).rules.base == "knock4"


def test_resume_tells_bots_apart_by_their_content(undisturbed, tmp_path):
    run, (first, second, moved) = tmp_path / "run", (tmp_path / name / "bot.onnx" for name in "abc")
    for path, checkpoint in ((first, 0), (second, 1), (moved, 0)):
        path.parent.mkdir()
        path.write_bytes(exported(checkpoints(undisturbed)[checkpoint]))
    config = {**SMALL, "steps": 500, "start_from": first, "opponent": first}
    train(config, run)
    for key in ("start_from", "opponent"):
        assert getattr(train({**config, key: moved}, run, resume=True).config, key) == str(first)
        with pytest.raises(GolfError, match=f"another config: {key} was"):
            train({**config, key: second}, run, resume=True)
    with pytest.raises(GolfError, match="another config: opponent was"):
        train({**config, "opponent": f"sample:{first}"}, run, resume=True)
    shutil.copy(second, first)
    with pytest.warns(UserWarning, match="has changed; going on with the run's own copy"):
        train(config, run, resume=True)
    (run / "opponent.onnx").unlink()
    with pytest.warns(UserWarning), pytest.raises(GolfError, match="not the bot that the run began with"):
        train(config, run, resume=True)


def test_an_sb3_run_resumes_exactly_with_its_own_copies_of_its_opponents(undisturbed, tmp_path):
    run, bot = tmp_path / "run", tmp_path / "bot.onnx"
    bot.write_bytes(exported(undisturbed))
    settings = {"layers": [16], "tables": 16, "n_steps": 8, "minibatches": 2, "snapshots": 1}
    settings["opponents"] = ["heuristic", bot]
    config = {"rules": "knock4", "algorithm": "sb3", "steps": 600, "evaluation_deals": 100, "sb3": settings}
    expected = final_weights(train(config, run, overrides=[EVERY_UPDATE]).path)
    keep_checkpoints(run, 2)
    bot.unlink()
    with pytest.warns(UserWarning, match="is gone"):
        train(run, resume=True)
    assert final_weights(run) == expected
    assert golf_agents.load(run).rules.base == "knock4"
