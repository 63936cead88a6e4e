"""Threads that each take a whole piece of work. Torch's own split every operation, too finely to pay."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, TypeVar

import torch

Result = TypeVar("Result")


class Threads:
    """`count` threads, of which the caller's is the first."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = ThreadPoolExecutor(max(count - 1, 1), "golf-ppo", _set_up)

    def map(self, work: Callable[..., Result], *arguments: Sequence[Any]) -> list[Result]:
        """As the built-in `map`. The threads take the calls in turn."""
        calls = list(zip(*arguments, strict=True))

        def turns(thread: int) -> list[Result]:
            return [work(*call) for call in calls[thread :: self.count]]

        others = [self._pool.submit(turns, thread) for thread in range(1, self.count)]
        try:
            own = turns(0)
        finally:
            wait(others)
        results = [own, *(other.result() for other in others)]
        return [results[index % self.count][index // self.count] for index in range(len(calls))]


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def torch_seeded(seed: int) -> Iterator[None]:
    """Leaves the caller's random stream as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield


def _set_up() -> None:
    """Each thread has these settings to itself."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
