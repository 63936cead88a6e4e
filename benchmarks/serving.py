"""Moves a second, time for a move, and memory of `golf serve` on loopback.

The server is a process of its own. Each connection posts the next view as soon as it has an answer;
the views are the engine's whole ones, from deals between heuristics. One connection runs first, and
then many. The client writes prepared bytes to plain sockets, so that it leaves the server the CPU.
Memory is the server's resident size a tenth of the way into a run, and at its end.
"""

import argparse
import asyncio
import json
import re
import subprocess
import sys
import time
from itertools import cycle

import numpy as np
import psutil

from golf_agents import load
from golf_env import load_rules
from golf_env.tables import Tables

VIEWS = 2000


def prepare_requests(name: str, players: int | None) -> list[bytes]:
    rules = load_rules(name, players=players or load_rules(name).players)
    tables, bot, requests = Tables(rules, 1, seed=0, record=True), load("heuristic", rules), []
    while len(requests) < VIEWS:
        tables.deal(tables.rows)
        while not tables.public["over"][0]:
            decisions = tables.decisions(tables.rows)
            body = json.dumps(decisions.view(0))
            requests.append(
                f"POST /v1/move HTTP/1.1\r\nHost: golf\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
            )
            tables.play(tables.rows, bot.choose(decisions))
    return requests


async def measure(
    server: psutil.Process, port: int, requests: list[bytes], connections: int, seconds: float
) -> str:
    waiting, times, errors = cycle(requests), [], []

    async def post_until_the_end() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (sent := time.perf_counter()) < start + seconds:
            writer.write(next(waiting))
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            times.append(time.perf_counter() - sent)
            errors.append(not head.startswith(b"HTTP/1.1 200") or "move" not in json.loads(body))
        writer.close()

    start, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
    clients = asyncio.gather(*(post_until_the_end() for _ in range(connections)))
    await asyncio.sleep(seconds / 10)
    early = server.memory_info().rss
    await clients
    rate, cpu = len(times) / (time.perf_counter() - start), sum(server.cpu_times()[:2]) - cpu
    median, slow = np.percentile(times, [50, 99]) * 1000
    memory = f"{early / 2**20:.0f} → {server.memory_info().rss / 2**20:.0f}"
    return (
        f"| {connections} | {seconds:g} | {rate:,.0f} | {median:.1f} | {slow:.1f}"
        f" | {cpu / len(times) * 1000:.2f} | {sum(errors)} | {memory} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", nargs="?", default="champion")
    parser.add_argument("--rules", default="classic6")
    parser.add_argument("--players", type=int)
    parser.add_argument("--connections", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()

    requests = prepare_requests(options.rules, options.players)
    golf = [sys.executable, "-c", "from golf_agents.cli import main; main()"]
    command = [*golf, "serve", options.bot, "--rules", options.rules, "--port", "0"]
    with psutil.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            while not (address := re.search(r"127\.0\.0\.1:(\d+)", line := server.stderr.readline())):
                print(line or sys.exit("the server did not start"), end="", file=sys.stderr)
            print("| Connections | Seconds | Moves/s | Median ms | 99% ms | CPU ms a move | Errors | MiB |")
            print("|---:|---:|---:|---:|---:|---:|---:|---:|")
            for run in ((1, options.seconds / 6), (options.connections, options.seconds)):
                print(asyncio.run(measure(server, int(address[1]), requests, *run)), flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
