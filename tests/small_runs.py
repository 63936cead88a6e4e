"""A config that trains in a moment, and ways to watch and compare its runs."""

import subprocess
import sys
import time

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


def assert_resumes_exactly(first, second, updates=1):
    """From the state of one learner, another goes on to the same weights."""
    second.restore(first.state())
    for learner in (first, second):
        for _ in range(updates):
            learner.iterate(0.5)
    assert first.state()["optimiser.weights"].equal(second.state()["optimiser.weights"])
