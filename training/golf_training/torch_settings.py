"""Torch's global settings, changed only for as long as a block lasts."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def torch_set_up(threads: int) -> Iterator[None]:
    """For training. Denormal numbers, which dying units produce, make a CPU many times slower."""
    torch.set_flush_denormal(True)
    try:
        with torch_threads(threads):
            yield
    finally:
        torch.set_flush_denormal(False)


@contextmanager
def torch_seeded(seed: int) -> Iterator[None]:
    """Leaves the caller's random stream as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield
