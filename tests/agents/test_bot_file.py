"""What a bot file works out by itself is what the engine does, and a file is checked before it plays."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from typer.testing import CliRunner

from frontends import CLASSIC6, positions, small_model
from golf_agents import BotError, load
from golf_agents.bot_file.format import INPUTS, OUTPUTS, USUAL_CALIBRATION, inputs_of
from golf_agents.bot_file.runtime import open_session
from golf_agents.bot_file.writing import amended, file_of, weights_of, write_bot_file
from golf_agents.bots.difficulty import EasierBot
from golf_agents.bots.trained import TrainedBot
from golf_agents.cli import build
from golf_env import VARIANTS, load_rules
from golf_env.moves import legal_masks, move_names
from golf_env.tables import Decisions, Tables
from rulebook.house_rules import any_rules

ROOT = Path(__file__).parents[2]
RULES = [*map(load_rules, VARIANTS), *map(any_rules, range(14))]


def sights_of(rules):
    tables, sights = Tables(rules, 32, seed=0), []
    tables.deal(tables.rows)
    bots = [load(name, rules, seed=0) for name in ("random", "heuristic")]
    for move in range(30 * rules.players):
        sights.append(tables.sights(tables.rows[move % 4 :: 4]))
        tables.play(tables.rows, bots[move % 2].choose(tables.decisions(tables.rows)))
        tables.deal(np.flatnonzero(tables.public["over"]))
    return np.concatenate(sights, dtype=sights[0].dtype)


def file_with_fixed_likings(rules):
    """Some of its moves are equally likely."""
    likings = np.random.default_rng(0).integers(0, 8, len(move_names(rules))).astype(np.float32)
    return write_bot_file(rules, {}, lambda _, seen: (seen["action_mask"] * likings, None), {})


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.base)
def test_a_file_finds_the_engines_legal_moves_and_has_pythons_lapses(rules):
    content, sights = amended(file_with_fixed_likings(rules), calibration=[0.9, 0.5, 0.1]), sights_of(rules)
    session, inputs, bot = open_session(content), inputs_of(rules, sights), TrainedBot("bot", content)
    bot.seed(7)
    inputs["legal"][:], inputs["seed"][:] = 0, 7
    by_difficulty = []
    for hundredths in (100, 60, 10):
        inputs["difficulty"][:] = hundredths
        probabilities, allowed = session.run(["probabilities", "allowed"], inputs)
        np.testing.assert_array_equal(allowed, legal_masks(rules, sights["legal"]))
        np.testing.assert_allclose(probabilities.sum(1, where=allowed == 1), 1, atol=1e-5)
        judgement = bot.at(hundredths / 100).judge(Decisions(sights, None, None))
        np.testing.assert_allclose(probabilities, judgement.probabilities, atol=1e-5)
        by_difficulty.append(probabilities)
    assert (by_difficulty[0] != by_difficulty[2]).any()


@pytest.mark.parametrize(("lead", "move"), [(1e-6, "take 0"), (1e-3, "draw")])
def test_of_moves_that_tie_but_for_rounding_the_first_is_played(lead, move):
    rules = load_rules("classic6")
    likings = np.array([2 + lead * (name == "draw") for name in move_names(rules)], np.float32)
    content = write_bot_file(rules, {}, lambda _, seen: (seen["action_mask"] * likings, None), {})
    assert TrainedBot("bot", content).move(CLASSIC6) == move


@pytest.mark.parametrize("version", ["v2", "v3"])
def test_a_stored_file_gives_its_old_answer(version):
    folder = ROOT / "tests" / "released" / version
    stored = json.loads((folder / "bot.json").read_text(encoding="utf-8"))
    answer = load(folder / "bot.onnx", seed=0).answer(stored["view"])
    assert answer.probabilities == pytest.approx(stored["probabilities"], abs=1e-5)
    assert answer.margin == pytest.approx(stored["margin"], abs=1e-3)


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_file_is_exported_in_format_3_with_its_answers_and_weights(version):
    old = load(ROOT / "tests" / "released" / f"v{version}" / "bot.onnx")
    new = TrainedBot("new", file_of(old))
    onnx.checker.check_model(new.model, full_check=True)
    assert (old.metadata["format"], new.metadata["format"]) == (version, 3)
    assert file_of(new) == new.model
    np.testing.assert_equal(weights_of(new.model), weights_of(old.model))
    views = [position.view for position in positions(old.rules, 30)]
    for ours, theirs in zip(new.answers(views), old.answers(views), strict=True):
        assert ours.probabilities == pytest.approx(theirs.probabilities, abs=1e-5)
        assert ours.margin == pytest.approx(theirs.margin, abs=2e-3)
    sights = sights_of(old.rules)
    inputs = inputs_of(old.rules, sights) | {"difficulty": np.full(len(sights), 25, np.int32)}
    old.seed(0)
    np.testing.assert_allclose(
        open_session(new.model).run(["probabilities"], inputs)[0],
        EasierBot(old, 0.25, USUAL_CALIBRATION).judge(Decisions(sights, None, None)).probabilities,
        atol=1e-4,
    )


def test_an_export_of_a_sampling_bot_draws_its_moves_by_its_real_probabilities(tmp_path):
    source, out = ROOT / "tests" / "released" / "v1" / "bot.onnx", tmp_path / "mixed.onnx"
    assert CliRunner().invoke(build(), ["export", f"sample:{source}", "--out", str(out)]).exit_code == 0
    plain, mixed = load(source), load(out, seed=0)
    view = max(
        (position.view for position in positions(plain.rules, 30)),
        key=lambda view: -max(plain.answer(view).probabilities.values()),
    )
    answers, wanted = mixed.answers([view] * 600), plain.answer(view).probabilities
    assert answers[0].probabilities == pytest.approx(wanted, abs=1e-5)
    shares = {move: np.mean([answer.move == move for answer in answers]) for move in wanted}
    assert shares == pytest.approx(wanted, abs=0.07)
    assert len(mixed.metadata["calibration"]) == 3
    assert file_of(mixed) == mixed.model


def test_a_bot_under_other_rules_is_exported_with_their_legal_moves():
    rules = load_rules("classic6", flip_turn=True)
    with pytest.warns(UserWarning, match="other rules"):
        bot = TrainedBot("bot", small_model("classic6"), rules)
    content, sights = file_of(bot), sights_of(rules)
    inputs = inputs_of(rules, sights)
    (probabilities,) = open_session(content).run(["probabilities"], inputs | {"legal": inputs["legal"] * 0})
    np.testing.assert_allclose(
        probabilities, bot.judge(Decisions(sights, None, None)).probabilities, atol=1e-5
    )


def test_a_changed_byte_anywhere_is_refused_or_changes_nothing():
    model = small_model("classic6")
    answer, refused = TrainedBot("bot", model).answer(CLASSIC6), 0
    for position in [*range(40), *range(0, len(model), 499), *range(len(model) - 40, len(model))]:
        changed = bytearray(model)
        changed[position] ^= 0x41
        try:
            assert TrainedBot("bot", bytes(changed)).answer(CLASSIC6) == answer
        except BotError:
            refused += 1
    assert refused > len(model) // 499


@pytest.mark.parametrize(("before", "after"), [({}, "1"), ({"ORT_DISABLE_TELEMETRY": "0"}, "0")])
def test_onnxruntime_is_imported_with_its_telemetry_off_unless_the_user_chose(before, after):
    """A stand-in takes the library's place, and prints the setting as it is imported."""
    script = """
import os, sys, golf_agents
class StandIn:
    def find_spec(self, name, *_):
        if name == "onnxruntime":
            sys.exit(print(os.environ.get("ORT_DISABLE_TELEMETRY")))
sys.meta_path.insert(0, StandIn())
golf_agents.load("champion", "classic6")"""
    env = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"} | before
    assert subprocess.check_output([sys.executable, "-c", script], env=env, text=True).strip() == after


def test_the_manual_lists_every_input_and_output_with_its_shape():
    page = (ROOT / "docs" / "bot-file.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| `(\w+)` \| (N.*?) \|", page, re.MULTILINE))
    assert rows.pop("history") and rows.pop("failed_sets")
    assert rows == {name: ", ".join(["N", *axes]) for name, axes in (INPUTS | OUTPUTS).items()}
