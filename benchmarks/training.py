"""Training speed on knock4, against MaskablePPO's defaults, and strength after a minute.

A step is one decision that is played and learned from. The defaults are `MaskablePPO("MultiInputPolicy",
gym_env("knock4"))` with torch's own number of threads, timed over whole updates after one to warm up. Ours
runs through `golf_training.train`, so its time includes evaluations and checkpoints.
"""

import argparse
import tempfile
import time
from pathlib import Path

from sb3_contrib import MaskablePPO

import golf_env
from golf_training import train

CONFIG = Path(__file__).parents[1] / "configs" / "knock4.yaml"


def defaults_rate(seconds):
    model = MaskablePPO("MultiInputPolicy", golf_env.gym_env("knock4"), seed=0, device="cpu").learn(1)
    began, steps = time.perf_counter(), 0
    while (spent := time.perf_counter() - began) < seconds:
        model.learn(model.n_steps, reset_num_timesteps=False)
        steps += model.n_steps
    return steps / spent


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    defaults = defaults_rate(options.seconds / 3)
    print("| Learner | Steps a second | Times the defaults | Margin over `heuristic` |")
    print("|---|---:|---:|---:|")
    print(f"| MaskablePPO's defaults | {defaults:,.0f} | 1 | |")
    for threads in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            overrides = [f"seconds={options.seconds}", f"threads={threads}", "device=cpu"]
            run = train(CONFIG, Path(folder, "run"), overrides=overrides, quiet=True)
        rate = run.steps / run.seconds
        print(
            f"| `configs/knock4.yaml`, `threads: {threads}` | {rate:,.0f} | {rate / defaults:.0f}"
            f" | {run.margin:+.2f} ± {run.margin_ci95:.2f} |"
        )


if __name__ == "__main__":
    main()
