"""Speed against peers, all measured in this run. Give it a quiet machine with two cores.

An engine's figure is decisions a second with the observation, the mask, a random legal move and resets.
Each is the best of several short spells, which are interleaved so that a slow minute hurts all alike.
One-core figures come from processes pinned to one core, where the system allows that.
"""

import argparse
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor

import golf_env

PGX_TABLES = (1024, 4096, 16_384)
THREADED_TABLES = 16_384


def batch_engine(variant, tables=1024, threads=1):
    batch = golf_env.batch(
        variant, tables, seed=0, threads=threads, shared_buffers=threads > 1 or tables > 1024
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


def best_rates(contestants, seconds, spells):
    """`contestants` are functions that do some work and say how much."""
    rates = dict.fromkeys(contestants, 0.0)
    for advance in contestants.values():
        advance()
    for _ in range(spells):
        for name, advance in contestants.items():
            began, done = time.perf_counter(), 0
            while (spent := time.perf_counter() - began) < seconds:
                done += advance()
            rates[name] = max(rates[name], done / spent)
    return rates


def one_core(seconds, spells):
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    import pettingzoo

    contestants = {("pgx", tables): pgx_leduc(tables) for tables in PGX_TABLES}
    contestants["leduc"] = pettingzoo_loop(pettingzoo.make("aec", "classic/leduc_holdem"))
    for variant in golf_env.VARIANTS:
        contestants["batch", variant] = batch_engine(variant)
        contestants["loop", variant] = pettingzoo_loop(golf_env.env(variant))
    return best_rates(contestants, seconds, spells)


def two_threads(seconds, spells):
    contestants = {
        (variant, threads): batch_engine(variant, THREADED_TABLES, threads)
        for variant in golf_env.VARIANTS
        for threads in (1, 2)
    }
    return best_rates(contestants, seconds, spells)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.3, help="the length of a spell")
    parser.add_argument("--spells", type=int, default=5)
    options = parser.parse_args()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pinned:
        rates = pinned.submit(one_core, options.seconds, options.spells).result()
    threaded = two_threads(options.seconds, options.spells)
    pgx, leduc = max(rates["pgx", tables] for tables in PGX_TABLES), rates["leduc"]
    print("| Game | Batch, one core | To pgx | Two threads to one | PettingZoo loop | To its Leduc |")
    print("|---|---:|---:|---:|---:|---:|")
    for variant in golf_env.VARIANTS:
        batch, loop = rates["batch", variant], rates["loop", variant]
        gain = threaded[variant, 2] / threaded[variant, 1]
        print(
            f"| {variant} | {batch / 1e6:.2f}M | {batch / pgx:.2f} | {gain:.2f}"
            f" | {loop / 1e3:.1f}k | {loop / leduc:.1f} |"
        )
    print(f"| `leduc_holdem` of pgx, and of PettingZoo | {pgx / 1e6:.2f}M | | | {leduc / 1e3:.1f}k | |")


if __name__ == "__main__":
    main()
