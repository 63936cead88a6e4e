"""The batch and the PettingZoo loop, each against the earlier release in which it was fastest.

Every version runs in a process of its own on one core, and they take short spells in turn. Time is each
process's own CPU time. A ratio is between spells of the same round, and each figure is the median over
the rounds.
"""

import argparse
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from comparing import LAST_RELEASE, RELEASE, ROOT, print_row, release_sources
from speed import answering, ask, pin_to_one_core, ratio, spells_of

import golf_env

EARLIER = {"batch": LAST_RELEASE, "loop": RELEASE}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", nargs="+", choices=golf_env.VARIANTS, default=golf_env.VARIANTS)
    parser.add_argument("--seconds", type=float, default=0.03, help="the length of a spell")
    parser.add_argument("--spells", type=int, default=30)
    for commit in EARLIER.values():
        parser.add_argument(f"--{commit}", type=Path, help="a folder with its sources; by default, from git")
    options = parser.parse_args()
    pin_to_one_core()
    with ExitStack() as stack:
        now, groups = stack.enter_context(answering(ROOT, "process_time")), {}
        for kind, commit in EARLIER.items():
            sources = stack.enter_context(release_sources(getattr(options, commit), commit))
            then = stack.enter_context(answering(sources, "process_time"))
            for variant in options.rules:
                groups[variant, kind] = {
                    "now": partial(ask, now, kind, variant),
                    "then": partial(ask, then, kind, variant),
                }
        rates = spells_of(groups, options.seconds, options.spells)
    to_batch, to_loop = (f"To {commit}" for commit in EARLIER.values())
    print_row("Game", "Batch", to_batch, "PettingZoo loop", to_loop, heading=True)
    for variant in options.rules:
        cells = []
        for own in (rates[variant, kind] for kind in EARLIER):
            cells += [
                f"{median(own['now']):,.0f}",
                f"{ratio(own['now'], own['then']):.2f}" if all(own["then"]) else "",
            ]
        print_row(variant, *cells)


if __name__ == "__main__":
    main()
