"""Training with default settings: its speed and its strength at equal steps, against the first release's.

A step is one decision that is played and goes into an update. Each run is `golf_training.train` in a process
of its own, so its time includes evaluations and checkpoints, and the three kinds take turns for each seed.
Two separate one-thread runs at once show the most that this machine's second core can give.
The last row is MaskablePPO with its own defaults on one `gym_env`, timed over whole updates.
Margins are means over the seeds, with 95% intervals over the seeds.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from comparing import RELEASE, RELEASE_HELP, ROOT, in_torch, mean_text, print_row, release_sources
from sb3_contrib import MaskablePPO

import golf_env
from golf_agents import evaluate

TRAIN = """
import json, sys, golf_training
run = golf_training.train(json.loads(sys.argv[1]), sys.argv[2], quiet=True)
print(run.steps / run.seconds)
"""


def training_rate(sources, config, out):
    path = os.pathsep.join(str(sources / folder) for folder in (".", "agents", "training"))
    environment = {**os.environ, "PYTHONPATH": path + os.pathsep + os.environ.get("PYTHONPATH", "")}
    command = [sys.executable, "-c", TRAIN, json.dumps(config), out]
    return float(subprocess.check_output(command, cwd=sources, env=environment))


def sb3_rate(rules, seconds):
    model = MaskablePPO("MultiInputPolicy", golf_env.gym_env(rules), seed=0, device="cpu").learn(1)
    began, steps = time.perf_counter(), 0
    while (spent := time.perf_counter() - began) < seconds:
        model.learn(model.n_steps, reset_num_timesteps=False)
        steps += model.n_steps
    return steps / spent


def measure(options, release, folder):
    rules, seeds = options.rules, range(options.seeds)
    kinds = {RELEASE: (release, 1), "`threads: 1`": (ROOT, 1), "`threads: 2`": (ROOT, 2)}
    rates, runs = {name: [] for name in kinds}, {name: [] for name in kinds}
    ceilings = []
    for seed in seeds:
        config = {"rules": rules, "steps": options.steps, "seed": seed, "device": "cpu"}
        for number, (name, (sources, threads)) in enumerate(kinds.items()):
            runs[name].append(folder / f"{number}-{seed}")
            rates[name].append(training_rate(sources, config | {"threads": threads}, runs[name][-1]))
        with ThreadPoolExecutor(2) as pool:
            both = pool.map(partial(training_rate, ROOT, config), [folder / f"{n}-{seed}" for n in "ab"])
        ceilings.append(sum(both) / rates["`threads: 1`"][-1])
    plain_rate = sb3_rate(rules, options.sb3_seconds)

    margins = ["Margin over `heuristic`", f"Over {RELEASE}'s bot"]
    print_row("Learner", "Steps a second", "Times the row above", *margins, heading=True)
    above = None
    for name in kinds:
        by_seed = [in_torch(run, rules) for run in runs[name]]
        plain = [evaluate(by_seed[s], "heuristic", rules, deals=options.deals, seed=s).margin for s in seeds]
        cells = ["", mean_text(plain), ""]
        if above:
            released = [in_torch(run, rules) for run in runs[RELEASE]]
            direct = [
                evaluate(by_seed[s], released[s], rules, deals=options.deals, seed=s).margin for s in seeds
            ]
            cells[0] = f"{median(rates[name][s] / rates[above][s] for s in seeds):.2f}"
            cells[2] = mean_text(direct)
        print_row(name, f"{median(rates[name]):,.0f}", *cells)
        above = name
    print_row("MaskablePPO's defaults", f"{plain_rate:,.0f}", "", "", "")
    print(f"\nTwo separate runs at once make {median(ceilings):.2f} times the steps of one.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", choices=golf_env.VARIANTS, default="classic6")
    parser.add_argument("--steps", type=int, default=2_000_000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--deals", type=int, default=20_000)
    parser.add_argument("--sb3-seconds", type=float, default=10)
    parser.add_argument("--release", type=Path, help=RELEASE_HELP)
    options = parser.parse_args()
    with release_sources(options.release) as release, tempfile.TemporaryDirectory() as scratch:
        measure(options, release, Path(scratch))
