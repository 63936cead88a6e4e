import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from typer.testing import CliRunner

import golf_agents
from golf_agents.bot_file.writing import amended
from golf_agents.cli import build
from golf_agents.runs import Run
from golf_env import GolfError, load_rules
from golf_training import train
from golf_training.ppo.ppo import Ppo
from golf_training.runs import loop
from golf_training.runs.checkpoints import KEPT
from golf_training.torch_settings import torch_threads
from small_runs import EVERY_UPDATE, SMALL, checkpoints, contents, exported, final_weights


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    overrides = [EVERY_UPDATE, "evaluation_seconds=1e-6", "steps=20000", "seed=7"]
    return train(SMALL, tmp_path_factory.mktemp("runs") / "run", overrides=overrides)


def golf(*words):
    return CliRunner().invoke(build(), [str(word) for word in words], catch_exceptions=False)


def test_a_run_spends_its_steps_and_at_most_one_batch_more(result):
    assert 20_000 <= result.steps < 20_000 + 2 * SMALL["ppo"]["batch"]
    assert (
        json.loads((checkpoints(result.path)[-1] / "checkpoint.json").read_bytes())["steps"] == result.steps
    )


def test_a_budget_in_seconds_ends_the_run(tmp_path):
    assert train(SMALL, tmp_path, overrides=["seconds=0.2"]).seconds >= 0.2


@pytest.mark.parametrize("work", ["evaluate", "write_checkpoint"])
def test_work_that_outlasts_its_interval_does_not_follow_every_update(work, tmp_path, monkeypatch):
    calls = []

    def noted(function):
        return lambda *arguments, **options: calls.append(function) or function(*arguments, **options)

    slow, update = getattr(loop, work), loop.Loop._update
    monkeypatch.setattr(loop, work, noted(slow))
    monkeypatch.setattr(loop.Loop, "_update", noted(update))
    clock = SimpleNamespace(monotonic=lambda: calls.count(update) + 100 * calls.count(slow))
    monkeypatch.setattr(loop, "time", clock)
    train(SMALL, tmp_path, overrides=["steps=20000", "evaluation_seconds=3", "checkpoint_seconds=3"])
    assert calls[calls.index(update) :][:8] == [update, update, update, slow] * 2


def test_evaluations_keep_to_one_of_torchs_threads_which_crawl_on_shared_cores(tmp_path, monkeypatch):
    counts = set()

    def evaluate(*arguments, **options):
        counts.add(torch.get_num_threads())
        return golf_agents.evaluate(*arguments, **options)

    monkeypatch.setattr(loop, "evaluate", evaluate)
    with torch_threads(2):
        train(SMALL, tmp_path, overrides=["steps=2000"])
    assert counts == {1}


def test_a_run_records_its_full_config_versions_and_seed(result):
    record = json.loads((result.path / "run.json").read_bytes())
    assert record["config"]["seed"] == 7
    assert record["config"]["rules"] == load_rules("knock4").as_file()
    assert record["config"]["ppo"].keys() == type(result.config.ppo).model_fields.keys()
    assert record["starts"][0]["versions"]["torch"].startswith(torch.__version__.partition("+")[0])


def test_evaluations_and_documented_figures_reach_tensorboard(result):
    lines = [json.loads(line) for line in (result.path / "evaluations.jsonl").read_bytes().splitlines()]
    assert (lines[0]["steps"], lines[-1]["margin"], lines[-1]["deals"]) == (0, result.margin, 100)
    board = EventAccumulator(str(result.path / "tensorboard")).Reload()
    logged = [event.value for event in board.Scalars("evaluation/margin")]
    assert logged == pytest.approx([line["margin"] for line in lines])
    manual = (Path(__file__).parents[2] / "docs" / "training.md").read_text(encoding="utf-8")
    assert "train/round_limit_share" in board.Tags()["scalars"]
    assert [tag for tag in board.Tags()["scalars"] if f"`{tag}`" not in manual] == []


def test_old_checkpoints_are_thinned_to_a_spread_over_the_run(result):
    steps = [int(path.name) for path in checkpoints(result.path)]
    gaps = [later - earlier for earlier, later in zip([0, *steps], steps, strict=False)]
    assert len(steps) == KEPT
    assert max(gaps) < result.steps / 4
    assert max(gaps[-2:]) < 2 * SMALL["ppo"]["batch"]


def test_a_run_its_last_checkpoint_and_their_files_are_one_bot(result):
    last = checkpoints(result.path)[-1]
    paths = [result.path, result.path / "run.json", last.parent, last, *last.iterdir()]
    assert len({exported(path) for path in paths}) == 1
    assert exported(checkpoints(result.path)[0]) != exported(last)


def test_what_is_not_a_run_is_refused(result, tmp_path):
    with pytest.raises(GolfError, match="not a run folder"):
        golf_agents.load(tmp_path)
    shutil.copy(result.path / "run.json", tmp_path)
    with pytest.raises(GolfError, match="no checkpoint yet"):
        golf_agents.load(tmp_path)


@pytest.mark.parametrize(("key", "message"), [("format", "upgrade"), ("observation", "observation version")])
def test_a_checkpoint_from_a_later_version_says_so(result, tmp_path, key, message):
    record = shutil.copytree(checkpoints(result.path)[-1], tmp_path / "copy") / "checkpoint.json"
    record.write_text(json.dumps({**json.loads(record.read_bytes()), key: 99}), encoding="utf-8")
    with pytest.raises(GolfError, match=message):
        golf_agents.load(record.parent)


def test_a_seed_repeats_and_another_differs(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        train({**SMALL, "seed": seed}, tmp_path / name)
    assert final_weights(tmp_path / "a") == final_weights(tmp_path / "b") != final_weights(tmp_path / "c")


def test_an_existing_run_is_never_overwritten(result):
    before = contents(result.path)
    with pytest.raises(GolfError, match="already holds a run"):
        train(SMALL, result.path)
    assert contents(result.path) == before


def test_without_out_each_run_gets_a_new_folder_and_resume_takes_the_last(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("small.json").write_text(json.dumps(SMALL), encoding="utf-8")
    paths = [train("small.json", resume=resume).path for resume in (False, False, True)]
    assert paths == [Path("runs/small"), Path("runs/small-2"), Path("runs/small-2")]


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("device=cuda:99", "finds no cuda:99"),
        ("start_from=heuristic", "start_from: heuristic has no weights"),
        ("opponent=heuristc", "opponent:.*'heuristic'"),
        ("experiment.seeds=2", "golf experiment"),
        ("sweep.ranges.seed.choices=[1]", "golf sweep"),
    ],
)
def test_a_run_that_cannot_start_leaves_no_folder(tmp_path, override, message):
    with pytest.raises(GolfError, match=message):
        train(SMALL, tmp_path / "run", overrides=[override])
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("device", ["mps", "cuda:1"])
def test_a_device_that_ray_cannot_hand_out_is_refused(tmp_path, device):
    with pytest.raises(GolfError, match=f"cannot use {device}.*CUDA_VISIBLE_DEVICES"):
        train({**SMALL, "workers": 2, "device": device}, tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_torch_running_out_of_memory_gets_advice(tmp_path, monkeypatch):
    monkeypatch.setattr(Ppo, "iterate", lambda *_: torch.empty(2**58))
    with pytest.raises(GolfError, match="out of memory; lower"):
        train(SMALL, tmp_path)


def test_threads_auto_is_recorded_as_a_number_and_kept_on_resuming(tmp_path, monkeypatch):
    for cores, steps in ((2, 500), (3, 1500)):
        monkeypatch.setattr("golf_training.runs.plan.usable_cores", lambda cores=cores: cores)
        assert train({**SMALL, "threads": "auto", "steps": steps}, tmp_path, resume=True).config.threads == 2
        assert json.loads((tmp_path / "run.json").read_bytes())["config"]["threads"] == 2


def test_seeds_share_their_points_in_steps(tmp_path):
    for seed in (1, 2):
        config = {**SMALL, "seed": seed, "steps": 3500, "evaluation_steps": 1000, "checkpoint_steps": 1500}
        run = Run(train(config, tmp_path / str(seed)).path)
        assert [point.steps for point in run.curve()] == [0, 1000, 2000, 3000, 3500]
        assert [int(path.name) for path in run.checkpoints()] == [1500, 3000, 3500]


def test_the_same_weights_read_the_same_along_a_curve_but_each_seed_has_its_own_cards(result, tmp_path):
    config = {"rules": "knock4", "start_from": result.path, "steps": 1000, "evaluation_steps": 500}
    config |= {"evaluation_deals": 100, "ppo": {"learning_rate": 1e-12, "tables": 32, "batch": 512}}
    curves = [Run(train({**config, "seed": seed}, tmp_path / str(seed)).path).curve() for seed in (1, 2)]
    [first], [second] = ({(point.margin, point.deals) for point in curve} for curve in curves)
    assert first != second


def test_a_run_starts_from_the_weights_of_a_bot_for_other_rules(result, tmp_path):
    config = {**SMALL, "rules": "classic6", "start_from": result.path, "steps": 1}
    train(config, tmp_path, overrides=["ppo.learning_rate=1e-9"])
    before, after = load(final_weights(result.path)), load(final_weights(tmp_path))
    kept = [name for name in before if before[name].shape == after[name].shape and "trunk" in name]
    assert kept
    for name in kept:
        torch.testing.assert_close(after[name], before[name])
    assert golf_agents.load(tmp_path).rules == load_rules("classic6")


def test_a_size_that_start_from_overrules_gets_a_warning(result, tmp_path):
    with pytest.warns(UserWarning, match="ppo.width is unused"):
        train({**SMALL, "start_from": result.path, "steps": 1}, tmp_path, overrides=["ppo.width=24"])


def test_the_commands_train_and_export_a_bot(tmp_path):
    (tmp_path / "c.json").write_text(json.dumps(SMALL), encoding="utf-8")
    run, file = tmp_path / "[red] run", tmp_path / "bots" / "bot.onnx"
    output = golf("train", tmp_path / "c.json", "--out", run, "--set", "players=3").output
    assert f"Training {run}" in output
    assert "heuristic" in output
    assert "golf export" in output
    golf("export", run, "--out", file)
    calibration = golf_agents.load(file).metadata["calibration"]
    assert file.read_bytes() == amended(exported(run), calibration=calibration)
    assert golf_agents.load(file).rules.players == 3


def test_export_refuses_what_is_no_network_or_no_onnx_file(result, tmp_path):
    with pytest.raises(GolfError, match="not a trained network"):
        golf("export", "heuristic", "--out", tmp_path / "bot.onnx")
    with pytest.raises(GolfError, match=r"ends in \.onnx"):
        golf("export", result.path, "--out", tmp_path / "bot.txt")
    assert not list(tmp_path.iterdir())


def test_a_new_run_replaces_no_bot_in_its_folder(tmp_path):
    (tmp_path / "opponent.onnx").write_bytes(b"mine")
    with pytest.raises(GolfError, match="would replace it"):
        train({**SMALL, "opponent": "champion"}, tmp_path)
    assert (tmp_path / "opponent.onnx").read_bytes() == b"mine"
