"""Saves the deals that the arena plays."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from golf_env import GolfError, Record, read_records
from golf_env.files import writing_atomically

Keep = Callable[[Record], object]


@contextmanager
def recording(path: str | os.PathLike[str] | None) -> Iterator[Keep | None]:
    """A function that adds a deal to the file, which appears when the block ends; None without a path."""
    if path is None:
        yield None
        return
    path = Path(path)
    if path.is_file():
        _check_is_recording(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing_atomically(path) as file:
        yield lambda record: file.write(record.as_line().encode())


def _check_is_recording(path: Path) -> None:
    """An earlier recording may be replaced. Any other file was named by a slip."""
    try:
        next(read_records(path), None)
    except GolfError:
        raise GolfError(f"record: {path} exists, and is not a file of deals; choose another name") from None


def deck_id(*stream: int) -> str:
    """A name for the cards that come from a random stream."""
    return hashlib.sha256(repr(stream).encode()).hexdigest()[:16]
