"""Resident memory over a long training run.

Starts `golf train` and samples the resident memory of its process five times a second, from the
first checkpoint on. Prints the median and the peak in each fifth of the samples. The default
length is ten times that of a usual run; a shorter one has as many checkpoints and evaluations as
that would. Reads /proc, so it needs Linux.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from golf_training import load_config
from golf_training.config import DEFAULT_SECONDS

LONG = 10 * DEFAULT_SECONDS
PARTS = 5
GOLF = [sys.executable, "-c", "from golf_agents.cli import main; main()"]


def resident_megabytes(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text(encoding="ascii").split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def sample(name: str, seconds: float) -> list[float]:
    config, samples = load_config(name), []
    overrides = {
        "seconds": seconds,
        "checkpoint_seconds": config.checkpoint_seconds * seconds / LONG,
        "evaluation_seconds": config.evaluation_seconds * seconds / LONG,
    }
    with tempfile.TemporaryDirectory() as run:
        command = [*GOLF, "train", name, "--out", run]
        command += [f"--set={key}={value}" for key, value in overrides.items()]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                if Path(run, "checkpoints").exists() and (size := resident_megabytes(process.pid)):
                    samples.append(size)
                time.sleep(0.2)
    if process.returncode:
        sys.exit(process.returncode)
    return samples


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--config", default="knock4", help="a config file with one worker, or a variant")
    parser.add_argument("--seconds", type=float, default=LONG, help="the run's length")
    options = parser.parse_args()
    if load_config(options.config).uses_ray:
        parser.error("this measures one process; give a config without workers or an address")

    parts = np.array_split(sample(options.config, options.seconds), PARTS)
    print(f"| Fifth of a {options.seconds:g} s run | Median, MB | Peak, MB | Median against the first |")
    print("|---:|---:|---:|---:|")
    medians = [np.median(part) for part in parts]
    for number, (part, median) in enumerate(zip(parts, medians, strict=True), 1):
        print(f"| {number} | {median:.0f} | {part.max():.0f} | {median / medians[0]:.3f} |")


if __name__ == "__main__":
    main()
