"""A worker group: objects in several processes that are called at once and share `torch.distributed`."""

import os
import socket
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, wait
from contextlib import suppress
from functools import partial
from typing import Any

from torch.distributed import TCPStore, init_process_group  # type: ignore[attr-defined]

from golf_agents.parallel.processes import LOOPBACK, Processes

LOOPBACK_INTERFACES = {"linux": "lo", "darwin": "lo0"}

_held: dict[str, Any] = {}
"""In a worker's process: its object, and in the first one the store at which all meet."""


class WorkerLostError(Exception):
    """A worker's process, or its node, stopped in mid-run."""


class Group:
    """`make` gets a rank and the group's size, and makes the object of that rank."""

    def __init__(self, processes: Processes, make: Callable[[int, int], object]) -> None:
        self._processes, self.size = processes, len(processes.submits)
        [port] = self._run(_open_store, [(processes.first_host,)])
        join = partial(_join, make, processes.first_host, port, processes.has_gpus)
        self._run(join, [(rank, self.size) for rank in range(self.size)])

    def call(self, method: Callable[..., Any], *arguments: Any) -> list[Any]:
        """The results by rank."""
        return self.call_each(method, [arguments] * self.size)

    def call_each(self, method: Callable[..., Any], arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
        return self._run(partial(_call, method), arguments)

    def _run(self, function: Callable[..., Any], arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
        """Calls a function in the first processes. An error ends the wait: the others may be waiting too."""
        submits, lost = self._processes.submits, self._processes.lost
        try:
            futures = [submit(function, *own) for submit, own in zip(submits, arguments, strict=False)]
            if any(future.exception() for future in wait(futures, return_when=FIRST_EXCEPTION).done):
                # A lost process also fails the others' exchange, and they may be the first to say so.
                errors = [error for future in wait(futures, timeout=2).done if (error := future.exception())]
                error = max(errors, key=lambda error: isinstance(error, lost))
                raise error if isinstance(error, lost) else getattr(error, "cause", error)  # Ray wraps it.
        except lost as error:
            raise WorkerLostError(str(error)) from None
        return [future.result() for future in futures]


class OneHere(Group):
    """A group of one object of this process."""

    def __init__(self, held: object) -> None:
        self._held, self.size = held, 1

    def call_each(self, method: Callable[..., Any], arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
        return [method(self._held, *arguments[0])]


def _open_store(host: str) -> int:
    """On a socket of ours, since torch's own would listen on every network interface."""
    listener = socket.create_server((host, 0))
    port: int = listener.getsockname()[1]
    _held["store"] = TCPStore(host, port, is_master=True, master_listen_fd=listener.detach())
    return port


def _join(make: Callable[[int, int], object], host: str, port: int, gpus: bool, rank: int, size: int) -> None:
    if host == LOOPBACK and sys.platform in LOOPBACK_INTERFACES:
        os.environ["GLOO_SOCKET_IFNAME"] = LOOPBACK_INTERFACES[sys.platform]
    # Under the usual policy, a Gloo thread that wakes spins on the core that it waits for.
    with suppress(AttributeError, OSError):
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    backend = "nccl" if gpus and host != LOOPBACK else "gloo"
    init_process_group(backend, store=_held.get("store") or TCPStore(host, port), rank=rank, world_size=size)
    _held["object"] = make(rank, size)


def _call(method: Callable[..., Any], *arguments: Any) -> Any:
    return method(_held["object"], *arguments)
