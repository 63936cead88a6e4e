"""Exact exploitability on a tiny game, and how much of it `golf exploit` finds.

The exploiter's own margin is exact too, by OpenSpiel's walk of the tree, so no figure here has an interval.
"""

import argparse
from pathlib import Path

import pyspiel
import torch
from open_spiel.python.algorithms.expected_game_score import policy_value
from open_spiel.python.policy import Policy

from golf_agents import Bot, exploitability, load
from golf_env import Rules
from golf_env.openspiel import GolfGame
from golf_env.state import tables_of
from golf_training import Task, exploit
from golf_training.networks.bot import NetworkBot
from golf_training.recipes.learner import RecipePpo

TINY = Path(__file__).parents[1] / "configs" / "rules" / "tiny.yaml"


class BotPolicy(Policy):
    """A bot that always makes the same move in the same place."""

    def __init__(self, game: GolfGame, bot: Bot) -> None:
        super().__init__(game, [0, 1])
        self._bot, self._moves = bot, {}

    def action_probabilities(self, state, player_id=None):
        key = state.deal.key(state.deal.seat)
        if key not in self._moves:
            tables = tables_of([state.deal])
            self._moves[key] = int(self._bot.choose(tables.decisions(tables.rows))[0])
        return {self._moves[key]: 1.0}


def exact_margin(game: GolfGame, bot: Bot, opponent: Bot) -> float:
    own, other, root = BotPolicy(game, bot), BotPolicy(game, opponent), game.new_initial_state()
    return float(policy_value(root, [own, other])[0] + policy_value(root, [other, own])[1]) / 2


def self_play_bot(rules: Rules, steps: int, seed: int) -> Bot:
    torch.manual_seed(seed)
    learner = RecipePpo(Task(rules, seed=seed))
    while learner.steps < steps:
        learner.iterate(learner.steps / steps)
    return NetworkBot(learner.module)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rules", default=TINY)
    parser.add_argument("--train-steps", type=int, default=4_000_000, help="of the self-play bot")
    parser.add_argument("--exploit-steps", type=int, default=3_000_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)

    game = pyspiel.load_game("python_golf", {"rules": str(options.rules), "players": 2})
    rules = game.rules
    bots = {
        "`heuristic`": load("heuristic", rules),
        "self-play": self_play_bot(rules, options.train_steps, options.seed),
    }
    print("| Bot | Exact exploitability | `golf exploit` wins | Share found |\n|---|--:|--:|--:|")
    for name, bot in bots.items():
        exploiter = exploit(bot, rules, steps=options.exploit_steps, seed=options.seed).bot
        exact, found = exploitability(bot), exact_margin(game, exploiter, bot)
        share = f"{max(found, 0) / exact:.0%}" if exact > 1e-9 else "-"
        print(f"| {name} | {exact:.3f} | {found:.3f} | {share} |", flush=True)


if __name__ == "__main__":
    main()
