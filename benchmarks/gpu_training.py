"""Training on a GPU, against the defaults on one CPU core: steps a second, and the bots head to head.

The two runs go side by side, each in a process of its own. Their times include evaluations and checkpoints.
"""

import argparse
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from comparing import ROOT, in_torch, margin_text, print_row

from golf_agents import evaluate
from golf_training import load_config
from training import training_rate

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", default=ROOT / "configs" / "gpu.yaml")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--cpu-seconds", type=float, default=600)
    parser.add_argument(
        "--cpu-run", type=Path, help="a folder in which the CPU's run is kept, and found again"
    )
    parser.add_argument("--deals", type=int, default=50_000)
    options = parser.parse_args()
    on_gpu = load_config(options.config, options.set).as_file()
    on_cpu, rules = {"rules": on_gpu["rules"], "seconds": options.cpu_seconds}, on_gpu["rules"]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        runs = Path(scratch, "gpu"), (options.cpu_run or Path(scratch, "cpu")).absolute()
        rates = list(pool.map(training_rate, [ROOT] * 2, [on_gpu, on_cpu], runs))
        result = evaluate(*(in_torch(run, rules) for run in runs), rules, deals=options.deals)
    print_row("Device", "Seconds", "Steps a second", "Margin over the CPU's bot", heading=True)
    print_row("cpu", f"{options.cpu_seconds:g}", f"{rates[1]:,.0f}", "")
    print_row(on_gpu["device"], f"{on_gpu['seconds']:g}", f"{rates[0]:,.0f}", margin_text(result))
