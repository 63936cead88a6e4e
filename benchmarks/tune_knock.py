"""Tunes the heuristic's rule for knocking, and prints the constants for kernels/heuristic.py.

For each way of scoring, it searches one constant at a time for the best mean margin, on the same decks,
in the built-in variants that score that way. Half of the margin is against the champion, and half against
the heuristic's own settings so far. Against those alone it would learn to wait for their wrong knocks.
"""

import argparse
from functools import cache
from statistics import mean

import torch

from golf_agents import evaluate, load
from golf_agents.bots.heuristic import HeuristicBot, Nerve
from golf_env import load_rules
from golf_training.export.model import network_of
from golf_training.networks.bot import NetworkBot

GAMES = {
    "KNOCKER_SCORES": [("knock4", 2), ("knock6", 2), ("knock9", 2), ("knock4", 4)],
    "ALL_SCORE": [("classic4", 4), ("classic4", 2)],
}
START = Nerve(respect=0.7, caution=0.5, haste=0.04, greed=1.0)
STEPS = Nerve(respect=0.2, caution=0.2, haste=0.02, greed=0.5)


@cache
def champion(variant: str) -> NetworkBot:
    return NetworkBot(network_of(load("champion", variant)))


@cache
def margin(nerve: Nerve, rival: Nerve | None, variant: str, players: int, deals: int) -> float:
    rules = load_rules(variant, players=players)
    opponent = HeuristicBot(rules, rival) if rival else champion(variant)
    return evaluate(HeuristicBot(rules, nerve), opponent, rules, deals=deals).margin


def best_response(rivals: list[Nerve], games: list[tuple[str, int]], deals: int) -> Nerve:
    def worth(nerve: Nerve) -> float:
        sides = (rivals, [None])
        return sum(
            mean(margin(nerve, rival, *game, deals) for rival in side for game in games) for side in sides
        )

    best = rivals[-1]
    for name, step in STEPS._asdict().items():
        for change in (step, -step):
            while True:
                trial = best._replace(**{name: round(getattr(best, name) + change, 2)})
                if trial.haste < STEPS.haste or worth(trial) <= worth(best):  # Haste makes every deal end.
                    break
                best = trial
    return best


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=3000)
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    torch.set_num_threads(1)
    for constant, games in GAMES.items():
        rivals = [START]
        for _ in range(options.rounds):
            rivals.append(best_response(rivals, games, options.deals))
        print(f"{constant} = {rivals[-1]}", flush=True)
