"""What each difficulty costs, in points a deal.

The bot at each difficulty takes one seat, over all seatings of the same decks, against copies of
itself at `hard` and then against `heuristic`. `random` is measured too, for scale. Intervals are 95%.
"""

import argparse

from golf_agents import evaluate, load
from golf_env import VARIANTS, load_rules


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", nargs="?", default="champion")
    parser.add_argument("--rules", nargs="+", default=VARIANTS)
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--deals", type=int, default=4000)
    options = parser.parse_args()

    columns = ["easy v hard", "medium v hard", "random v hard"]
    columns += ["easy v heuristic", "medium v heuristic", "hard v heuristic"]
    print(f"| Rules | {' | '.join(columns)} |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    for name in options.rules:
        rules = load_rules(name, players=options.players)
        hard, random, heuristic = (load(bot, rules) for bot in (options.bot, "random", "heuristic"))
        easy, medium = load(hard, difficulty="easy"), load(hard, difficulty="medium")
        pairs = [(bot, hard) for bot in (easy, medium, random)]
        pairs += [(bot, heuristic) for bot in (easy, medium, hard)]
        results = [evaluate(bot, opponent, rules, deals=options.deals) for bot, opponent in pairs]
        cells = [f"{result.margin:+.2f} ± {result.margin_ci95:.2f}" for result in results]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
