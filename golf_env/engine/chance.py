"""Random streams whose whole state is one number (SplitMix64), so that a table can carry its own."""

import numpy as np
from numpy.typing import NDArray

from golf_env.engine.compiler import compiled

STRIDE = np.uint64(0x9E3779B97F4A7C15)
"""Add this to a stream to advance it."""


@compiled
def scramble(stream: np.uint64) -> np.uint64:
    bits = (stream ^ stream >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@compiled
def below(stream: np.uint64, limit: int) -> int:
    """The stream's current number, from 0 up to but not including `limit`."""
    return int(np.int64(scramble(stream) >> np.uint64(32)) * limit >> 32)


def take_numbers(streams: NDArray[np.uint64], count: int) -> np.uint64:
    """Moves the one stream of an array past that many numbers, and gives it as it was."""
    before = np.uint64(streams[0])
    streams[0] = (int(before) + count * int(STRIDE)) % 2**64
    return before


def streams(seed: int | np.random.SeedSequence | None, count: int) -> NDArray[np.uint64]:
    """Unrelated streams. A longer list from one seed begins with the shorter one."""
    return np.random.default_rng(seed).integers(0, 2**64, count, np.uint64)
