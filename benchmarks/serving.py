"""Moves a second, time for a move, and memory of `golf serve` on loopback.

The server is a process of its own. Each connection posts the next view as soon as it has an answer;
the views are the engine's whole ones, from deals between heuristics. The client writes prepared bytes to
plain sockets, so that it leaves the server the CPU. There are three tables:

- One connection, and then many. Memory is the server's resident size a tenth of the way in, and at the end.
- One connection beside four others with house rules: fixed ones, ones with powers, and new ones
  with every request.
- The resident size while 1,000 different sets of rules are sent.
"""

import argparse
import asyncio
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count, cycle, islice
from threading import Thread

import numpy as np
import psutil

from golf_agents import load
from golf_env import Rules, load_rules
from golf_env.tables import Tables

VIEWS = 2000
NEIGHBOURS = 4
RULE_SETS = 1000


def play_views(rules: Rules) -> Iterator[dict]:
    tables, bot = Tables(rules, 1, seed=0, record=True), load("heuristic", rules)
    while True:
        tables.deal(tables.rows)
        while not tables.public["over"][0]:
            decisions = tables.decisions(tables.rows)
            yield decisions.view(0)
            tables.play(tables.rows, bot.choose(decisions))


def as_request(view: dict) -> bytes:
    body = json.dumps(view)
    return f"POST /v1/move HTTP/1.1\r\nHost: golf\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


def requests_for(rules: Rules, views: int = VIEWS) -> Iterator[bytes]:
    return cycle([as_request(view) for view in islice(play_views(rules), views)])


def ever_new_rules() -> Iterator[bytes]:
    view = next(play_views(load_rules("classic6")))
    for number in count(1):
        values = {"J": 10 + number % 30, "Q": 10 + number // 30 % 30, "K": number // 900}
        yield as_request(view | {"rules": {"base": "classic6", "values": values}})


async def post(port: int, requests: Iterator[bytes], seconds: float = np.inf) -> list[float]:
    """The milliseconds that each answer took, until the requests or the seconds run out."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    times, end = [], time.perf_counter() + seconds
    while (sent := time.perf_counter()) < end and (request := next(requests, None)):
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        times.append(1000 * (time.perf_counter() - sent))
        if "move" not in json.loads(body):
            raise RuntimeError(f"the server answered {body}")
    writer.close()
    return times


def mebibytes(server: psutil.Process) -> str:
    return f"{server.memory_info().rss / 2**20:.0f}"


async def load_test(server: psutil.Process, port: int, rules: Rules, runs: list[tuple[int, float]]) -> None:
    print("| Connections | Seconds | Moves/s | Median ms | 99% ms | CPU ms a move | MiB |")
    print("|---:|---:|---:|---:|---:|---:|---:|")
    requests = requests_for(rules)
    for connections, seconds in runs:
        start, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
        clients = asyncio.gather(*(post(port, requests, seconds) for _ in range(connections)))
        await asyncio.sleep(seconds / 10)
        early, times = mebibytes(server), np.concatenate(await clients)
        rate, cpu = len(times) / (time.perf_counter() - start), sum(server.cpu_times()[:2]) - cpu
        median, slow = np.percentile(times, [50, 99])
        print(
            f"| {connections} | {seconds:.3g} | {rate:,.0f} | {median:.1f} | {slow:.1f}"
            f" | {cpu / len(times) * 1000:.2f} | {early} → {mebibytes(server)} |"
        )


async def beside_house_rules(port: int, rules: Rules, seconds: float) -> None:
    def tables_with(base: str, **options: object) -> list[Iterator[bytes]]:
        each = (load_rules(base, closer_penalty=1 + n, **options) for n in range(NEIGHBOURS))
        return [requests_for(house, 100) for house in each]

    neighbours = {
        "nothing": [],
        "house rules": tables_with("classic6"),
        "house rules with powers": tables_with("classic4", powers={"7": "peek"}),
        "new rules every time": [ever_new_rules()] * NEIGHBOURS,
    }
    print(
        f"\n| {NEIGHBOURS} other clients send | Median ms | 99% ms | Their median ms |\n|---|---:|---:|---:|"
    )
    plain = requests_for(rules)
    for name, others in neighbours.items():
        for each in others:
            await post(port, islice(each, 1))
        own, *theirs = await asyncio.gather(*(post(port, each, seconds) for each in [plain, *others]))
        median, slow = np.percentile(own, [50, 99])
        their_median = f"{np.median(np.concatenate(theirs)):.1f}" if theirs else ""
        print(f"| {name} | {median:.1f} | {slow:.1f} | {their_median} |")


async def many_rule_sets(server: psutil.Process, port: int, total: int) -> None:
    print("\n| Sets of rules | Median ms | MiB | Threads |\n|---:|---:|---:|---:|")
    requests, step = ever_new_rules(), total // 5
    for sent in range(step, total + 1, step):
        times = await post(port, islice(requests, step))
        print(f"| {sent:,} | {np.median(times):.1f} | {mebibytes(server)} | {server.num_threads()} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", nargs="?", default="champion")
    parser.add_argument("--rules", default="classic6")
    parser.add_argument("--players", type=int)
    parser.add_argument("--connections", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--rule-sets", type=int, default=RULE_SETS, help="0 leaves out all house rules")
    options = parser.parse_args()

    rules = load_rules(options.rules, players=options.players or load_rules(options.rules).players)
    golf = [sys.executable, "-c", "from golf_agents.cli import main; main()"]
    command = [*golf, "serve", options.bot, "--rules", options.rules, "--port", "0"]
    with psutil.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            while not (address := re.search(r"127\.0\.0\.1:(\d+)", line := server.stderr.readline())):
                print(line or sys.exit("the server did not start"), end="", file=sys.stderr)
            Thread(target=server.stderr.read, daemon=True).start()  # Or its warnings would fill the pipe.
            port, brief = int(address[1]), options.seconds / 6
            asyncio.run(load_test(server, port, rules, [(1, brief), (options.connections, options.seconds)]))
            if options.rule_sets:
                asyncio.run(beside_house_rules(port, rules, brief))
                asyncio.run(many_rule_sets(server, port, options.rule_sets))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
