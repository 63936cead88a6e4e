"""What `golf train VARIANT` gives with default settings, on one core, against `heuristic` on 10,000 deals."""

import argparse
import tempfile

from comparing import in_torch, margin_text, print_row

from golf_agents import evaluate
from golf_env import VARIANTS
from golf_training import train

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=VARIANTS)
    parser.add_argument("--seconds", type=float, help="in place of the default budget")
    options = parser.parse_args()
    overrides = ["device=cpu", *([f"seconds={options.seconds}"] if options.seconds else [])]
    print_row("Rules", "Seconds", "Steps", "Margin over `heuristic`", "At the round limit", heading=True)
    for variant in options.variants:
        with tempfile.TemporaryDirectory() as folder:
            run = train(variant, folder, overrides=overrides, quiet=True)
            result = evaluate(in_torch(folder, variant), "heuristic", variant)
        stalled = f"{result.deals_at_round_limit / result.deals:.1%}"
        print_row(variant, f"{run.seconds:.0f}", f"{run.steps / 1e6:.1f}M", margin_text(result), stalled)
