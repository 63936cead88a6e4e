"""Joins a Ray cluster, or starts Ray on this machine's loopback."""

import logging
import os
import signal
import socket
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import metadata
from typing import Any
from urllib.parse import urlsplit

from golf_agents.parallel.processes import LOOPBACK, Processes, Submit
from golf_env import GolfError

NODE_WAIT_SECONDS = 300
"""How long a cluster that is too small has to grow, or to replace a lost node."""
_ALWAYS = {"RAY_USAGE_STATS_ENABLED": "0"}
_LOCAL = {
    # Despite its name, this is the switch that keeps Ray to loopback on every system.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_worker_niceness": "0",  # At Ray's usual low priority, any busy program starves the workers.
}
_OBJECT_STORE_BYTES = 512 * 2**20
"""Ray's default is a third of all memory. Only checkpoints and bots pass through it."""


@contextmanager
def connect(address: str | None = None) -> Iterator[None]:
    """Ray, for the length of a `with` block. A connection that the caller already has is used and kept."""
    import ray
    from ray._private import ray_constants

    if ray.is_initialized():
        yield
        return
    with ExitStack() as stack:
        stack.enter_context(_environment(_ALWAYS))
        if threading.current_thread() is threading.main_thread():  # Ray replaces this handler.
            stack.callback(signal.signal, signal.SIGTERM, signal.getsignal(signal.SIGTERM) or signal.SIG_DFL)
        stack.callback(ray.shutdown)
        quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
        if address is None:
            stack.enter_context(_environment(_LOCAL))
            stack.callback(setattr, ray_constants, "ENABLE_RAY_CLUSTER", ray_constants.ENABLE_RAY_CLUSTER)
            ray_constants.ENABLE_RAY_CLUSTER = False  # This process read the switch when it imported Ray.
            ray.init("local", include_dashboard=False, object_store_memory=_OBJECT_STORE_BYTES, **quiet)
        else:
            _check_reachable(address)
            try:
                ray.init(address, **quiet)
            except (ConnectionError, RuntimeError, ValueError) as error:
                raise GolfError(f"address: cannot join the Ray cluster at {address}: {error}") from None
        yield


def cores() -> int:
    """The cores of all live nodes."""
    import ray

    return int(ray.cluster_resources().get("CPU", 0))


def check_ray_device(device: str) -> None:
    if device.lower() not in ("auto", "cpu", "cuda"):
        raise GolfError(
            f"device: Ray hands out its CUDA GPUs itself, so it cannot use {device};"
            " choose auto, cpu or cuda. To keep it to some GPUs, set CUDA_VISIBLE_DEVICES before it starts"
        )


def gpus(device: str, least: int) -> int:
    """The cluster's GPUs under `device: cuda`, which needs at least `least`; otherwise 0."""
    import ray

    check_ray_device(device)
    if device.lower() != "cuda":
        return 0
    if (found := int(ray.cluster_resources().get("GPU", 0))) < least:
        raise GolfError(f"device: the cluster has fewer than the {least} GPUs needed; use `auto` or `cpu`")
    return found


@contextmanager
def processes_on_ray(count: int, threads: int, device: str, address: str | None) -> Iterator[Processes]:
    """Ray must be connected. It places them, and gives each `threads` cores and perhaps a GPU."""
    import ray

    has_gpus = gpus(device, count) > 0
    actor = ray.remote(num_cpus=threads, num_gpus=int(has_gpus))(_Actor)
    with ExitStack() as stack:
        actors = [actor.remote() for _ in range(count)]
        for each in actors:
            stack.callback(ray.kill, each)
        _wait_for_cores(count * threads, may_grow=address is not None)
        ours = metadata.version("golf-env")
        if others := set(ray.get([each.run.remote(metadata.version, "golf-env") for each in actors])) - {
            ours
        }:
            raise GolfError(f"address: a node has golf-env {min(others)}; install {ours} on every node")
        is_local = address is None and len(ray.nodes()) == 1
        host = LOOPBACK if is_local else ray.get(actors[0].run.remote(ray.util.get_node_ip_address))
        submits: list[Submit] = [partial(_submit, each) for each in actors]
        yield Processes(submits, ray.exceptions.RayActorError, host, has_gpus)


class _Actor:
    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return function(*arguments)


def _submit(actor: Any, *call: Any) -> Any:
    return actor.run.remote(*call).future()


def _wait_for_cores(needed: int, *, may_grow: bool) -> None:
    shortage = f"workers: {needed} cores are needed, and Ray has"
    if may_grow and cores() < needed:
        warnings.warn(f"{shortage} {cores()}; waiting {NODE_WAIT_SECONDS} seconds for more", stacklevel=2)
    deadline = time.monotonic() + NODE_WAIT_SECONDS * may_grow
    while cores() < needed:
        if time.monotonic() >= deadline:
            raise GolfError(f"{shortage} {cores()}; lower workers or threads, or use a larger cluster")
        time.sleep(1)


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)


def _check_reachable(address: str) -> None:
    """Ray itself would go on trying for many minutes."""
    if address == "auto":
        return
    try:
        parts = urlsplit(f"//{address}")
        if not parts.hostname or not parts.port:
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), timeout=5).close()
    except ValueError:
        raise GolfError(f"address: write HOST:PORT of the head node, or auto; not {address!r}") from None
    except OSError as error:
        raise GolfError(
            f"address: nothing answers at {address} ({error.strerror or error}); start the cluster with"
            " `ray start --head`, or leave the address out to use this machine"
        ) from None
