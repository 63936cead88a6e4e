"""Writes a run's checkpoints, each whole or not at all, and thins them as they age."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from golf_agents.runs import Run
from golf_env.files import rename, write_atomically

KEPT, NEWEST_KEPT = 12, 3
"""A run keeps this many checkpoints: the newest few, and the rest spread over its length."""


def write_checkpoint(run: Run, steps: int, files: Mapping[str, bytes]) -> None:
    draft = run.path / ".checkpoint.partial"
    _delete_leftovers(run)
    try:
        draft.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            write_atomically(draft / name, data)
        run.checkpoints_path.mkdir(exist_ok=True)
        rename(draft, run.checkpoints_path / f"{steps:012d}")
        with suppress(PermissionError):  # On Windows, someone is reading it. It goes the next time.
            while len(paths := run.checkpoints()) > KEPT:
                thinned = _least_missed(paths)
                thinned.rename(run.path / f".{thinned.name}.partial")  # So that nobody finds half of it.
    finally:
        _delete_leftovers(run)


def set_aside_after(run: Run, steps: int) -> None:
    """Moves damaged checkpoints out of the way of a run that goes on from `steps`."""
    damaged = run.path / "damaged"
    for path in run.checkpoints():
        if int(path.name) > steps:
            damaged.mkdir(exist_ok=True)
            rename(path, damaged / f"{path.name}-{len(list(damaged.iterdir())) + 1}")


def _least_missed(paths: list[Path]) -> Path:
    """The checkpoint whose neighbours are closest together."""
    steps = [0, *(int(path.name) for path in paths)]
    return paths[min(range(len(paths) - NEWEST_KEPT), key=lambda i: steps[i + 2] - steps[i])]


def _delete_leftovers(run: Run) -> None:
    for folder in run.path.glob(".*.partial"):
        shutil.rmtree(folder, ignore_errors=True)
