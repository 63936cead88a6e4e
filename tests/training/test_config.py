import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from golf_env import GolfError, load_rules
from golf_training import load_config
from golf_training.config import json_schema

SHIPPED = sorted((Path(__file__).parents[2] / "configs").glob("*.yaml"))


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def test_rules_alone_are_a_complete_config(tmp_path):
    config = load_config(write(tmp_path / "c.yaml", "rules: knock4"))
    assert config == load_config("knock4")
    assert config.rules == load_rules("knock4")
    assert [config.progress(10**9, seconds) for seconds in (0, 50, 120)] == [0, 0.5, 1]


def test_a_rules_file_serves_as_a_config(tmp_path):
    path = write(tmp_path / "house.yaml", "base: knock4\nstock: draw")
    assert load_config(path, ["seed=2"]).rules == load_rules("knock4", stock="draw")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (
            "Rules: KNOCK4\r\nPLAYERS: '3'\r\nsteps: 2_000_000\r\nPPO:\r\n  Learning-Rate: 1e-3\r\n",
            "utf-8-sig",
        ),
        (
            "rules: {Base: knock4}\nplayers: 3\nsteps: 2e6\nAlgorithm: PPO\nppo: {learning_rate: .001}",
            "utf-16",
        ),
        ('{"rules": "knock4", "players": 3.0, "steps": "2e6", "ppo": {"learning_rate": "0.001"}}', "utf-8"),
    ],
)
def test_a_config_as_people_type_it_equals_the_clean_one(tmp_path, text, encoding):
    clean = {"rules": "knock4", "players": 3, "steps": 2_000_000, "ppo": {"learning_rate": 0.001}}
    assert load_config(write(tmp_path / "c.yaml", text, encoding)) == load_config(clean)


def test_paths_start_from_the_config_and_those_in_set_from_the_working_folder(tmp_path, monkeypatch):
    write(tmp_path / "house.yaml", "base: classic4")
    write(tmp_path / "configs" / "house.yaml", "base: classic6")
    write(tmp_path / "configs" / "c.yaml", "rules: house.yaml\nstart_from: bots/a.onnx\nopponent: Heuristic")
    monkeypatch.chdir(tmp_path)
    config = load_config("configs/c.yaml")
    assert (config.rules.base, config.opponent) == ("classic6", "heuristic")
    assert Path(config.start_from) == tmp_path / "configs" / "bots" / "a.onnx"
    assert load_config("configs/c.yaml", ["rules=house.yaml"]).rules.base == "classic4"


def test_set_changes_one_key_and_keeps_its_neighbours(tmp_path):
    write(tmp_path / "house.yaml", "base: knock4\nStock: pass\nmax_rounds: 30")
    path = write(tmp_path / "c.yaml", "rules: house.yaml\nSeed: 1\nppo: {width: 64, tables: 16}")
    config = load_config(path, ["seed=2", "PPO.width=32", "rules.stock=draw"])
    assert (config.seed, config.ppo.width, config.ppo.tables) == (2, 32, 16)
    assert config.rules == load_rules("knock4", stock="draw", max_rounds=30)


@pytest.mark.parametrize(("given", "other"), [("steps", "seconds"), ("seconds", "steps")])
def test_a_budget_in_set_replaces_the_other_kind(given, other):
    config = load_config({"rules": "knock4", other: 5}, [f"{given}=1e3"])
    assert (getattr(config, given), getattr(config, other)) == (1000, None)


def test_points_in_steps_replace_those_in_seconds():
    config = load_config({"rules": "knock4", "evaluation_seconds": 1}, ["evaluation_steps=1e3"])
    assert {"evaluation_steps", "evaluation_seconds"} & config.as_file().keys() == {"evaluation_steps"}
    with pytest.warns(UserWarning, match="checkpoint_seconds is unused"):
        load_config({"rules": "knock4", "checkpoint_seconds": 1, "checkpoint_steps": 1000})


def test_a_sampling_opponent_keeps_its_prefix_and_gets_its_path_from_the_config(tmp_path):
    config = load_config(write(tmp_path / "c.yaml", "rules: knock4\nopponent: sample:a.onnx"))
    assert config.opponent == f"sample:{tmp_path / 'a.onnx'}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seconds: 5", "rules: this key is missing"),
        ("rules: knok4", "knock4"),
        ("rules: gone.yaml", "gone.yaml"),
        ("rules: knock4\nsecond: 5", "'seconds'"),
        ("rules: knock4\nplayer: 3", "'players'"),
        ("rules: knock4\nplayers: 99", "players"),
        ("rules: knock4\nseed: 1\nseed: 2", "duplicate"),
        ("rules: knock4\nseconds: 0", "seconds"),
        ("rules: knock4\nseconds: .inf", "seconds"),
        ("rules: knock4\nseconds: 5\nsteps: 5", "one budget"),
        ("rules: knock4\nsb3: {tables: 8}", "algorithm: sb3"),
        ("rules: knock4\nalgorithm: sb3\nppo: {tables: 8}", "algorithm: ppo"),
        ("rules: knock4\nalgorithm: sb3\nworkers: 2", "one process"),
        ("rules: knock4\nworkers: 9\nppo: {tables: 8}", "ppo.tables"),
        ("rules: knock4\nppo: {batch: 64, minibatches: 64}", "ppo.batch"),
        ("rules: knock4\ndevice: gpu", "device.*cuda"),
        ("rules: knock4\nopponent: 'cmd:./bot'", "may not start a program"),
        ("rules: knock4\nalgorithm: sb3\nsb3: {opponents: ['cmd:bot']}", "may not start a program"),
        ("rules: knock4\nopponent: 'sample:py:os:abort'", "may not start a program"),
        ("rules: knock4\nstart_from: 'PY:os:abort'", "may not start a program"),
        ("rules: knock4\nalgorithm: sb3\nobjective: match", "margin only"),
        ("rules: knock4\nobservation: pixels", "observation.*raw"),
        ("rules: knock4\nhistory_length: 8", "only `observation: raw` and `table`"),
        ("rules: knock4\nthreads: many", "threads"),
        ("rules: knock4\nsweep: {ranges: {seed: {low: 2, high: 1}}}", "less than high"),
    ],
)
def test_a_mistake_is_refused_with_its_file_and_cause(tmp_path, text, message):
    with pytest.raises(GolfError, match=rf"wrong\.yaml.*{message}"):
        load_config(write(tmp_path / "wrong.yaml", text))


@pytest.mark.parametrize(
    ("override", "message"),
    [("seed", "KEY=VALUE"), ("sed=1", "'seed'"), ("seed.x=1", "seed"), ("ppo=3", "ppo")],
)
def test_a_mistake_in_set_is_refused(override, message):
    with pytest.raises(GolfError, match=f"--set.*{message}"):
        load_config("knock4", [override])


def test_a_config_written_out_reads_back_the_same():
    config = load_config({"rules": {"base": "classic6", "deck": {"X": 2}, "values": {"X": -5}}, "steps": 9})
    assert load_config(json.loads(json.dumps(config.as_file()))) == config


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_shipped_configs_load_and_fit_the_schema(path):
    load_config(path)
    jsonschema.validate(yaml.safe_load(path.read_text(encoding="utf-8")), json_schema())


def test_the_schema_rejects_an_unknown_key():
    with pytest.raises(jsonschema.ValidationError, match="widht"):
        jsonschema.validate({"rules": "knock4", "ppo": {"widht": 8}}, json_schema())


def test_the_commands_start_without_torch_or_ray():
    code = "import sys, golf_training.cli, golf_training.export.checkpoint\n"
    code += "print({'torch', 'ray'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "set()"
