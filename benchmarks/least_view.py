"""What a bot loses, in points a deal, when a frontend sends only the hands and the top discard.

The bot with the least view takes one seat against copies of itself with the whole view, over all
seatings of the same decks, so a margin of 0 is no loss. Intervals are 95%. For speed the engine
cuts the sights down; tests/agents/serving/test_reading.py holds that equal to reading such a view.
"""

import argparse

import numpy as np

from golf_agents import Bot, evaluate, load
from golf_env.arrays import Ints
from golf_env.engine.kernels import forget_sights
from golf_env.engine.spec import spec_of
from golf_env.rules import load_rules
from golf_env.tables import Decisions


class WithLeastView(Bot):
    def __init__(self, bot: Bot) -> None:
        super().__init__(f"{bot.name} with the least view", bot.rules)
        self.bot = bot

    def choose(self, decisions: Decisions) -> Ints:
        forget_sights(spec_of(self.rules), decisions.sights, np.ones(len(decisions), bool))
        return self.bot.choose(decisions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", nargs="?", default="champion")
    parser.add_argument("--rules", nargs="+", default=["classic6"])
    parser.add_argument("--players", type=int, nargs="+", default=[2, 4])
    parser.add_argument("--deals", type=int, default=20_000)
    options = parser.parse_args()

    print("| Rules | Players | Margin of the least view | Deals |\n|---|---:|---:|---:|")
    for name in options.rules:
        for players in options.players:
            rules = load_rules(name, players=players)
            bot = load(options.bot, rules)
            result = evaluate(WithLeastView(bot), bot, rules, deals=options.deals)
            margin = f"{result.margin:+.2f} ± {result.margin_ci95:.2f}"
            print(f"| {name} | {players} | {margin} | {result.deals:,} |", flush=True)


if __name__ == "__main__":
    main()
