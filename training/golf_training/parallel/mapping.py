"""Maps a function over jobs on Ray. `golf tournament` finds this by entry point."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from golf_env import GolfError
from golf_training.parallel.cluster import connect

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def map_on_ray(
    function: Callable[[Job], Outcome], jobs: Iterable[Job], workers: int | None, address: str | None = None
) -> Iterator[tuple[int, Outcome]]:
    """Each job's place and result as it finishes."""
    with connect(address):
        yield from finished_on_ray(function, jobs, workers)


def finished_on_ray(
    function: Callable[[Job], Outcome], jobs: Iterable[Job], workers: int | None, **resources: float
) -> Iterator[tuple[int, Outcome]]:
    """Each job's place and result as it finishes, with at most `workers` going at once.

    Ray must be connected. It runs a job again if its worker is lost. Jobs must not need this disk.
    """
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
