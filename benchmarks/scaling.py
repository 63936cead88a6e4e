"""Two one-core workers against one: speed, and strength at equal steps.

Each set-up trains the same number of steps with each seed. One worker runs without Ray, as users
run it. Two run on a local Ray, first sharing that worker's tables and batch, then with as many each.
Speed is steps over the run's own seconds, which count evaluations and checkpoints but not start-up.
Strength is the margin over heuristic, on the same fresh cards for every bot; its interval is that of
the deals, and the range over seeds shows how much runs differ.

Ray may only start where the network is loopback alone, so this script moves itself into such a
namespace, and needs Linux.
"""

import argparse
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from statistics import fmean

from golf_agents import evaluate, load
from golf_agents.parallel.cluster import connect
from golf_training import load_config, train

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from namespace import in_loopback_namespace


def measure(options: argparse.Namespace, overrides: list[str]) -> tuple[float, list[float], float]:
    """Steps a second, each seed's margin, and the half-width of one margin's interval."""
    speeds, evaluations = [], []
    for seed in range(options.seeds):
        with tempfile.TemporaryDirectory() as run:
            result = train(options.config, run, overrides=[*overrides, f"seed={seed}"], quiet=True)
            bot, rules = load(run), result.config.rules
        speeds.append(result.steps / result.seconds)
        evaluations.append(evaluate(bot, load("heuristic", rules), rules, deals=options.deals, seed=1))
    margins = [evaluation.margin for evaluation in evaluations]
    return fmean(speeds), margins, fmean(evaluation.margin_ci95 for evaluation in evaluations)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--config", default="knock4", help="a config file or a variant")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--steps", type=int, default=3_000_000)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--deals", type=int, default=40_000)
    parser.add_argument("--in-namespace", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.in_namespace:
        sys.exit(subprocess.call(in_loopback_namespace([sys.executable, *sys.argv, "--in-namespace"])))

    common = [*options.set, f"steps={options.steps}", "threads=1", "device=cpu"]
    ppo = load_config(options.config, common).ppo
    print(
        "| Workers | Tables | Batch | Steps a second | Speed-up | Margin over heuristic | Range over seeds |"
    )
    print("|---:|---:|---:|---:|---:|---:|---:|")
    alone = None
    for workers, scale in ((1, 1), (2, 1), (2, 2)):
        tables, batch = ppo.tables * scale, ppo.batch * scale
        with connect() if workers > 1 else nullcontext():
            sizes = [f"workers={workers}", f"ppo.tables={tables}", f"ppo.batch={batch}"]
            speed, margins, interval = measure(options, [*common, *sizes])
        alone = alone or speed
        print(
            f"| {workers} | {tables:,} | {batch:,} | {speed:,.0f} | {speed / alone:.2f}"
            f" | {fmean(margins):+.2f} ± {interval:.2f} | {min(margins):+.2f} to {max(margins):+.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
