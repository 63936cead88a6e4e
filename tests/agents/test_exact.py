"""Exact exploitability."""

import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import golf_agents
import golf_env
from golf_agents import exploitability
from golf_agents.cli import build
from golf_env import GolfError

pytest.importorskip("pyspiel")

ROOT = Path(__file__).parents[2]
TINY, TWO_RANKS = ROOT / "configs" / "rules" / "tiny.yaml", ROOT / "examples" / "two_ranks.yaml"


def golf_exploit(*words):
    return CliRunner().invoke(build(), ["exploit", *map(str, words)], catch_exceptions=False).stdout


@pytest.mark.parametrize("sample", [pytest.param(False, marks=pytest.mark.slow), True])
def test_it_is_what_openspiels_own_best_response_wins(sample):
    from open_spiel.python.algorithms.best_response import BestResponsePolicy
    from open_spiel.python.policy import tabular_policy_from_callable

    from golf_env.openspiel import GolfGame

    game = GolfGame({"rules": str(TWO_RANKS)})
    weights = np.random.default_rng(0).normal(
        size=(len(golf_env.observation_names(game.rules)), len(game.moves))
    )
    bot = golf_agents.from_policy(lambda seen: seen["observation"] @ weights / 5, game.rules)
    bot = golf_agents.load(bot, sample=sample)

    def chances(node):
        answer = bot.answer(node.deal.view(node.deal.seat))
        moves = answer.probabilities if sample else {answer.move: 1}
        return {node.deal.action_of(move): chance for move, chance in moves.items()}

    policy, root = tabular_policy_from_callable(game, chances), game.new_initial_state()
    won = np.mean([BestResponsePolicy(game, seat, policy).value(root) for seat in (0, 1)])
    assert exploitability(bot) == pytest.approx(won, abs=1e-3)
    assert abs(exploitability(golf_agents.load(bot, sample=True)) - won) > 0.01 or sample


def test_the_command_gives_the_figure_the_version_and_the_digest():
    assert "exactly 1.067 points" in golf_exploit("heuristic", "--rules", TINY, "--exact")
    bot = ROOT / "benchmarks" / "ladder" / "opponents" / "tiny-v1.onnx"
    printed = json.loads(golf_exploit(f"sample:{bot}", "--exact", "--json"))
    assert printed["exploitability"] == pytest.approx(0.691, abs=1e-3)
    assert (printed["version"], [*printed["sha256"]]) == (golf_env.__version__, [f"sample:{bot}"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["heuristic", "--rules", "knock4"], "too large"),
        (["heuristic", "--rules", "skyjo", "--players", 2], "too large"),
        (["heuristic", "--rules", "cabo"], "for two players"),
        (["heuristic", "--rules", TINY, "--seconds", 5], "trains and plays nothing"),
    ],
)
def test_what_cannot_be_solved_is_refused(words, message):
    with pytest.raises(GolfError, match=message):
        golf_exploit(*words, "--exact")


def test_a_bot_that_is_random_in_secret_is_refused():
    random = np.random.default_rng(0)
    with pytest.raises(GolfError, match="varies its moves"):
        exploitability(golf_agents.from_function(lambda view: str(random.choice(view["legal"])), TWO_RANKS))
