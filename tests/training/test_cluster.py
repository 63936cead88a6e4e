"""Ray for real: a local one, and a cluster of two one-core nodes that share no run folder.

Everything here runs in network namespaces that have only loopback.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest
import torch

from golf_training import train
from golf_training.runs.packing import unpacked
from namespace import in_loopback_namespace, in_namespace_of
from small_runs import EVERY_UPDATE, GOLF, SMALL, checkpoints, exported, final_weights, start, wait_until

pytestmark = pytest.mark.slow

ADDRESS = "127.0.0.1:6379"
TWO_WORKERS = {**SMALL, "workers": 2, "steps": 30_000}


def processes_of(leader):
    """The command lines, by process id, of all that a process of `session` has started."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getsid(int(folder.name)) == leader.pid:
                found[int(folder.name)] = (folder / "cmdline").read_bytes()
    return found


@contextmanager
def session(command):
    """Runs a command, and ends whatever is left of it afterwards."""
    with start(command, start_new_session=True) as leader:
        try:
            yield leader
        finally:
            for pid in processes_of(leader):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)


def finish(process, status=0):
    output = process.communicate(timeout=900)[0]
    assert process.returncode == status, output
    assert "Traceback" not in output
    return output


def written(path, config):
    path.write_text(json.dumps(config), encoding="utf-8")
    return path


def wait_for_ray(node):
    output = ""
    while "Ray runtime started" not in output:
        line = node.stdout.readline()
        assert line, output
        output += line


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    """A folder that the second node cannot see."""
    return tmp_path_factory.mktemp("shelf")


@pytest.fixture(scope="module")
def nodes(shelf):
    ray = ["env", "RAY_worker_niceness=0", sys.executable, "-u", "-m", "ray.scripts.scripts", "start"]
    ray += ["--block", "--disable-usage-stats", "--num-cpus=1", "--object-store-memory=200000000"]
    blindfold = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', shelf]
    with ExitStack() as stack:
        logs = stack.enter_context(tempfile.TemporaryDirectory())  # Short enough for a socket's path.
        first = ["--head", "--node-ip-address=127.0.0.1", "--include-dashboard=false", f"--temp-dir={logs}"]
        head = stack.enter_context(session(in_loopback_namespace([*ray, *first])))
        wait_for_ray(head)
        second = [*blindfold, *ray, f"--address={ADDRESS}", "--node-ip-address=127.0.0.2"]
        other = stack.enter_context(session(in_namespace_of(head.pid, second)))
        wait_for_ray(other)
        yield head, other


def on_cluster(nodes, *words):
    return session(in_namespace_of(nodes[0].pid, [*GOLF, *words]))


@pytest.fixture(scope="module")
def local_run(shelf):
    """A run on the Ray that the product starts, and the addresses that were listened on meanwhile."""
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two cores")
    run, config = shelf / "local", written(shelf / "two.json", TWO_WORKERS)
    with (
        tempfile.TemporaryDirectory(prefix="a b") as scratch,
        session(
            in_loopback_namespace(["env", f"TMPDIR={scratch}", *GOLF, "train", config, "--out", run])
        ) as process,
    ):
        wait_until((run / "run.json").exists, process)
        sockets = subprocess.check_output(in_namespace_of(process.pid, ["ss", "-Hltn"]), encoding="utf-8")
        finish(process)
    return run, [line.split()[3] for line in sockets.splitlines()]


def test_the_local_ray_listens_on_loopback_only(local_run):
    _, addresses = local_run
    assert addresses
    assert [address for address in addresses if "127.0.0.1" not in address] == []


def test_workers_play_their_own_tables_and_keep_equal_weights(local_run):
    first, second = unpacked((checkpoints(local_run[0])[-1] / "state.safetensors").read_bytes())
    torch.testing.assert_close(first["optimizer"], second["optimizer"], rtol=0, atol=0)
    assert not set(first["collector"]["games"]["tables.seed"]) & set(
        second["collector"]["games"]["tables.seed"]
    )


def test_two_workers_on_ray_learn_what_two_threads_do(local_run, tmp_path):
    on_threads = train({**TWO_WORKERS, "workers": 1, "threads": 2}, tmp_path)
    assert final_weights(on_threads.path) == final_weights(local_run[0])


def test_a_worker_killed_in_mid_run_changes_nothing(local_run, nodes, shelf):
    run, config = shelf / "killed", written(shelf / "cluster.json", {**TWO_WORKERS, "address": ADDRESS})
    with on_cluster(nodes, "train", config, "--out", run, "--set", EVERY_UPDATE) as process:
        wait_until(lambda: len(checkpoints(run)) > 2, process)
        [worker] = [pid for pid, command in processes_of(nodes[1]).items() if b"_Actor" in command]
        os.kill(worker, signal.SIGKILL)
        assert "a worker was lost" in finish(process)
    assert final_weights(run) == final_weights(local_run[0])


def test_an_experiment_on_the_cluster_brings_back_the_runs_that_this_machine_makes(nodes, shelf):
    config = written(shelf / "experiment.json", {**SMALL, "experiment": {"seeds": 3}})
    with on_cluster(
        nodes, "experiment", config, "--out", shelf / "far", "--set", f"address={ADDRESS}"
    ) as process:
        finish(process)
    finish(start([*GOLF, "experiment", config, "--out", shelf / "near"]))
    assert (shelf / "far" / "curves.csv").read_bytes() == (shelf / "near" / "curves.csv").read_bytes()
    far, near = (shelf / place / "runs" / "default" / "seed-2" for place in ("far", "near"))
    assert final_weights(far) == final_weights(near)


def test_a_tournament_on_the_cluster_equals_one_in_a_single_process(nodes, shelf):
    bot = shelf / "bot.onnx"
    bot.write_bytes(exported(train(SMALL, shelf / "entrant").path))
    words = ["tournament", bot, "heuristic", "random", "--deals", "200", "--json"]
    with on_cluster(nodes, *words, "--workers", "2", "--address", ADDRESS) as process:
        spread = finish(process)
    assert finish(start([*GOLF, *words])) in spread


def test_an_address_without_a_cluster_is_refused(tmp_path):
    command = [*GOLF, "train", "knock4", "--out", tmp_path, "--set", f"address={ADDRESS}"]
    with session(in_loopback_namespace(command)) as process:
        assert f"nothing answers at {ADDRESS}" in finish(process, status=2)
