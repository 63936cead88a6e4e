"""The baselines with their default settings, after 90 seconds on one core.

In knock4 the figure is the margin over heuristic, and in tiny.yaml the exact exploitability.
"""

import argparse
import tempfile
from pathlib import Path

import golf_agents
import golf_training

TINY = str(Path(__file__).parents[1] / "configs" / "rules" / "tiny.yaml")
RUNS = {"knock4": ("knock4", "dmc", "nfsp", "mmd"), "tiny": (TINY, "nfsp", "mmd")}


def figure(game, bot):
    if game == "tiny":
        return f"{golf_agents.exploitability(bot):.3f}"
    result = golf_agents.evaluate(bot, "heuristic", deals=40_000)
    return f"{result.margin:+.2f} ± {result.margin_ci95:.2f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=[*RUNS])
    parser.add_argument("--seconds", type=float, default=90)
    options = parser.parse_args()
    print("| Rules | `algorithm` | Steps | `RUN` | `sample:RUN` |\n|---|---|--:|--:|--:|")
    for game in options.games:
        rules, *algorithms = RUNS[game]
        for algorithm in algorithms:
            with tempfile.TemporaryDirectory() as folder:
                config = {"rules": rules, "algorithm": algorithm, "seconds": options.seconds}
                run = golf_training.train(config, folder, quiet=True)
                sampled = figure(game, f"sample:{folder}") if run.config.samples else ""
                cells = [game, f"`{algorithm}`", f"{run.steps / 1e6:.1f}M", figure(game, folder), sampled]
            print(f"| {' | '.join(cells)} |", flush=True)
