"""A worker group: objects in several processes that are called at once and share `torch.distributed`."""

import os
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from torch.distributed import FileStore, Store, TCPStore, init_process_group  # type: ignore[attr-defined]

from golf_env import GolfError
from golf_training.parallel.cluster import cores, gpus
from golf_training.parallel.processes import process_pool

Submit = Callable[..., Future[Any]]
"""Has one process call a function with some arguments."""
Make = Callable[[int, int], object]
"""From a rank and the group's size to the object of that rank."""

NODE_WAIT_SECONDS = 300
"""How long a cluster that is too small has to grow, or to replace a lost node."""
LOOPBACK = {"linux": "lo", "darwin": "lo0"}

_held: dict[str, Any] = {}
"""In a worker's process: its object, and in the first of a cluster the store at which all meet."""


class WorkerLostError(Exception):
    """A worker's process, or its node, stopped in mid-run."""


class Group:
    """`lost` is what a call raises if its process is gone."""

    def __init__(self, processes: Sequence[Submit], lost: type[Exception]) -> None:
        self._processes, self._lost, self.size = processes, lost, len(processes)

    def call(self, method: Callable[..., Any], *arguments: Any) -> list[Any]:
        """The results by rank."""
        return self.call_each(method, [arguments] * self.size)

    def call_each(self, method: Callable[..., Any], arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
        return self.run(partial(_call, method), arguments)

    def run(self, function: Callable[..., Any], arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
        """Calls a function in the first processes. An error ends the wait: the others may be waiting too."""
        try:
            futures = [
                submit(function, *own) for submit, own in zip(self._processes, arguments, strict=False)
            ]
            if any(future.exception() for future in wait(futures, return_when=FIRST_EXCEPTION).done):
                # A lost process also fails the others' exchange, and they may be the first to say so.
                errors = [error for future in wait(futures, timeout=2).done if (error := future.exception())]
                error = max(errors, key=lambda error: isinstance(error, self._lost))
                raise error if isinstance(error, self._lost) else getattr(error, "cause", error)
        except self._lost as error:
            raise WorkerLostError(str(error)) from None
        return [future.result() for future in futures]

    def join(self, make: Make, meeting: Path | tuple[str, int], backend: str = "gloo") -> None:
        self.run(partial(_join, make, meeting, backend), [(rank, self.size) for rank in range(self.size)])


class OneHere(Group):
    """A group of one object of this process."""

    def __init__(self, held: object) -> None:
        self._held, self.size = held, 1

    def call_each(self, method: Callable[..., Any], arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
        return [method(self._held, *arguments[0])]


@contextmanager
def group_here(make: Make, size: int) -> Iterator[Group]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as stack:
        group = Group([stack.enter_context(process_pool(1)) for _ in range(size)], BrokenProcessPool)
        group.run(_outlast_sigterm, [()] * size)
        group.join(make, Path(folder, "meeting"))
        yield group


@contextmanager
def group_on_ray(make: Make, size: int, threads: int, device: str, address: str | None) -> Iterator[Group]:
    """Ray must be connected. It places the processes, and gives each `threads` cores and perhaps a GPU."""
    import ray

    has_gpus = gpus(device, size) > 0
    actor = ray.remote(num_cpus=threads, num_gpus=int(has_gpus))(_Actor)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as stack:
        actors = [actor.remote() for _ in range(size)]
        for each in actors:
            stack.callback(ray.kill, each)
        _wait_for_cores(size * threads, may_grow=address is not None)
        group = Group([partial(_submit, each) for each in actors], ray.exceptions.RayActorError)
        ours = metadata.version("golf-env")
        if others := set(group.run(metadata.version, [("golf-env",)] * size)) - {ours}:
            raise GolfError(f"address: a node has golf-env {min(others)}; install {ours} on every node")
        if address is None and len(ray.nodes()) == 1:
            group.join(make, Path(folder, "meeting"))
        else:
            group.join(make, group.run(_open_store, [()])[0], "nccl" if has_gpus else "gloo")
        yield group


def _wait_for_cores(needed: int, *, may_grow: bool) -> None:
    shortage, deadline = (
        f"workers: {needed} cores are needed, and Ray has",
        time.monotonic() + NODE_WAIT_SECONDS,
    )
    if may_grow and cores() < needed:
        warnings.warn(
            f"{shortage} {cores()}; waiting {NODE_WAIT_SECONDS} seconds for more nodes", stacklevel=2
        )
    while cores() < needed:
        if not may_grow or time.monotonic() > deadline:
            raise GolfError(
                f"{shortage} {cores()}; lower workers or threads, or give a larger cluster's address"
            )
        time.sleep(1)


class _Actor:
    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return function(*arguments)


def _submit(actor: Any, *call: Any) -> Any:
    return actor.run.remote(*call).future()


def _outlast_sigterm() -> None:
    """The run must finish its update, and save."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _open_store() -> tuple[str, int]:
    import ray

    host = ray.util.get_node_ip_address()
    _held["store"] = TCPStore(host, 0, is_master=True, wait_for_workers=False)
    return host, _held["store"].port


def _join(make: Make, meeting: Path | tuple[str, int], backend: str, rank: int, size: int) -> None:
    """Workers that meet in a file are on one machine, and listen on its loopback only."""
    if isinstance(meeting, Path) and sys.platform in LOOPBACK:
        os.environ["GLOO_SOCKET_IFNAME"] = LOOPBACK[sys.platform]
    store: Store = FileStore(str(meeting), size) if isinstance(meeting, Path) else TCPStore(*meeting)
    init_process_group(backend, store=store, rank=rank, world_size=size)
    _held["object"] = make(rank, size)


def _call(method: Callable[..., Any], *arguments: Any) -> Any:
    return method(_held["object"], *arguments)
