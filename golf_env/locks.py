"""Keeps two processes from writing the same files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from golf_env.errors import GolfError


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other trainers out. The system frees the lock however this process ends."""
    from filelock import FileLock, Timeout

    if folder.exists() and not folder.is_dir():
        raise GolfError(f"{folder} is a file; give --out a folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise GolfError(
            f"another process is already training in {folder}; wait for it, or choose another --out"
        ) from None
    with lock:
        yield
