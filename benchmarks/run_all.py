"""Runs every benchmark in turn, and prints the tables of docs/results.md. It takes over an hour."""

import subprocess
import sys
from pathlib import Path

SCRIPTS = (
    *("speed", "training", "sb3", "scaling", "memory", "serving", "evaluation"),
    *("strength", "quick_bots", "exploitability", "exact", "search", "least_view", "difficulty"),
)

if __name__ == "__main__":
    failed = []
    for name in SCRIPTS:
        print(f"\n## {name}.py\n", flush=True)
        if subprocess.call([sys.executable, Path(__file__).with_name(f"{name}.py")]):
            failed.append(name)
    sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)
