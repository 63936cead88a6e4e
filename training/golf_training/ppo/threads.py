"""Threads that each take a whole piece of work. Torch's own split every operation, too finely to pay."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")


class Threads:
    """`count` threads, of which the caller's is the first."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = ThreadPoolExecutor(max(count - 1, 1), "golf-ppo", _set_up)

    def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """The results, in the items' order. The threads take the items in turn."""

        def share(thread: int) -> list[Result]:
            return [work(item) for item in items[thread :: self.count]]

        others = [self._pool.submit(share, thread) for thread in range(1, self.count)]
        try:
            own = share(0)
        finally:
            wait(others)
        shares = [own, *(other.result() for other in others)]
        return [shares[index % self.count][index // self.count] for index in range(len(items))]


def _set_up() -> None:
    """Each thread has these settings to itself."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
