"""What an evaluation costs, and whether its intervals hold.

The first table times `evaluate` for a trained bot against `heuristic`, once compiled, and gives the peak
of the memory that Python and NumPy allocate in a second, traced run. The second table repeats small
evaluations of two `random` bots with different seeds. Their true margin is 0, so 95% of the intervals
should contain it.
"""

import argparse
import time
import tracemalloc

from golf_agents import evaluate, load
from golf_agents.arena.figures import with_interval
from golf_agents.arena.intervals import Mean


def cost(name: str, rules: str, deals: int) -> None:
    bot = load(name, rules)
    evaluate(bot, deals=1)
    print("| Deals | Seconds | Peak memory, MB | Margin over `heuristic` |\n|--:|--:|--:|--:|")
    for count in (deals, 5 * deals):
        start = time.perf_counter()
        result = evaluate(bot, deals=count)
        seconds = time.perf_counter() - start
        tracemalloc.start()
        evaluate(bot, deals=count)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        margin = with_interval(result.margin, result.margin_ci95)
        print(f"| {result.deals:,} | {seconds:.1f} | {peak:.1f} | {margin} |", flush=True)


def coverage(trials: int) -> None:
    print("\n| Rules | Sample | Intervals that contain the truth |\n|---|---|--:|")
    for rules in ("knock4", "classic4"):
        bots = load("random", rules), load("random", rules)
        for deals, precision in ((20, None), (200, None), (None, 0.5)):
            results = (evaluate(*bots, deals=deals, precision=precision, seed=seed) for seed in range(trials))
            covered = Mean().add([abs(result.margin) <= result.margin_ci95 for result in results])
            sample = f"`--deals {deals}`" if deals else f"`--precision {precision}`"
            print(
                f"| {rules} | {sample} | {with_interval(covered.value, covered.rate_ci95, '.1%')} |",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--bot", default="champion")
    parser.add_argument("--rules", default="classic6")
    parser.add_argument("--deals", type=int, default=10_000)
    parser.add_argument("--trials", type=int, default=1000)
    options = parser.parse_args()
    cost(options.bot, options.rules, options.deals)
    coverage(options.trials)


if __name__ == "__main__":
    main()
