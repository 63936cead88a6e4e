"""Maps a function over jobs, on this machine's cores or on a Ray cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import as_completed
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import Any, TypeVar

from golf_agents.parallel.cluster import connect
from golf_agents.parallel.processes import process_pool
from golf_env import GolfError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def finished(
    function: Callable[[Job], Outcome], jobs: Sequence[Job], workers: int | None, address: str | None
) -> Iterator[tuple[int, Outcome]]:
    """Each job's place and result as it finishes, with at most `workers` going at once."""
    if address is not None:
        with connect(address):
            yield from finished_on_ray(function, jobs, workers)
    elif (workers := min(workers or 1, len(jobs))) <= 1:
        yield from enumerate(map(function, jobs))
    else:
        with process_pool(workers) as submit:
            places = {submit(function, job): place for place, job in enumerate(jobs)}
            try:
                for done in as_completed(places):
                    yield places.pop(done), done.result()
            except BrokenProcessPool:
                raise GolfError("a worker's process was ended, perhaps for lack of memory") from None


def finished_on_ray(
    function: Callable[[Job], Outcome], jobs: Iterable[Job], workers: int | None, **resources: float
) -> Iterator[tuple[int, Outcome]]:
    """Ray must be connected. It runs a job again if its worker is lost. Jobs must not need this disk."""
    import ray

    call, shared = ray.remote(_call).options(**resources), ray.put(function)
    started = ((call.remote(shared, job), place) for place, job in enumerate(jobs))
    running: dict[Any, int] = dict(islice(started, workers))
    try:
        while running:
            [done], _ = ray.wait(list(running))
            running.update(islice(started, 1))
            yield running.pop(done), ray.get(done)
    except ray.exceptions.RayTaskError as error:
        if isinstance(error.cause, GolfError):
            raise error.cause from None
        raise
    except ray.exceptions.RayError as error:
        raise GolfError(f"Ray kept losing a job's worker: {error}") from None


def _call(function: Callable[[Job], Outcome], job: Job) -> Outcome:
    return function(job)
