"""How often deals between `heuristic` bots reach the round limit, under house rules drawn at random."""

import argparse
import sys
from pathlib import Path

import golf_agents
from golf_env import load_rules
from golf_env.rules.loading import short_form

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from rulebook.house_rules import any_rules, random_rules

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", type=int, default=400, help="how many to draw")
    parser.add_argument("--deals", type=int, default=200)
    options = parser.parse_args()
    shares = []
    for seed in range(options.rules):
        rules = load_rules((random_rules, any_rules)[seed % 2](seed), max_rounds=50)
        result = golf_agents.evaluate("heuristic", "heuristic", rules, deals=options.deals)
        shares.append(result.deals_at_round_limit / result.deals)
        if shares[-1] >= 0.05:
            print(f"{shares[-1]:.0%}: {short_form(rules)}", flush=True)
    print(f"{len(shares)} rules: mean {sum(shares) / len(shares):.2%}, worst {max(shares):.1%}")
