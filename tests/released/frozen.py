"""What a release computes, in the form in which its folder here stores it.

`python tests/released/frozen.py FOLDER` adds the samples that a new folder lacks. It replaces none.
"""

import hashlib
import json
import sys
from pathlib import Path

import numpy as np

import golf_env

STEPS, EVERY = 600, 23


def playthrough(variant):
    """Matches of seeded random moves: sampled observations of every seat, and a digest of all views."""
    env, random = golf_env.env(variant, episode="match", deals=3, players=3), np.random.default_rng(1)
    env.reset(seed=7)
    observations, masks, views = [], [], hashlib.sha256()
    for step in range(STEPS):
        over = env.terminations[env.agent_selection]
        for agent in env.possible_agents:
            views.update(json.dumps(env.view(agent), sort_keys=True).encode())
            if over or step % EVERY == 0:
                observations.append(env.observe(agent)["observation"])
                masks.append(env.observe(agent)["action_mask"])
        if over:
            critic = env.state()
            env.reset()
        else:
            env.step(int(random.choice(np.flatnonzero(env.observe(env.agent_selection)["action_mask"]))))
    return {
        "observations": np.array(observations),
        "masks": np.array(masks),
        "critic": critic,
        "views": np.frombuffer(views.digest(), np.uint8),
    }


def seeded(variant):
    """What seeds deal in the batch and in the single-seat environments, as their rewards show it."""
    batch = golf_env.batch(variant, tables=4, seed=3, episode="match", deals=2, players=2)
    batch.reset()
    steps = [batch.step(batch.random_actions()) for _ in range(STEPS)]
    vector = golf_env.vector_env(variant, 4, opponent="random", players=3)
    _, info = vector.reset(seed=11)
    paid = [vector.step(vector.action_masks().argmax(axis=1))[1] for _ in range(STEPS // 4)]
    return {
        "batch_rewards": np.array([step.rewards for step in steps]),
        "batch_observations": steps[-1].observation,
        "vector_seats": info["seat"],
        "vector_rewards": np.array(paid),
    }


def table_observations():
    """Those of the layout `table-1`, at some steps of seeded batches."""
    found = {}
    for variant in ("locked6", "skyjo", "cabo"):
        batch = golf_env.batch(variant, tables=2, seed=3, observation="table-1", history_length=8)
        batch.reset()
        steps = [batch.step(batch.random_actions()) for _ in range(STEPS)][::EVERY]
        found[variant] = np.array([step.observation for step in steps])
        found[f"{variant} history"] = np.array([step.history for step in steps])
    return found


def add_samples(folder):
    (folder / "environments").mkdir(exist_ok=True)
    stored = {path.stem for path in Path(__file__).parent.glob("v*/environments/*.npz")}
    for variant in set(golf_env.VARIANTS) - stored:
        arrays = playthrough(variant) | seeded(variant)
        np.savez_compressed(folder / "environments" / f"{variant}.npz", **arrays)


if __name__ == "__main__":
    add_samples(Path(sys.argv[1]))
