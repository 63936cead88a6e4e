"""Runs the benchmarks of docs/results.md, and prints its tables. On two cores it takes about two hours."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from golf_agents.parallel.processes import usable_cores

ALONE = (
    "speed.py",
    "states.py",
    "earlier_releases.py",
    "training.py --pairs 4 --deals 24000",
    "baselines.py",
    "serving.py --seconds 10",
    "javascript.py --moves 150 --rules knock4 classic6 skyjo cabo",
)
"""These time what they run, and have the machine to themselves."""
ON_ONE_CORE = (
    "generalist.py --deals 8000 --tuned 0",
    "everyday.py",
    "champions.py --deals 30000 --matches 3000",
    "last_turns.py --positions 600",
    "tricks.py",
    "options.py",
    "exploitability.py knock9",
    "exploitability.py knock6",
    "exploitability.py cabo --deals 40000",
    "strength.py --deals 6000",
    "exploitability.py knock4 --seconds 200",
    "quick_bots.py skyjo cabo",
    "review.py --deals 60 --true-deals 10000",
    "difficulty.py --deals 2000",
    "difficulty.py --rules --house-rules 20 --deals 1000",
    "absurd.py --levels easy medium",
    "absurd.py --levels hard --deals 100",
    "search.py knock4 --deals 800",
    "search.py knock6 --deals 200",
    "search.py knock9 --deals 120",
    "search.py cabo --deals 90",
    "search.py classic6 --deals 40",
    "exact.py",
    "evaluation.py --trials 400",
    "least_view.py",
    "finishing.py --rules 200",
)


def succeeds(command):
    arguments = [sys.executable, *command.split()]
    result = subprocess.run(arguments, cwd=Path(__file__).parent, stdout=subprocess.PIPE, text=True)
    print(f"\n## {command}\n\n{result.stdout}", end="", flush=True)
    return result.returncode == 0


if __name__ == "__main__":
    successes = {command: succeeds(command) for command in ALONE}
    with ThreadPoolExecutor(usable_cores()) as pool:
        successes |= zip(ON_ONE_CORE, pool.map(succeeds, ON_ONE_CORE), strict=True)
    failed = [command for command, success in successes.items() if not success]
    sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)
