"""Global settings and random streams, changed only for as long as a block lasts."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from numba.core.event import install_timer

from golf_env import GolfError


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
def seeded(*numbers: int) -> Iterator[None]:
    """Seeds the global streams of torch, NumPy and `random`, and afterwards puts the CPU's back."""
    seed = int(np.random.SeedSequence(numbers).generate_state(1)[0])
    before = random.getstate(), np.random.get_state()  # noqa: NPY002
    with torch.random.fork_rng(devices=[]):
        for set_seed in (torch.manual_seed, random.seed, np.random.seed):
            set_seed(seed)
        try:
            yield
        finally:
            random.setstate(before[0])
            np.random.set_state(before[1])  # noqa: NPY002


@contextmanager
def compile_timer() -> Iterator[list[float]]:
    """Afterwards the list has the seconds in which Numba compiled or loaded code. No budget counts them."""
    seconds: list[float] = []
    with install_timer("numba:compiler_lock", seconds.append):
        yield seconds


def drawn_seed() -> int:
    """For another random stream. It follows from torch's, so that there is no other to seed or save."""
    return int(torch.randint(2**62, ()))


def device_named(name: str) -> torch.device:
    """`auto` is the CPU: no GPU has been measured to be faster."""
    kind, _, index = name.lower().replace("auto", "cpu").partition(":")
    if (kind == "cuda" and int(index or 0) >= torch.cuda.device_count()) or (
        kind == "mps" and not torch.backends.mps.is_available()
    ):
        raise GolfError(f"device: torch {torch.__version__} finds no {name} here; use `auto` or `cpu`")
    return torch.device(kind, int(index)) if index else torch.device(kind)
