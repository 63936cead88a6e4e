"""Saves the deals that the arena plays."""

import hashlib
import json
import os
import re
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from golf_agents.names import BUILT_IN, parse_name
from golf_agents.stopping import STOPS
from golf_env import Record
from golf_env.files import writing_atomically
from golf_env.outputs import OutputExistsError, beside, prepare_output
from golf_env.records import FIELDS, MAX_LINE_BYTES

_DECK_ID = re.compile("[0-9a-f]{16}")


class Recorder:
    """`earlier` is a file that may be replaced only by the same deals, or by more of them."""

    def __init__(self, file: BinaryIO, earlier: BinaryIO | None) -> None:
        self._file, self._earlier, self._ends = file, earlier, array("Q", [0])

    def add(self, record: Record) -> None:
        line = record.as_line().encode()
        if self._earlier and self._earlier.read(len(line)) not in (line, b""):
            raise OutputExistsError(self._earlier.name)
        self._file.write(line)
        self._ends.append(self._ends[-1] + len(line))

    def keep_first(self, deals: int) -> None:
        if self._file.seekable():
            self._file.truncate(self._ends[deals])
        del self._ends[deals + 1 :]

    @property
    def size(self) -> int:
        return self._ends[-1]


@contextmanager
def recording(path: str | os.PathLike[str] | None, overwrite: bool) -> Iterator[Recorder | None]:
    """The file appears when the block ends, or is stopped after some deals. None without a path.

    Without `overwrite` it replaces only what can be played again: the arena's deals between built-in bots,
    or deals that this recording repeats.
    """
    if path is None:
        yield None
        return
    path, stop = Path(path), None
    bots = set() if overwrite else _bots_in(path)
    prepare_output(path, overwrite or bots is not None)
    must_repeat = any(parse_name(bot).kind not in BUILT_IN for bot in bots or ())
    before = _stamp(path)

    def name() -> Path:
        """Neither a file that came meanwhile, nor the whole of what was stopped early, is replaced."""
        is_shorter = before is not None and recorder.size < before[0]
        if is_shorter and must_repeat and not stop:
            raise OutputExistsError(path)
        return beside(path) if not overwrite and (_stamp(path) != before or (stop and is_shorter)) else path

    with writing_atomically(path, name) as file, ExitStack() as stack:
        recorder = Recorder(file, stack.enter_context(path.open("rb")) if must_repeat else None)
        try:
            yield recorder
        except STOPS as stopped:
            if not recorder.size:
                raise
            stop = stopped
    if stop:
        raise stop


def deck_id(*stream: int) -> str:
    """A name for the cards that come from a random stream."""
    return hashlib.sha256(repr(stream).encode()).hexdigest()[:16]


def _bots_in(path: Path) -> set[str] | None:
    """Those of an earlier recording. None if the file has a line that the arena did not write."""
    bots: set[str] = set()
    if not path.is_file():
        return bots
    with path.open("rb") as file:
        for line in iter(lambda: file.readline(MAX_LINE_BYTES), b""):
            try:
                content = json.loads(line)
                if content.keys() != FIELDS or not _DECK_ID.fullmatch(content["deck_id"]):
                    return None
                bots |= {str(parse_name(bot)) for bot in content["bots"]}
            except (ValueError, TypeError, AttributeError, RecursionError):
                return None
    return bots


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None
