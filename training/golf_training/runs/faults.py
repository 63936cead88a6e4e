"""Turns what can go wrong in the middle of training into advice."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from golf_env import GolfError

_TORCH_LACKS_MEMORY = re.compile(r"out of memory|DefaultCPUAllocator|bad.alloc|_ALLOC_FAILED")
"""Torch raises a plain `RuntimeError` for most devices, so only the text tells."""


@contextmanager
def memory_explained() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not _TORCH_LACKS_MEMORY.search(str(error)):
            raise
        raise GolfError("out of memory; lower the config's tables, batch, width or history_length") from None


@contextmanager
def faults_explained(run: Path) -> Iterator[None]:
    try:
        with memory_explained():
            yield
    except FloatingPointError as error:
        raise GolfError(
            f"training diverged: {error}. The checkpoints in {run} are from before that, and sound."
            " Start a new run with a lower learning_rate"
        ) from None
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise GolfError(
            f"cannot write to {run}: the disk is full ({error.strerror}). Earlier checkpoints are"
            " intact; free some space, then run the same command with --resume"
        ) from None
