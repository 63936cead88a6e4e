"""A result says which release and which trained bots made it."""

import json
import shutil
from hashlib import sha256
from pathlib import Path

from typer.testing import CliRunner

from golf_agents import load
from golf_agents.arena.digests import digests_of
from golf_agents.bots.generalist import FOLDER, generalist_file
from golf_agents.cli import build
from golf_agents.runs import find_checkpoint
from golf_env import __version__, load_rules

RELEASED = Path(__file__).parents[1] / "released"


def golf(*arguments):
    return CliRunner().invoke(build(), list(map(str, arguments)), catch_exceptions=False).stdout


def sha256sum(file):
    return sha256(file.read_bytes()).hexdigest()


def test_an_evaluation_has_the_version_and_the_digests_of_the_files():
    file = FOLDER / "knock4.onnx"
    printed = json.loads(golf("eval", file, "--vs", "sample:champion", "--deals", 2, "--json"))
    assert printed["version"] == __version__
    assert printed["sha256"] == {str(file): sha256sum(file), "sample:champion": sha256sum(file)}


def test_bots_that_are_not_trained_have_no_digest():
    assert json.loads(golf("eval", "random", "--rules", "knock4", "--deals", 2, "--json"))["sha256"] == {}


def test_in_a_tournament_a_checkpoint_has_the_digest_of_its_weights():
    run = RELEASED / "v3" / "run"
    (weights,) = run.glob("checkpoints/*/network.safetensors")
    printed = json.loads(golf("tournament", run, weights, "random", "--checkpoints", "--deals", 2, "--json"))
    assert printed["version"] == __version__
    assert printed["sha256"] == dict.fromkeys(["run@752", str(weights)], sha256sum(weights))
    assert digests_of({"run": find_checkpoint(run)}) == {"run": sha256sum(weights)}


def test_the_generalist_has_the_digest_of_its_file_for_the_rules():
    digest = sha256(generalist_file(load_rules("knock4"))).hexdigest()
    assert digests_of({"it": load("generalist", "knock4")}) == {"it": digest}


def test_at_any_difficulty_the_digest_is_of_what_was_loaded(tmp_path):
    file = shutil.copy(FOLDER / "knock4.onnx", tmp_path / "bot.onnx")
    bot = load(file, difficulty="easy")
    file.write_bytes(b"a later one")
    assert digests_of({"easy": bot}) == {"easy": sha256sum(FOLDER / "knock4.onnx")}
