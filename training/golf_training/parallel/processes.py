"""Processes on this machine's cores, without Ray."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Any, TypeVar

import cloudpickle

from golf_env import GolfError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def finished_here(
    function: Callable[[Job], Outcome], jobs: Sequence[Job], workers: int
) -> Iterator[tuple[int, Outcome]]:
    """Each job's place and result as it finishes, with at most `workers` going at once."""
    workers = min(workers, len(jobs))
    if workers <= 1:
        yield from enumerate(map(function, jobs))
        return
    with process_pool(workers) as submit:
        places = {submit(function, job): place for place, job in enumerate(jobs)}
        try:
            for done in as_completed(places):
                yield places.pop(done), done.result()
        except BrokenProcessPool:
            raise GolfError("a worker's process was ended, perhaps for lack of memory") from None


@contextmanager
def process_pool(count: int) -> Iterator[Callable[..., Future[Any]]]:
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
