"""What each of the learner's tricks wins: the time to a given strength without it, over the time with it.

A trick that changes the updates is left out of runs of equal steps. What they lose against the champion is
turned into steps by what the default gains from twice as many, and then into time by their speeds. A trick
that only saves time needs the speeds alone. Speeds are in CPU time, from updates that take turns.
"""

import argparse
import time
from contextlib import contextmanager, nullcontext
from statistics import fmean, median
from unittest.mock import patch

import numpy as np
import torch
from comparing import in_torch, print_row
from scipy.stats import t

from golf_agents import evaluate
from golf_env import load_rules
from golf_training import Task
from golf_training.networks import Network, SlotNetwork
from golf_training.networks.bot import NetworkBot
from golf_training.recipes.learner import make
from golf_training.recipes.settings import VARIETY
from golf_training.torch_settings import seeded, torch_set_up

WITHOUT = {
    "Muon, for Adam": {"optimizer": "adam", "learning_rate": 0.005},
    "Priority sampling": {"learned_share": 1},
    "Nesterov's momentum": {"nesterov": False},
}
HOUSE_RULES = {"house_rules": 2, "rule_gates": True, "rule_terms": True, "batch": 16_384, "minibatches": 1}


@contextmanager
def with_denormals():
    torch.set_flush_denormal(False)
    yield
    torch.set_flush_denormal(True)


def folding_for_each_move():
    return patch.object(SlotNetwork, "inference_mode", Network.inference_mode)


def learner_for(rules, settings, seed=0):
    with seeded(seed):
        return make(Task(load_rules(rules), VARIETY | settings, seed))


def slowdown(usual, other, rounds, surroundings=nullcontext):
    """The other learner's time for a step, in those surroundings, over the usual one's."""

    def step_time(learner, surroundings):
        with surroundings(), seeded(0):
            steps, began = learner.steps, time.process_time()
            learner.iterate(1)
            return (time.process_time() - began) / (learner.steps - steps)

    return median(step_time(other, surroundings) / step_time(usual, nullcontext) for _ in range(rounds))


def trained(rules, settings, steps, seed):
    learner = learner_for(rules, settings, seed)
    with seeded(seed):
        while learner.steps < steps:
            learner.iterate(learner.steps / steps)
    return learner


def measure(options):
    lost, slower = ({name: [] for name in WITHOUT} for _ in range(2))
    denormals = []
    for rules in options.rules:
        champion, margins = in_torch("champion", rules), {}
        arms = {"usual": ({}, 1), "longer": ({}, 2)} | {name: (each, 1) for name, each in WITHOUT.items()}
        for name, (settings, times) in arms.items():
            learners = [
                trained(rules, settings, times * options.steps, seed) for seed in range(options.seeds)
            ]
            results = [
                evaluate(NetworkBot(each.module), champion, rules, deals=options.deals) for each in learners
            ]
            margins[name] = np.array([result.margin for result in results])
            if name == "longer":
                usual = learners[0]
                denormals.append(slowdown(usual, usual, options.rounds, with_denormals))
            if name in WITHOUT:
                slower[name].append(slowdown(usual, learners[0], options.rounds))
        doubling = (margins["longer"] - margins["usual"]).mean()
        for name in WITHOUT:
            lost[name] += list((margins["usual"] - margins[name]) / doubling)
        print(rules, {name: round(each.mean().item(), 2) for name, each in margins.items()}, flush=True)

    print()
    print_row(
        "Left out",
        "Time for a step",
        "Steps to the same strength",
        "Time to it",
        "95% interval",
        heading=True,
    )
    for name, doublings in lost.items():
        ci95 = t.ppf(0.975, len(doublings) - 1) * np.std(doublings, ddof=1) / len(doublings) ** 0.5
        step, steps = fmean(slower[name]), 2 ** fmean(doublings)
        interval = f"{step * steps / 2**ci95:.2f} to {step * steps * 2**ci95:.2f}"
        print_row(name, f"{step:.2f}", f"{steps:.2f}", f"{step * steps:.2f}", interval)
    told = learner_for("classic6", HOUSE_RULES)
    for name, step in {
        "Flushing denormal numbers": fmean(denormals),
        "Folding house rules once a batch": slowdown(told, told, options.rounds, folding_for_each_move),
    }.items():
        print_row(name, f"{step:.2f}", "1", f"{step:.2f}", "")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", nargs="+", default=["classic6", "knock9", "cabo"])
    parser.add_argument("--steps", type=int, default=1_500_000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--deals", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=15)
    with torch_set_up(1):
        measure(parser.parse_args())
