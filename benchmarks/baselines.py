"""The baselines with their default settings: 90 seconds of knock4 on one core, against heuristic."""

import argparse
import tempfile

import golf_agents
import golf_training

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=90)
    parser.add_argument("--deals", type=int, default=40_000)
    options = parser.parse_args()
    print("| `algorithm` | Steps | Margin of `RUN` | Of `sample:RUN` |\n|---|--:|--:|--:|")
    for algorithm in ("dmc", "nfsp", "mmd"):
        with tempfile.TemporaryDirectory() as folder:
            config = {"rules": "knock4", "algorithm": algorithm, "seconds": options.seconds}
            run = golf_training.train(config, folder, quiet=True)
            bots = [folder, f"sample:{folder}"] if run.config.samples else [folder]
            results = [golf_agents.evaluate(bot, "heuristic", deals=options.deals) for bot in bots]
        cells = [f"{result.margin:+.2f} ± {result.margin_ci95:.2f}" for result in results] + [""]
        print(f"| `{algorithm}` | {run.steps / 1e6:.1f}M | {cells[0]} | {cells[1]} |", flush=True)
