"""Speed against peers, all measured in this run. Give it a quiet machine with two cores.

An engine's figure is decisions a second with the observation, the mask, a random legal move and resets.
A shared machine's speed changes within seconds. So a variant and its peers take short spells in turn, a ratio
is between spells of the same round, and each figure is the median over the rounds.
One-core figures come from processes pinned to one core, where the system allows that. The first release runs
in a process of its own on the same core, and takes its spells in turn with the others.
"""

import argparse
import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from statistics import median
from subprocess import PIPE, Popen

import golf_env

PGX_TABLES = (1024, 4096, 16_384)
THREADED_TABLES = 16_384


def batch_engine(variant, tables=1024, threads=1, **options):
    options.setdefault("shared_buffers", threads > 1 or tables > 1024)
    batch = golf_env.batch(variant, tables, seed=0, threads=threads, **options)
    batch.reset()

    def advance():
        batch.step(batch.random_actions())
        return tables

    return advance


def pgx_leduc(tables):
    import jax
    import pgx

    game = pgx.make("leduc_holdem")

    def move(state, key):
        choice, chance, deal = jax.random.split(key, 3)
        action = jax.random.categorical(choice, jax.numpy.where(state.legal_action_mask, 0.0, -1e9))
        state = game.step(state, action, chance)
        return jax.lax.cond(state.terminated, lambda: game.init(deal), lambda: state)

    @jax.jit
    def step(states, key):
        key, moves = jax.random.split(key)
        return jax.vmap(move)(states, jax.random.split(moves, tables)), key

    key = jax.random.key(0)
    carried = (jax.jit(jax.vmap(game.init))(jax.random.split(key, tables)), key)

    def advance():
        nonlocal carried
        carried = jax.block_until_ready(step(*carried))
        return tables

    return advance


def pettingzoo_loop(env):
    def advance():
        decisions = 0
        env.reset()
        for agent in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            over = terminated or truncated
            env.step(None if over else env.action_space(agent).sample(observation["action_mask"]))
            decisions += not over
        return decisions

    return advance


def rate(advance, seconds, clock=time.perf_counter):
    """`advance` does some work and says how much."""
    advance()
    began, done = clock(), 0
    while (spent := clock() - began) < seconds:
        done += advance()
    return done / spent


def spells_of(groups, seconds, spells):
    """Each group's contestants' rates, by round. A contestant turns the length of a spell into a rate."""
    rates = {group: {name: [] for name in contestants} for group, contestants in groups.items()}
    for _ in range(spells):
        for group, contestants in groups.items():
            for name, contestant in contestants.items():
                rates[group][name].append(contestant(seconds))
    return rates


def ratio(rates, others):
    return median(one / other for one, other in zip(rates, others, strict=True))


@cache
def engine(kind, variant):
    return batch_engine(variant) if kind == "batch" else pettingzoo_loop(golf_env.env(variant))


def answer(clock):
    """Runs on some sources: a kind of engine, a variant and a spell's length in, a rate out."""
    for kind, variant, seconds in map(str.split, sys.stdin):
        known = variant in golf_env.VARIANTS
        print(rate(engine(kind, variant), float(seconds), getattr(time, clock)) if known else 0, flush=True)


def answering(sources, clock="perf_counter"):
    """A process to `ask`, which runs those sources."""
    command = [sys.executable, "-c", f"import speed; speed.answer({clock!r})"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(sources), str(Path(__file__).parent)])}
    return Popen(command, stdin=PIPE, stdout=PIPE, text=True, cwd=sources, env=environment)


def ask(process, kind, variant, seconds):
    print(kind, variant, seconds, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def pin_to_one_core():
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def one_core(sources, seconds, spells):
    pin_to_one_core()
    import pettingzoo

    sizes = {tables: partial(rate, pgx_leduc(tables)) for tables in PGX_TABLES}
    by_size = spells_of({"pgx": sizes}, seconds, spells)["pgx"]
    pgx = sizes[max(sizes, key=lambda tables: ratio(by_size[tables], by_size[PGX_TABLES[0]]))]
    leduc = partial(rate, pettingzoo_loop(pettingzoo.make("aec", "classic/leduc_holdem")))
    with answering(sources) as release:
        groups = {
            variant: {
                "raw": partial(rate, batch_engine(variant, observation="raw", history_length=0)),
                "pgx": pgx,
                "batch": partial(rate, batch_engine(variant)),
                "release": partial(ask, release, "batch", variant),
                "history": partial(rate, batch_engine(variant, observation="raw")),
                "loop": partial(rate, pettingzoo_loop(golf_env.env(variant))),
                "leduc": leduc,
            }
            for variant in golf_env.VARIANTS
        }
        return spells_of(groups, seconds, spells)


def two_threads(seconds, spells):
    groups = {
        variant: {count: partial(rate, batch_engine(variant, THREADED_TABLES, count)) for count in (1, 2)}
        for variant in golf_env.VARIANTS
    }
    return spells_of(groups, seconds, spells)


def main():
    from comparing import RELEASE, RELEASE_HELP, print_row, release_sources

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.1, help="the length of a spell")
    parser.add_argument("--spells", type=int, default=20)
    parser.add_argument("--release", type=Path, help=RELEASE_HELP)
    options = parser.parse_args()
    context = multiprocessing.get_context("spawn")
    with release_sources(options.release) as sources, ProcessPoolExecutor(1, context) as pinned:
        rates = pinned.submit(one_core, sources, options.seconds, options.spells).result()
    threaded = two_threads(options.seconds, 2 * options.spells)
    batch_columns = ["Batch", "To pgx", f"To {RELEASE}", "Raw, to pgx", "Raw with history, to the batch"]
    print_row("Game", *batch_columns, "Two threads to one", "PettingZoo loop", "To its Leduc", heading=True)
    for variant, own in rates.items():
        print_row(
            variant,
            f"{median(own['batch']) / 1e6:.2f}M",
            f"{ratio(own['batch'], own['pgx']):.2f}",
            f"{ratio(own['batch'], own['release']):.2f}" if all(own["release"]) else "",
            f"{ratio(own['raw'], own['pgx']):.2f}",
            f"{ratio(own['history'], own['batch']):.2f}",
            f"{ratio(threaded[variant][2], threaded[variant][1]):.2f}",
            f"{median(own['loop']) / 1e3:.1f}k",
            f"{ratio(own['loop'], own['leduc']):.1f}",
        )
    pgx, leduc = (median(each for own in rates.values() for each in own[peer]) for peer in ("pgx", "leduc"))
    print_row("Leduc of pgx, and of PettingZoo", f"{pgx / 1e6:.2f}M", *[""] * 5, f"{leduc / 1e3:.1f}k", "")


if __name__ == "__main__":
    main()
