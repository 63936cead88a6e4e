"""Scores the policy that an example has trained."""

import numpy as np
import torch

import golf_env


def report_margin(logits_of, rules, opponent="random", deals=4000):
    """Prints the margin of the likeliest legal moves. `logits_of` maps a batch of observations to logits."""
    env = golf_env.vector_env(rules, deals, opponent=opponent, illegal="raise")
    observations, _ = env.reset(seed=0)
    margins, playing = np.zeros(deals), np.ones(deals, bool)
    while playing.any():  # One deal a table: stopping after some number of steps would favour short deals.
        with torch.no_grad():
            logits = logits_of(torch.from_numpy(observations["observation"])).numpy()
        actions = np.where(observations["action_mask"], logits, -np.inf).argmax(axis=1)
        observations, rewards, terminated, _, _ = env.step(actions)
        margins += rewards * playing
        playing &= ~terminated
    print(f"margin over {opponent}: {margins.mean():+.2f}")
