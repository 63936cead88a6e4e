"""The champions against those of the first release, in lone deals and in real matches.

One seat plays against copies of the other bot, over all seatings of the same cards, at the default number of
players. A share of matches is given as its rise over the even share, in points of a hundred. A champion that
the release lacks meets a bot of `golf train` with default settings and 4M steps instead. Intervals are 95%.
"""

import argparse
import tempfile
from pathlib import Path

from comparing import (
    CHAMPIONS,
    RELEASE,
    RELEASE_HELP,
    in_torch,
    margin_text,
    print_row,
    release_sources,
    trained,
)

from golf_agents import evaluate
from golf_env import load_rules


def measure(options, release, runs):
    print_row("Champion", "Against", "Margin in a lone deal", "Rise in matches won", "Matches", heading=True)
    for name in options.games:
        rules = load_rules(CHAMPIONS[name])
        champion, released = (
            in_torch("champion", rules),
            release / f"agents/golf_agents/champions/{name}.onnx",
        )
        if released.exists():
            against, other = RELEASE, in_torch(released, rules)
        else:
            against, other = "4M steps", trained(rules, runs, "specialist", steps=4_000_000)
        deals = evaluate(champion, other, rules, deals=options.deals)
        real = evaluate(champion, other, rules, matches=options.matches)
        rise = (
            f"{100 * (real.match_win_rate - 1 / rules.players):+.2f} ± {100 * real.match_win_rate_ci95:.2f}"
        )
        print_row(name, against, margin_text(deals), rise, f"{real.matches:,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(CHAMPIONS))
    parser.add_argument("--deals", type=int, default=100_000)
    parser.add_argument("--matches", type=int, default=40_000)
    parser.add_argument("--release", type=Path, help=RELEASE_HELP)
    parser.add_argument("--runs", type=Path, help="a folder that keeps the runs for the next time")
    options = parser.parse_args()
    with release_sources(options.release) as release, tempfile.TemporaryDirectory() as scratch:
        measure(options, release, options.runs or Path(scratch))
