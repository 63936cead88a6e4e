"""OpenSpiel's CFR+ solves a small game, and its table of information states then plays as a bot."""

import argparse
import random
from pathlib import Path

import pyspiel
from open_spiel.python.algorithms import cfr, exploitability

import golf_agents
import golf_env.openspiel

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rules", default=str(Path(__file__).with_name("two_ranks.yaml")))
parser.add_argument("--iterations", type=int, default=20)
parser.add_argument("--deals", type=int, default=2000)
options = parser.parse_args()

game = pyspiel.load_game("python_golf", {"rules": options.rules, "players": 2})
solver = cfr.CFRPlusSolver(game)
print(f"exploitability at first: {exploitability.exploitability(game, solver.average_policy()):.3f}")
for _ in range(options.iterations):
    solver.evaluate_and_update_policy()
policy = solver.average_policy()
print(f"exploitability at last: {exploitability.exploitability(game, policy):.3f}")


def choose(view):
    state = golf_env.state_from_view(view)
    chances = policy.policy_for_key(state.key(state.seat))
    return state.move_of(random.choices(range(len(chances)), chances)[0])


random.seed(0)
result = golf_agents.evaluate(
    golf_agents.from_function(choose), "heuristic", options.rules, deals=options.deals
)
print(f"margin over heuristic: {result.margin:+.2f} ± {result.margin_ci95:.2f}")
