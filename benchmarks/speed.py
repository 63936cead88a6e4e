"""Speed against peers, all measured in this run. Give it a quiet machine with two cores.

An engine's figure is decisions a second with the observation, the mask, a random legal move and resets.
Each is the best of several short spells, which are interleaved so that a slow minute hurts all alike.
One-core figures come from processes pinned to one core, where the system allows that. The first release runs
in a process of its own on the same core, and takes its spells in turn with the others.
"""

import argparse
import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen

import golf_env

PGX_TABLES = (1024, 4096, 16_384)
THREADED_TABLES = 16_384


def batch_engine(variant, tables=1024, threads=1, **options):
    batch = golf_env.batch(
        variant, tables, seed=0, threads=threads, shared_buffers=threads > 1 or tables > 1024, **options
    )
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


def rate(advance, seconds):
    """`advance` does some work and says how much."""
    advance()
    began, done = time.perf_counter(), 0
    while (spent := time.perf_counter() - began) < seconds:
        done += advance()
    return done / spent


def best_rates(contestants, seconds, spells):
    """`contestants` are functions from the length of a spell to a rate."""
    rates = dict.fromkeys(contestants, 0.0)
    for _ in range(spells):
        for name, contestant in contestants.items():
            rates[name] = max(rates[name], contestant(seconds))
    return rates


def answer_for_release():
    """Runs on the release's sources: a variant and a spell's length in, a rate out."""
    engines = {variant: batch_engine(variant) for variant in golf_env.VARIANTS}
    for variant, seconds in map(str.split, sys.stdin):
        print(rate(engines[variant], float(seconds)) if variant in engines else 0, flush=True)


def ask(release, variant, seconds):
    print(variant, seconds, file=release.stdin, flush=True)
    return float(release.stdout.readline())


def one_core(sources, seconds, spells):
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    import pettingzoo

    work = {("pgx", tables): pgx_leduc(tables) for tables in PGX_TABLES}
    work["leduc"] = pettingzoo_loop(pettingzoo.make("aec", "classic/leduc_holdem"))
    for variant in golf_env.VARIANTS:
        work["batch", variant] = batch_engine(variant)
        work["raw", variant] = batch_engine(variant, observation="raw", history_length=0)
        work["history", variant] = batch_engine(variant, observation="raw")
        work["loop", variant] = pettingzoo_loop(golf_env.env(variant))
    command = [sys.executable, "-c", "import speed; speed.answer_for_release()"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(sources), str(Path(__file__).parent)])}
    with Popen(command, stdin=PIPE, stdout=PIPE, text=True, cwd=sources, env=environment) as release:
        contestants = {name: partial(rate, advance) for name, advance in work.items()}
        contestants |= {("release", variant): partial(ask, release, variant) for variant in golf_env.VARIANTS}
        return best_rates(contestants, seconds, spells)


def two_threads(seconds, spells):
    contestants = {
        (variant, threads): partial(rate, batch_engine(variant, THREADED_TABLES, threads))
        for variant in golf_env.VARIANTS
        for threads in (1, 2)
    }
    return best_rates(contestants, seconds, spells)


def main():
    from comparing import RELEASE, RELEASE_HELP, print_row, release_sources

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.1, help="the length of a spell")
    parser.add_argument("--spells", type=int, default=10)
    parser.add_argument("--release", type=Path, help=RELEASE_HELP)
    options = parser.parse_args()
    context = multiprocessing.get_context("spawn")
    with release_sources(options.release) as sources, ProcessPoolExecutor(1, context) as pinned:
        rates = pinned.submit(one_core, sources, options.seconds, options.spells).result()
    threaded = two_threads(options.seconds, 3 * options.spells)  # Both cores are seldom undisturbed at once.
    pgx, leduc = max(rates["pgx", tables] for tables in PGX_TABLES), rates["leduc"]
    batch_columns = ["Batch", "To pgx", f"To {RELEASE}", "Raw, to pgx", "Raw with history, to the batch"]
    print_row("Game", *batch_columns, "Two threads to one", "PettingZoo loop", "To its Leduc", heading=True)
    for variant in golf_env.VARIANTS:
        batch, loop, released = (rates[kind, variant] for kind in ("batch", "loop", "release"))
        print_row(
            variant,
            f"{batch / 1e6:.2f}M",
            f"{batch / pgx:.2f}",
            f"{batch / released:.2f}" if released else "",
            f"{rates['raw', variant] / pgx:.2f}",
            f"{rates['history', variant] / batch:.2f}",
            f"{threaded[variant, 2] / threaded[variant, 1]:.2f}",
            f"{loop / 1e3:.1f}k",
            f"{loop / leduc:.1f}",
        )
    print_row("Leduc of pgx, and of PettingZoo", f"{pgx / 1e6:.2f}M", *[""] * 5, f"{leduc / 1e3:.1f}k", "")


if __name__ == "__main__":
    main()
