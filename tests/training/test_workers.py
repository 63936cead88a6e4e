"""`threads`: a process for each, with the algorithm of one. test_cluster.py has the same on Ray."""

import json
import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest
import torch

from golf_env import GolfError, observation_names
from golf_training import train
from golf_training.runs.packing import unpacked
from small_runs import EVERY_UPDATE, GOLF, SMALL, checkpoints, final_weights, start, wait_until

TWO = {**SMALL, "threads": 2, "steps": 40_000}

SCRIPT = """
import fcntl, os, torch, golf_env, golf_training
print("once")

class Mine(torch.nn.Sequential):
    def __init__(self, rules):
        size = len(golf_env.observation_names(rules))
        super().__init__(torch.nn.BatchNorm1d(size), torch.nn.Linear(size, 22))

    def forward(self, observation):
        outputs = super().forward(observation)
        return outputs[:, 1:], outputs[:, 0]

def refuse(*arguments):  # As Linux does once a user's pipes reach pipe-user-pages-soft.
    if arguments[1] == getattr(fcntl, "F_SETPIPE_SZ", None):
        raise PermissionError
    return control(*arguments)

control, fcntl.fcntl = fcntl.fcntl, refuse
config = {"rules": "knock4", "steps": 2000, "threads": 2, "evaluation_deals": 100, "ppo": {"batch": 1024}}
print(golf_training.train(config, "run", network=Mine, quiet=True).steps >= 2000)
"""

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and pipes")


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return train(TWO, tmp_path_factory.mktemp("two"), overrides=["checkpoint_steps=10000"]).path


def workers_of(process):
    return [child for child in psutil.Process(process.pid).children() if "spawn_main" in str(child.cmdline())]


def test_ranks_play_their_own_tables_and_take_the_same_steps(undisturbed):
    first, second = unpacked((checkpoints(undisturbed)[-1] / "state.safetensors").read_bytes())
    torch.testing.assert_close(first["optimizer"], second["optimizer"], rtol=0, atol=0)
    seeds = [set(state["collector"]["games"]["tables.seed"]) for state in (first, second)]
    assert len(seeds[0] | seeds[1]) == SMALL["ppo"]["tables"]
    updates = first["optimizer"][0]["step"] / SMALL["ppo"]["minibatches"]
    assert updates == pytest.approx(TWO["steps"] / SMALL["ppo"]["batch"], abs=2)


@posix_only
@pytest.mark.slow
def test_a_lost_worker_and_a_signal_to_all_change_nothing_and_leave_no_process(undisturbed, tmp_path):
    (tmp_path / "c.json").write_text(json.dumps(TWO), encoding="utf-8")
    run = tmp_path / "run"
    command = [*GOLF, "train", tmp_path / "c.json", "--out", run, "--set", EVERY_UPDATE]
    with start(command, start_new_session=True) as process:
        try:
            wait_until(lambda: checkpoints(run), process)
            workers_of(process)[1].kill()
            assert any("a worker was lost" in line for line in iter(process.stdout.readline, ""))
            last = checkpoints(run)[-1]
            wait_until(lambda: checkpoints(run)[-1] != last, process)
            workers = workers_of(process)
            os.killpg(process.pid, signal.SIGTERM)
            assert "Stopped and saved" in process.communicate(timeout=60)[0]
        finally:
            process.kill()
    assert (len(workers), psutil.wait_procs(workers, timeout=10)[1]) == (2, [])
    train(run, overrides=["checkpoint_seconds=100"], resume=True)
    assert final_weights(run) == final_weights(undisturbed)


def test_with_other_threads_a_run_goes_on_from_its_weights_and_optimiser(undisturbed, tmp_path):
    run = shutil.copytree(undisturbed, tmp_path / "run")
    before, _ = unpacked((checkpoints(run)[-1] / "state.safetensors").read_bytes())
    train(run, overrides=["threads=1", "steps=42000"], resume=True)
    [after] = unpacked((checkpoints(run)[-1] / "state.safetensors").read_bytes())
    assert 0 < after["optimizer"][0]["step"] - before["optimizer"][0]["step"] <= 10


@posix_only
@pytest.mark.slow
def test_a_script_trains_its_own_network_without_a_guard_whatever_is_printed_and_with_small_pipes(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT, encoding="utf-8")
    (tmp_path / "sitecustomize.py").write_text("print('from a site hook', flush=True)", encoding="utf-8")
    path = os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])
    environment = {**os.environ, "PYTHONPATH": path, "MKL_VERBOSE": "1"}
    lines = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, env=environment).splitlines()
    assert (lines.count(b"once"), lines.count(b"True")) == (1, 1)


@pytest.mark.slow
def test_a_workers_error_is_reported_and_not_taken_for_a_loss(tmp_path):
    def diverging(rules):
        class Diverging(torch.nn.Linear):
            def forward(self, observation):
                outputs = super().forward(observation) * (torch.nan if self.training else 1)
                return outputs[:, 1:], outputs[:, 0]

        return Diverging(len(observation_names(rules)), 22)

    with pytest.raises(GolfError, match="training diverged"):
        train({**TWO, "ppo": {"batch": 512}}, tmp_path, network=diverging)


@pytest.mark.slow
def test_threads_share_the_sets_of_house_rules(tmp_path):
    result = train({**TWO, "rules": "classic6", "steps": 1}, tmp_path, overrides=["ppo.house_rules=3"])
    first, second = unpacked((checkpoints(result.path)[-1] / "state.safetensors").read_bytes())
    torch.testing.assert_close(first["optimizer"], second["optimizer"], rtol=0, atol=0)
    assert result.steps == pytest.approx(SMALL["ppo"]["batch"], rel=0.3)  # Each seat's last is pending.
