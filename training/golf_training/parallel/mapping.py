"""Maps a function over jobs on Ray. `golf tournament` finds this by entry point."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from golf_env import GolfError
from golf_training.parallel.cluster import connect

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def map_on_ray(
    function: Callable[[Job], Outcome], jobs: Iterable[Job], workers: int | None, address: str | None = None
) -> list[Outcome]:
    """The results in the jobs' order, with at most `workers` jobs going at once.

    Ray runs a job again if its worker is lost. The function and the jobs must not need this disk.
    """
    import ray

    with connect(address):
        call, shared = ray.remote(_call), ray.put(function)
        results: list[Any] = []
        running: list[Any] = []
        try:
            for job in jobs:
                if workers and len(running) >= workers:
                    done, running = ray.wait(running)
                    ray.get(done)  # To stop at the first error.
                results.append(call.remote(shared, job))
                running.append(results[-1])
            return list(ray.get(results))
        except ray.exceptions.RayTaskError as error:
            if isinstance(error.cause, GolfError):
                raise error.cause from None
            raise


def _call(function: Callable[[Job], Outcome], job: Job) -> Outcome:
    return function(job)
