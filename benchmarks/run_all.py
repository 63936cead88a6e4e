"""Runs every benchmark in turn, and prints the tables of docs/results.md. It takes over an hour."""

import subprocess
import sys
from pathlib import Path

SCALING = "scaling.py --config classic6 --seeds 1 --deals 20000"
COMMANDS = (
    "speed.py",
    "states.py",
    "training.py",
    "sb3.py --default-seconds 15",
    f"{SCALING} --steps 2500000",
    f"{SCALING} --steps 3000000 --set ppo.batch=131072 --set ppo.tables=2048 --set evaluation_seconds=60",
    "memory.py",
    "serving.py",
    "javascript.py",
    "evaluation.py --trials 400",
    "strength.py",
    "champions.py",
    "generalist.py",
    "exploitability.py",
    "exact.py",
    "quick_bots.py --seconds 20",
    "search.py",
    "champion_search.py",
    "finishing.py",
    "review.py",
    "least_view.py",
    "difficulty.py --deals 2000",
)

if __name__ == "__main__":
    failed = []
    for command in COMMANDS:
        print(f"\n## {command}\n", flush=True)
        if subprocess.call([sys.executable, *command.split()], cwd=Path(__file__).parent):
            failed.append(command)
    sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)
