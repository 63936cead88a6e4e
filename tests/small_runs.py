"""A config that trains in a moment, and ways to watch and compare its runs."""

import subprocess
import sys
import time

import torch

import golf_agents
from golf_env import load_rules
from golf_training import Task
from golf_training.recipes.house_rules import make
from golf_training.recipes.settings import VARIETY
from golf_training.runs.packing import packed, unpacked
from golf_training.torch_settings import seeded

SMALL = {
    "rules": "knock4",
    "steps": 3000,
    "evaluation_deals": 100,
    "ppo": {"width": 16, "slot_width": 16, "tables": 32, "batch": 512, "minibatches": 2},
}
EVERY_UPDATE = "checkpoint_seconds=1e-6"
GOLF = [sys.executable, "-c", "from golf_agents.cli import main; main()"]


def checkpoints(run):
    return sorted((run / "checkpoints").glob("*"))


def final_weights(run):
    return (checkpoints(run)[-1] / "network.safetensors").read_bytes()


def exported(path):
    """The bot file of a run or a checkpoint."""
    return golf_agents.load(path).model


def contents(folder):
    """Every file's bytes, but for the lock's, which another process may hold."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path: path.read_bytes() for path in files}


def start(command, **options):
    return subprocess.Popen(
        [str(word) for word in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        **options,
    )


def wait_until(condition, process):
    """Returns the first true result of `condition`. Fails if `process` ends before that."""
    deadline = time.monotonic() + 900
    while not (result := condition()):
        assert process.poll() is None, process.stdout.read()
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def learner_for(rules, settings, seed=0, **task):
    """That of `algorithm: ppo`, with the built-in network's defaults."""
    with seeded(seed):
        return make(Task(load_rules(rules), VARIETY | settings, seed, **task))


def update(learner, progress=0.5):
    with seeded(learner.task.seed, learner.steps):
        return learner.iterate(progress)


def weights_of(module):
    return torch.nn.utils.parameters_to_vector(module.parameters()).detach()


def assert_resumes_exactly(first, second, updates=1):
    """From the state of one learner, another goes on to the same weights."""
    second.module.load_state_dict(first.module.state_dict())
    second.steps = first.steps
    second.load_state_dict(unpacked(packed(first.state_dict())))
    for _ in range(updates):
        assert update(first) == update(second)
    assert weights_of(first.module).equal(weights_of(second.module))
