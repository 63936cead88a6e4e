"""The champions against those of the last release, in lone deals and in real matches.

One seat plays against copies of the other bot, over all seatings of the same cards, at the default number of
players. A share of matches is given as its rise over the even share, in points of a hundred. Intervals are
95%. A champion whose weights have not changed is left out.
"""

import argparse
from pathlib import Path

import torch
from comparing import CHAMPIONS, LAST_RELEASE, in_torch, margin_text, print_row, release_sources

from golf_agents import evaluate
from golf_env import load_rules


def measure(name, release, options):
    rules = load_rules(CHAMPIONS[name])
    champion = in_torch("champion", rules)
    other = in_torch(release / f"agents/golf_agents/champions/{name}.onnx", rules)
    if all(map(torch.equal, champion.network.parameters(), other.network.parameters())):
        return
    deals = evaluate(champion, other, rules, deals=options.deals)
    real = evaluate(champion, other, rules, matches=options.matches)
    rise = f"{100 * (real.match_win_rate - 1 / rules.players):+.2f} ± {100 * real.match_win_rate_ci95:.2f}"
    print_row(name, margin_text(deals), rise, f"{real.matches:,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(CHAMPIONS))
    parser.add_argument("--deals", type=int, default=40_000)
    parser.add_argument("--matches", type=int, default=4000)
    parser.add_argument("--release", type=Path, help=f"the sources of {LAST_RELEASE}; by default from git")
    options = parser.parse_args()
    print_row("Champion", "Margin in a lone deal", "Rise in matches won", "Matches", heading=True)
    with release_sources(options.release, LAST_RELEASE) as release:
        for name in options.games:
            measure(name, release, options)
