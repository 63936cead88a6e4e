"""The generalist on house rules that it has not met, against specialists and `heuristic`.

The rules come from the training's own draw, under seeds that no training uses. A specialist is `golf train`
with default settings and 4M steps; a tuned bot has `start_from: generalist` and 1M. Margins are points a deal
with 95% intervals, with one seat against copies of the other bot. `--runs` keeps the runs for the next time.
"""

import argparse
import tempfile
from pathlib import Path
from random import Random

from comparing import changes_text, in_torch, margin_text, mean_text, print_row, trained

from golf_agents import evaluate
from golf_training.recipes.drawn_rules import draw_rules


def unseen_rules(number):
    return draw_rules(Random(f"benchmark {number}"))


def measure(options, folder):
    columns = ["Against `heuristic`", "At the round limit", "Against the specialist", "Tuned, against it"]
    print_row("Base", "Players", "Other changes", *columns, heading=True)
    untuned, tuned = [], []
    for number in range(options.rules):
        rules = unseen_rules(number)
        generalist = in_torch("generalist", rules)
        plain = evaluate(generalist, "heuristic", rules, deals=options.deals)
        cells = [margin_text(plain), f"{plain.deals_at_round_limit / plain.deals:.1%}", "", ""]
        if number < options.specialists:
            specialist = trained(rules, folder, "specialist", steps=4_000_000)
            untuned.append(evaluate(generalist, specialist, rules, deals=options.deals))
            cells[2] = margin_text(untuned[-1])
            if number < options.tuned:
                bot = trained(rules, folder, "tuned", steps=1_000_000, start_from="generalist")
                tuned.append(evaluate(bot, specialist, rules, deals=options.deals))
                cells[3] = margin_text(tuned[-1])
        print_row(rules.base, rules.players, changes_text(rules), *cells)
    for name, results in (("The generalist", untuned), ("Tuned", tuned)):
        if margins := [result.margin for result in results]:
            figures = f"{mean_text(margins)}, at worst {min(margins):+.2f}"
            print(f"\n{name}, against {len(margins)} specialists: {figures}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", type=int, default=20)
    parser.add_argument("--specialists", type=int, default=20, help="on how many of the rules to train one")
    parser.add_argument("--tuned", type=int, default=20, help="on how many of those to tune the generalist")
    parser.add_argument("--deals", type=int, default=10_000)
    parser.add_argument("--runs", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(options, options.runs or Path(scratch))
