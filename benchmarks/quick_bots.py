"""What a short training gives: each variant's config in `configs/`, against `heuristic`."""

import argparse
import tempfile
from pathlib import Path

from golf_env import VARIANTS
from golf_training import train

CONFIGS = Path(__file__).parents[1] / "configs"

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=VARIANTS)
    parser.add_argument("--seconds", type=float, default=30)
    options = parser.parse_args()
    print("| Config | Seconds | Steps | Margin over `heuristic` |")
    print("|---|---:|---:|---:|")
    for variant in options.variants:
        with tempfile.TemporaryDirectory() as folder:
            overrides = [
                f"seconds={options.seconds}",
                "device=cpu",
                "evaluation_deals=10000",
                "evaluation_seconds=1000",
            ]
            run = train(CONFIGS / f"{variant}.yaml", folder, overrides=overrides, quiet=True)
        margin = f"{run.margin:+.2f} ± {run.margin_ci95:.2f}"
        print(f"| {variant} | {run.seconds:.0f} | {run.steps / 1e6:.1f}M | {margin} |", flush=True)
