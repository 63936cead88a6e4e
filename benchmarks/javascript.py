"""The JavaScript package's download and speed with each champion. Run `npm ci --prefix js` first.

The download is the package and the champion as one script, by esbuild's defaults, gzipped. Moves are timed
in Node, one at a time, on whole views from deals of the champion against itself, after 100 to warm up.
"""

import argparse
import gzip
import json
import subprocess
from pathlib import Path

import numpy as np

from golf_agents import load
from golf_env import VARIANTS, load_rules, new_state

PACKAGE = Path(__file__).parents[1] / "js"
WARM_UP = 100

START = """
import { loadBot } from "golf-bot";
import champion from "golf-bot/champions/NAME";
const bot = await loadBot(champion);
"""
TIMING = """
import { json } from "node:stream/consumers";
for (const view of await json(process.stdin)) {
  const start = performance.now();
  await bot.move(view);
  console.log(performance.now() - start);
}
"""


def views_of(name: str, players: int, count: int) -> list[dict]:
    bot, views = load("champion", name), []
    while len(views) < count:
        state = new_state(name, seed=len(views), players=players)
        while not state.is_over:
            views.append(state.view(state.seat))
            state.play(bot.move(views[-1]))
    return views[:count]


def output_of(command: list[str], sent: str) -> bytes:
    return subprocess.run(
        command, input=sent.encode(), cwd=PACKAGE, stdout=subprocess.PIPE, check=True
    ).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", nargs="+", default=VARIANTS)
    parser.add_argument("--moves", type=int, default=300)
    options = parser.parse_args()

    print("| Champion | kB, gzipped | Players | Median move, ms | 95th percentile | First move |")
    print("|---|---:|---:|---:|---:|---:|")
    for name in options.rules:
        start, rules = START.replace("NAME", name), load_rules(name)
        size = len(gzip.compress(output_of(["node_modules/.bin/esbuild", "--bundle", "--format=esm"], start)))
        for players in (rules.players, rules.player_counts[-1]):
            views = json.dumps(views_of(name, players, WARM_UP + options.moves))
            printed = output_of(["node", "--input-type=module", "--eval", start + TIMING], views)
            times = np.array(printed.split(), float)
            cells = " | ".join(
                f"{each:.1f}" for each in (*np.percentile(times[WARM_UP:], [50, 95]), times[0])
            )
            print(f"| {name} | {size / 1000:.0f} | {players} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
