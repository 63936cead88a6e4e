import subprocess
import sys
import warnings

import numpy as np
import pytest

import golf_agents
from golf_agents.bot_file.writing import file_of
from golf_agents.bots.generalist import FOLDER, generalist_file, pack
from golf_agents.bots.trained import TrainedBot
from golf_env import VARIANTS, load_rules
from golf_env.rules import differences
from golf_training import load_config

HOUSE_RULES = {
    "five options": {
        "base": "classic6",
        "values": {"J": 11, "Q": 12},
        "closer_penalty": 10,
        "last_turn": False,
        "flip_turn": True,
        "column_locks": True,
    },
    "cleared columns": {"base": "classic9", "players": 2, "clear_columns": True, "closer_doubled": True},
    "a knocker who draws": {"base": "knock6", "columns": 4, "stock": "draw"},
    "a penalty": {"base": "classic4", "closer_penalty": 10, "players": 8},
    "power cards": {"base": "classic4", "powers": {7: "peek", 9: "spy", "J": "swap", "Q": "swap"}},
    "cabo without sets": {"base": "cabo", "exchange_sets": False, "columns": 3},
    "a sum that counts as 0": {"base": "classic4", "zero_at": 21},
}
GAMES = {**{name: name for name in VARIANTS}, "benchmark": "configs/rules/benchmark.yaml"}


@pytest.mark.parametrize("name", GAMES)
def test_a_champion_is_small_and_is_for_the_rules_of_its_config(name):
    champion = golf_agents.load("champion", GAMES[name])
    assert champion.model == (FOLDER / f"{name}.onnx").read_bytes()
    assert len(champion.model) <= 1_000_000
    assert champion.trained_for == load_rules(GAMES[name])
    assert not differences(champion.trained_for, load_config(f"configs/champions/{name}.yaml").rules)


@pytest.mark.parametrize("name", GAMES)
def test_a_champion_beats_the_heuristic_at_the_smallest_and_the_largest_table(name):
    rules = load_rules(GAMES[name])
    deals = 20_000 if name.endswith("4") else 1500  # In those, the heuristic is close behind.
    for players in (rules.player_counts[0], rules.player_counts[-1]):
        result = golf_agents.evaluate(
            "champion", "heuristic", load_rules(rules, players=players), deals=deals
        )
        assert result.margin > result.margin_ci95


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_under_house_rules_the_champion_is_the_generalist_and_beats_the_heuristic(name):
    rules = load_rules(HOUSE_RULES[name])
    with warnings.catch_warnings(action="error"):
        champion = golf_agents.load("champion", rules)
    assert champion.trained_for == rules
    assert champion.model == golf_agents.load("generalist", rules).model
    deals = {"classic4": 8000, "cabo": 3000}.get(rules.base, 600)
    result = golf_agents.evaluate(champion, "heuristic", rules, deals=deals)
    assert result.margin > result.margin_ci95
    assert result.deals_at_round_limit < 0.02 * result.deals


def test_the_generalist_heeds_the_totals():
    view = {"seat": 0, "hands": [[None, None, "3", "4"], [None] * 4], "discards": ["9"]}
    view |= {"deals_left": 0, "stall": 0}
    bot = golf_agents.load("generalist", load_rules("knock4", values={"K": 0}))
    ahead, behind = (bot.answer(view | {"totals": totals}) for totals in ([-60, 0], [0, -60]))
    assert abs(ahead.probabilities["knock"] - behind.probabilities["knock"]) > 0.01


def test_a_champion_keeps_its_weights_for_a_match_of_another_length():
    rules = load_rules("skyjo", points_limit=50)
    champion = golf_agents.load("champion", rules)
    assert champion.trained_for == rules
    assert golf_agents.evaluate(champion, "champion:skyjo", rules, deals=40).margin == 0


def test_a_champion_for_house_rules_is_exported_without_torch(tmp_path):
    rules, out = tmp_path / "rules.yaml", tmp_path / "bot.onnx"
    rules.write_text("{base: classic6, columns: 6, combinations: {row: 0}, deck: {A: 8}}", encoding="utf-8")
    without_torch = "import sys; sys.modules['torch'] = None; from golf_agents.cli import main; main()"
    command = [sys.executable, "-c", without_torch, "export", "champion", "--rules", rules, "--out", out]
    subprocess.run(command, check=True)
    assert golf_agents.load(out).rules == load_rules(rules)
    assert len((FOLDER / "generalist.npz").read_bytes()) <= 1_500_000


def test_packing_the_whole_generalist_gives_the_shipped_weights(tmp_path):
    (tmp_path / "run.onnx").write_bytes(generalist_file(load_rules("eight"), whole=True))
    pack(tmp_path / "run.onnx", tmp_path / "packed.npz")
    np.testing.assert_equal(dict(np.load(tmp_path / "packed.npz")), dict(np.load(FOLDER / "generalist.npz")))


def test_an_exported_file_has_the_number_of_players_that_it_was_asked_for():
    exported = TrainedBot("file", file_of(golf_agents.load("champion", load_rules("classic6", players=2))))
    assert exported.rules == load_rules("classic6", players=2)
    assert golf_agents.evaluate(exported, "champion", deals=40).margin == 0
