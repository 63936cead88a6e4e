"""Training with default settings: strength at equal seconds against the last release, and a second thread.

A step is one decision that is played and goes into an update. Each run is `golf_training.train` in a process
of its own, so its time includes evaluations and checkpoints. The two releases train side by side, a core
each, so that they share the machine's noise. Margins are means over the seeds, with 95% intervals over them.
One thread and two take turns, and two separate one-thread runs at once show what the second core can give.
The last row is MaskablePPO with its own defaults on one `gym_env`, timed over whole updates.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean, median

from comparing import LAST_RELEASE, ROOT, in_torch, mean_text, print_row, release_sources
from sb3_contrib import MaskablePPO

import golf_env
from golf_agents import evaluate

TRAIN = """
import json, sys, golf_training
run = golf_training.train(json.loads(sys.argv[1]), sys.argv[2], resume=True, quiet=True)
print(run.steps / run.seconds)
"""


def training_rate(sources, config, out):
    path = os.pathsep.join(str(sources / folder) for folder in (".", "agents", "training"))
    environment = {**os.environ, "PYTHONPATH": path + os.pathsep + os.environ.get("PYTHONPATH", "")}
    command = [sys.executable, "-c", TRAIN, json.dumps({"device": "cpu", **config}), out]
    return float(subprocess.check_output(command, cwd=sources, env=environment))


def side_by_side(sources, config, outs):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(training_rate, sources, [config] * 2, outs))


def sb3_rate(rules, seconds):
    model = MaskablePPO("MultiInputPolicy", golf_env.gym_env(rules), seed=0, device="cpu").learn(1)
    began, steps = time.perf_counter(), 0
    while (spent := time.perf_counter() - began) < seconds:
        model.learn(model.n_steps, reset_num_timesteps=False)
        steps += model.n_steps
    return steps / spent


def strength(options, release, folder):
    columns = [
        "Steps a second",
        f"To {LAST_RELEASE}",
        f"Margin over {LAST_RELEASE}'s bot",
        "Over the champion",
    ]
    print_row("Rules", *columns, heading=True)
    everywhere = []
    for rules in options.rules:
        side_by_side([ROOT, release], {"rules": rules, "steps": 1}, [folder / f"{rules}-{n}" for n in "ab"])
        rates, margins, to_champion = [], [], []
        for seed in range(options.seeds):
            runs = [folder / f"{rules}-{seed}-{name}" for name in ("now", "released")]
            rates.append(
                side_by_side(
                    [ROOT, release], {"rules": rules, "seconds": options.seconds, "seed": seed}, runs
                )
            )
            bot, released, champion = (in_torch(each, rules) for each in (*runs, "champion"))
            margins.append(evaluate(bot, released, rules, deals=options.deals, seed=seed).margin)
            to_champion.append(evaluate(bot, champion, rules, deals=options.deals // 2, seed=seed).margin)
        speed, ratio = median(now for now, _ in rates), median(now / before for now, before in rates)
        print_row(rules, f"{speed:,.0f}", f"{ratio:.2f}", mean_text(margins), mean_text(to_champion))
        everywhere.append(margins)
    print_row("Mean", "", "", mean_text([*map(fmean, zip(*everywhere, strict=True))]), "")


def threads(options, folder):
    rules, rates, margins = options.rules[0], [], []
    for seed in range(options.pairs):
        config, runs = (
            {"rules": rules, "steps": options.steps, "seed": seed},
            [folder / f"{n}-{seed}" for n in "12ab"],
        )
        one, two = (training_rate(ROOT, config | {"threads": count}, runs[count - 1]) for count in (1, 2))
        rates.append((one, two, sum(side_by_side([ROOT] * 2, config, runs[2:]))))
        bots = [in_torch(run, rules) for run in runs[1::-1]]
        margins.append(evaluate(*bots, rules, deals=options.deals // 2, seed=seed).margin)
    print_row(rules, "Steps a second", "To one thread", "Range", "Margin over its bot", heading=True)
    print_row("`threads: 1`", f"{median(each[0] for each in rates):,.0f}", "", "", "")
    for place, name, margin in ((1, "`threads: 2`", mean_text(margins)), (2, "Two separate runs", "")):
        ratios = sorted(each[place] / each[0] for each in rates)
        speed, span = median(each[place] for each in rates), f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
        print_row(name, f"{speed:,.0f}", f"{median(ratios):.2f}", span, margin)
    print_row("MaskablePPO's defaults", f"{sb3_rate(rules, options.sb3_seconds):,.0f}", "", "", "")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rules", nargs="+", choices=golf_env.VARIANTS, default=["classic6", "knock9", "cabo"]
    )
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seeds", type=int, default=3, help="for the strength; 0 leaves it out")
    parser.add_argument("--steps", type=int, default=2_000_000)
    parser.add_argument("--pairs", type=int, default=5, help="for the threads; 0 leaves them out")
    parser.add_argument("--deals", type=int, default=30_000)
    parser.add_argument("--sb3-seconds", type=float, default=5)
    parser.add_argument("--release", type=Path, help=f"a folder with the sources of {LAST_RELEASE}")
    options = parser.parse_args()
    with release_sources(options.release, LAST_RELEASE) as release, tempfile.TemporaryDirectory() as scratch:
        if options.seeds:
            strength(options, release, Path(scratch))
            print()
        if options.pairs:
            threads(options, Path(scratch))
