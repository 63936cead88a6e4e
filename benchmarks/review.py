"""How well `golf review` is calibrated, and how long it takes.

A bot plays the champion, in every seat in turn. The points that the review says it lost are set beside those
that it really loses: minus its margin, over many more deals. The champion's own should be 0.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from golf_agents import evaluate, load
from golf_agents.arena.figures import with_interval
from golf_agents.review.grades import review_seats
from golf_agents.review.summary import Summary
from golf_env import load_rules, read_records

CASES = (
    "heuristic,classic6,2",
    "heuristic,classic6,4",
    "random,classic6,2",
    "heuristic,knock4,2",
    "heuristic,skyjo,2",
    "heuristic,cabo,2",
)
GOLF = [sys.executable, "-c", "from golf_agents.cli import main; main()"]


def measure(case: str, deals: int, true_deals: int, file: Path) -> str:
    bot, variant, players = case.split(",")
    rules = load_rules(variant, players=int(players))
    game = ["--vs", "champion", "--rules", variant, "--players", players, "--deals", str(deals)]
    subprocess.run([*GOLF, "eval", bot, *game, "--record", file], check=True, stdout=subprocess.DEVNULL)
    coach, summary, seconds = load("champion", rules), Summary(), []
    truth = evaluate(bot, coach, rules, deals=true_deals, seed=1)
    for record in read_records(file):
        start = time.process_time()
        summary.add(record, review_seats(record, range(rules.players), coach))
        seconds.append(time.process_time() - start)
    graded = summary.by_bot()
    return (
        f"| `{bot}` | {variant} | {players} | {with_interval(-truth.margin, truth.margin_ci95, '.2f')}"
        f" | {with_interval(graded[bot].points_lost, graded[bot].points_lost_ci95, '.2f')}"
        f" | {graded['champion'].points_lost:.2f} | {np.mean(seconds):.2f} | {max(seconds):.2f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES, metavar="BOT,VARIANT,PLAYERS")
    parser.add_argument("--deals", type=int, default=300, help="to review")
    parser.add_argument("--true-deals", type=int, default=20_000, help="to measure the real loss")
    options = parser.parse_args()
    print("| Bot | Rules | Players | Really loses | Review says | Champion's own | CPU s a deal | Slowest |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for number, case in enumerate(options.cases):
            print(
                measure(case, options.deals, options.true_deals, Path(folder, f"{number}.jsonl")), flush=True
            )


if __name__ == "__main__":
    main()
