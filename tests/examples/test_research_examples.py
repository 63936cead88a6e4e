"""The examples of docs/research.md. The slow tests run them at full size."""

import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.utils.conversions import turn_based_aec_to_parallel
from typer.testing import CliRunner

import golf_env
from golf_agents import evaluate, load
from golf_agents.cli import build

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a script in an empty folder, and gives the figures that it prints, by their labels."""
    monkeypatch.chdir(tmp_path)

    def run_script(script, *arguments):
        monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / script), run_name="__main__")
        printed = re.findall(r"(?m)^([a-z -]+): ([-+]?\d+\.\d+)", capsys.readouterr().out)
        return {label: float(figure) for label, figure in printed}

    return run_script


def record_the_champion(deals):
    command = f"eval champion --vs champion --rules knock4 --deals {deals} --record games.jsonl"
    assert CliRunner().invoke(build(), command, catch_exceptions=False).exit_code == 0


def test_the_gru_example_exports_what_it_trained(run):
    margin = run("train_gru.py", "--steps", 1, "--deals", 100)["margin over heuristic"]
    (folder,) = Path("runs").iterdir()
    assert margin == pytest.approx(evaluate(folder, "heuristic", deals=100).margin, abs=0.006)
    assert load("gru.onnx").history_length == 8


@pytest.mark.slow
def test_the_gru_beats_heuristic(run):
    assert run("train_gru.py")["margin over heuristic"] > 0


def test_the_belief_example_guesses_better_than_counting_cards(run):
    losses = run("train_belief.py", "--steps", 200)
    assert losses["loss of the belief"] < losses["loss by counting cards"] - 0.01


def test_the_ismcts_example_knocks_on_aces_and_not_on_kings():
    bot = runpy.run_path(str(EXAMPLES / "ismcts.py"))["make"]("knock4", waves=3)
    moves = {}
    for own, top in (("A", "K"), ("K", "A")):
        state = golf_env.State.replay("knock4", [None, None, own, own, *[None] * 4, top])
        moves[own] = bot.move(state.view(0))
    assert moves["A"] == "knock" and moves["K"].startswith("take")


@pytest.mark.slow
def test_the_ismcts_example_beats_heuristic(monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    assert evaluate("py:ismcts:make", "heuristic", "knock4", deals=200).margin > 0


def test_the_cfr_example_lowers_exploitability_and_its_table_beats_heuristic(run):
    pytest.importorskip("pyspiel")
    figures = run("solve_openspiel.py", "--iterations", 4, "--deals", 400)
    assert figures["exploitability at last"] < figures["exploitability at first"] / 4
    assert figures["margin over heuristic"] > 0


def test_the_imitation_example_learns_the_champions_moves(run):
    record_the_champion(300)
    assert run("imitate.py", "games.jsonl", "--deals", 100)["agreement on held-out decks"] > 0.55


@pytest.mark.slow
def test_the_imitator_beats_heuristic(run):
    record_the_champion(5000)
    assert run("imitate.py", "games.jsonl")["margin over heuristic"] > 0


def test_the_parallel_api_plays_a_deal_for_its_margins():
    env = turn_based_aec_to_parallel(golf_env.env("knock4"))
    (seen, _), paid = env.reset(seed=0), np.zeros(2)
    while env.agents:
        (mover,) = (agent for agent in seen if seen[agent]["action_mask"].any())
        seen, rewards, *_ = env.step({mover: np.flatnonzero(seen[mover]["action_mask"])[-1]})
        paid += [rewards.get(agent, 0) for agent in env.possible_agents]
    assert paid.tolist() == env.unwrapped.snapshot().margins
