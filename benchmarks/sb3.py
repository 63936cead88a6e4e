"""The shipped SB3 config against MaskablePPO's defaults: steps a second, and the margin over heuristic.

Both learn knock4 in this one process, with one torch thread, and a step is one decision by the learner.
The defaults are `MaskablePPO("MultiInputPolicy", gym_env("knock4"))`, timed over whole updates after one
to warm up. The config runs through `golf_training.train`, so its time includes checkpoints and
evaluations. The margins are measured on fresh deals.
"""

import argparse
import tempfile
import time
from pathlib import Path

import torch
from sb3_contrib import MaskablePPO

import golf_env
from golf_agents import evaluate
from golf_training import train
from golf_training.sb3 import to_bot

CONFIG = Path(__file__).parents[1] / "configs" / "sb3.yaml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, help="for the config; by default its own budget")
    parser.add_argument("--default-seconds", type=float, default=30, help="for MaskablePPO's defaults")
    parser.add_argument("--deals", type=int, default=20_000)
    options = parser.parse_args()
    torch.set_num_threads(1)

    model = MaskablePPO("MultiInputPolicy", golf_env.gym_env("knock4"), seed=0, device="cpu").learn(1)
    started, steps = time.perf_counter(), 0
    while (seconds := time.perf_counter() - started) < options.default_seconds:
        model.learn(model.n_steps, reset_num_timesteps=False)
        steps += model.n_steps

    overrides = ["device=cpu", *([f"seconds={options.seconds}"] if options.seconds else [])]
    with tempfile.TemporaryDirectory() as folder:
        run = train(CONFIG, Path(folder, "run"), overrides=overrides, quiet=True)
        learners = {
            "MaskablePPO's defaults on one `gym_env`": (to_bot(model, "knock4"), steps, seconds),
            "`configs/sb3.yaml`": (run.path, run.steps, run.seconds),
        }
        print("| Learner | Seconds | Steps a second | Times the defaults | Margin over heuristic |")
        print("|---|--:|--:|--:|--:|")
        for name, (bot, own_steps, own_seconds) in learners.items():
            result = evaluate(bot, "heuristic", "knock4", deals=options.deals, seed=1)
            rate = own_steps / own_seconds
            print(
                f"| {name} | {own_seconds:.0f} | {rate:,.0f} | {rate / (steps / seconds):.1f}"
                f" | {result.margin:+.2f} ± {result.margin_ci95:.2f} |"
            )


if __name__ == "__main__":
    main()
