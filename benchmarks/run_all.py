"""Runs the benchmarks of docs/results.md in turn, and prints its tables. It takes about two hours."""

import subprocess
import sys
from pathlib import Path

COMMANDS = (
    "speed.py --spells 8",
    "states.py",
    "training.py --sb3-seconds 5",
    "serving.py --seconds 20",
    "javascript.py --moves 150 --rules knock4 classic6 skyjo cabo",
    "evaluation.py --trials 400",
    "strength.py --deals 6000",
    "champions.py knock4 classic6 locked6 --deals 60000",
    "champions.py knock6 knock9 classic4 classic9 eight benchmark --deals 60000 --matches 10000",
    "champions.py skyjo cabo --deals 20000 --matches 2000",
    "generalist.py --deals 4000",
    "exploitability.py knock4 knock6 knock9 --seconds 240",
    "exploitability.py cabo --deals 40000",
    "exact.py",
    "champion_search.py --deals 150",
    "champion_search.py --deals 150 --players 4",
    "least_view.py",
    "difficulty.py --deals 1000",
    "review.py --deals 60 --true-deals 10000",
    "quick_bots.py skyjo cabo",
    "search.py locked6 knock4 knock6 knock9",
    "finishing.py --rules 200",
)

if __name__ == "__main__":
    failed = []
    for command in COMMANDS:
        print(f"\n## {command}\n", flush=True)
        if subprocess.call([sys.executable, *command.split()], cwd=Path(__file__).parent):
            failed.append(command)
    sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)
