"""Processes on this machine's cores, without Ray."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle

Submit = Callable[..., Future[Any]]
"""Has another process call a function with some arguments."""

LOOPBACK = "127.0.0.1"


class Processes(NamedTuple):
    """Some that can each be called, and that keep their state between calls."""

    submits: list[Submit]
    lost: type[Exception]
    """What a call raises if its process is gone."""
    first_host: str = LOOPBACK
    """Where the others can reach the first."""
    has_gpus: bool = False


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def processes_here(count: int) -> Iterator[Processes]:
    """They outlast SIGTERM, so that a run can finish its update and save."""
    with ExitStack() as stack:
        submits = [stack.enter_context(process_pool(1)) for _ in range(count)]
        for submit in submits:
            submit(signal.signal, signal.SIGTERM, signal.SIG_IGN)
        yield Processes(submits, BrokenProcessPool)


@contextmanager
def process_pool(count: int) -> Iterator[Submit]:
    """Its `submit`. The processes end with the block, even in the middle of a call.

    They do not run the user's script again, so what that defines is sent to them by value.
    """

    def submit(*call: Any) -> Future[Any]:
        pickled, script = cloudpickle.dumps(call), sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            return pool.submit(_unpickle_and_call, pickled)
        finally:
            sys.modules["__main__"] = script

    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    with ProcessPoolExecutor(count, context, _live_on, (lifeline,)) as pool, lifeline, held:
        yield submit


def _unpickle_and_call(pickled: bytes) -> Any:
    function, *arguments = pickle.loads(pickled)
    return function(*arguments)


def _live_on(lifeline: Connection) -> None:
    """Ends this worker when its parent lets go of the other end, as it does even if it is killed."""

    def watch() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore")  # The parent has checked the jobs, and given their warnings once.
    threading.Thread(target=watch, daemon=True).start()
