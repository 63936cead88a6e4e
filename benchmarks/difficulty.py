"""What each difficulty wins against `hard` at two players: its share of the deals, and its margin.

The rules are the variants, and house rules: those in configs/rules, and then drawn ones.
Intervals are 95%. At 1 the share is 50% and the margin 0, exactly. The decks are not those of a calibration.
"""

import argparse
import time
import warnings
from itertools import chain, count, islice, pairwise
from pathlib import Path
from random import Random

from golf_agents import evaluate, load
from golf_env import VARIANTS, load_rules
from golf_env.rules import differences
from golf_training.recipes.drawn_rules import draw_rules

STEPS = (0, 0.25, 0.5, 0.75)


def house_rules():
    files = sorted((Path(__file__).parents[1] / "configs" / "rules").glob("*.yaml"))
    drawn = ((number, draw_rules(Random(f"difficulty {number}"))) for number in count())
    named = ((f"{rules.base}, draw {number}", rules) for number, rules in drawn)
    for name, rules in chain(((file.name, load_rules(file)) for file in files), named):
        if 2 in rules.player_counts and differences(load_rules(rules.base), rules):
            yield name, rules


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", nargs="?", default="champion")
    parser.add_argument("--rules", nargs="*", default=VARIANTS)
    parser.add_argument("--house-rules", type=int, default=0, help="how many to add")
    parser.add_argument("--deals", type=int, default=4000)
    options = parser.parse_args()
    warnings.simplefilter("ignore")

    print("| Rules | 0 | 0.25, `easy` | 0.5, `medium` | 0.75 | Margins | Wait, s |")
    print("|---|---:|---:|---:|---:|---|---:|")
    errors, rising = [], []
    games = chain(((name, name) for name in options.rules), islice(house_rules(), options.house_rules))
    for name, game in games:
        hard = load(options.bot, load_rules(game, players=2))
        start = time.process_time()
        bots = [load(hard, difficulty=step) for step in STEPS]
        wait = time.process_time() - start
        results = [evaluate(bot, hard, deals=options.deals, seed=1000) for bot in bots]
        shares = [f"{100 * each.deal_win_rate:.1f} ± {100 * each.deal_win_rate_ci95:.1f}" for each in results]
        margins = ", ".join(f"{each.margin:+.1f} ± {each.margin_ci95:.1f}" for each in results)
        print(f"| {name} | {' | '.join(shares)} | {margins} | {wait:.0f} |", flush=True)
        errors.append(max(abs(results[n].deal_win_rate - (0.2 + 0.3 * STEPS[n])) for n in (1, 2)))
        rising.append(all(a < b for a, b in pairwise([*(each.margin for each in results), 0])))
    print(
        f"\nThe margin rises at every step in {sum(rising)} of {len(rising)}. `easy` and `medium` are within"
        f" 5 points of 27.5% and 35% in {sum(error <= 0.05 for error in errors)};"
        f" at worst they are {100 * max(errors):.1f} away."
    )


if __name__ == "__main__":
    main()
