"""Checkpoints on disk: written whole or not at all, checked when read, and thinned as they age."""

import hashlib
import json
import shutil
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from golf_agents import BotError
from golf_env import OBSERVATION_VERSION, Rules
from golf_env.files import write_atomically

FORMAT_VERSION = 1

RECORD, NETWORK, STATE = "checkpoint.json", "network.safetensors", "state.safetensors"

KEPT, NEWEST_KEPT = 12, 3
"""A run keeps this many checkpoints: the newest few, and the rest spread over its length."""


class DamagedCheckpointError(BotError):
    """A checkpoint's files are not those that were written."""


class Record(BaseModel):
    """The content of `checkpoint.json`."""

    format: int
    steps: int
    seconds: float
    observation: int
    network: dict[str, Any]
    rules: dict[str, Any]
    sha256: dict[str, str]


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    record: Record
    files: dict[str, bytes]


def read_checkpoint(path: Path, names: Sequence[str]) -> Checkpoint:
    """A checkpoint's record and the named files, each checked against its digest."""
    try:
        content = json.loads((path / RECORD).read_bytes())
        if content["format"] > FORMAT_VERSION:
            raise BotError(f"{path} has checkpoint format {content['format']}; upgrade golf-env to read it")
        record = Record.model_validate(content)
        files = {name: (path / name).read_bytes() for name in names}
    except FileNotFoundError as error:
        raise DamagedCheckpointError(f"{path} is damaged: {Path(error.filename).name} is missing") from None
    except (json.JSONDecodeError, UnicodeError, RecursionError, ValidationError, KeyError, TypeError):
        raise DamagedCheckpointError(f"{path} is damaged: {RECORD} is truncated or altered") from None
    for name, data in files.items():
        if hashlib.sha256(data).hexdigest() != record.sha256.get(name):
            raise DamagedCheckpointError(f"{path} is damaged: {name} is truncated or altered")
    if record.observation > OBSERVATION_VERSION:
        raise BotError(
            f"{path} learned from observation version {record.observation}, and this golf-env has"
            f" {OBSERVATION_VERSION}; upgrade golf-env, or use a file exported by the one that trained it"
        )
    return Checkpoint(path, record, files)


class Checkpoints:
    """The checkpoints of the run in the folder `run`."""

    def __init__(self, run: Path) -> None:
        self.folder, self._damaged = run / "checkpoints", run / "damaged"
        self._partial = run / ".checkpoint.partial"

    def paths(self) -> list[Path]:
        """The oldest first."""
        numbered = (path for path in self.folder.glob("*") if path.name.isdecimal() and path.is_dir())
        return sorted(numbered, key=lambda path: int(path.name))

    def last_good(self, names: Sequence[str]) -> Checkpoint | None:
        """The newest checkpoint in which the named files are sound. Warns of newer ones."""
        for path in reversed(self.paths()):
            try:
                return read_checkpoint(path, names)
            except DamagedCheckpointError as error:
                if not path.exists():  # The run went on meanwhile, and thinned it.
                    return self.last_good(names)
                warnings.warn(f"{error}; falling back to the checkpoint before, if any", stacklevel=2)
        return None

    def set_aside_after(self, steps: int) -> None:
        """Moves damaged checkpoints out of the way of a run that goes on from `steps`."""
        for path in self.paths():
            if int(path.name) > steps:
                self._damaged.mkdir(exist_ok=True)
                path.rename(self._damaged / f"{path.name}-{len(list(self._damaged.iterdir())) + 1}")

    def write(
        self, steps: int, seconds: float, rules: Rules, shape: dict[str, Any], files: Mapping[str, bytes]
    ) -> None:
        record = Record(
            format=FORMAT_VERSION,
            steps=steps,
            seconds=seconds,
            observation=OBSERVATION_VERSION,
            network=shape,
            rules=rules.as_file(),
            sha256={name: hashlib.sha256(data).hexdigest() for name, data in files.items()},
        )
        shutil.rmtree(self._partial, ignore_errors=True)
        try:
            self.folder.mkdir(exist_ok=True)
            self._partial.mkdir()
            for name, data in {**files, RECORD: record.model_dump_json(indent=2).encode()}.items():
                write_atomically(self._partial / name, data)
            self._partial.rename(self.folder / f"{steps:012d}")
            self._thin()
        finally:
            shutil.rmtree(self._partial, ignore_errors=True)

    def _thin(self) -> None:
        paths = self.paths()
        if len(paths) > KEPT:
            steps = [0, *(int(path.name) for path in paths)]
            least_missed = min(range(len(paths) - NEWEST_KEPT), key=lambda i: steps[i + 2] - steps[i])
            with suppress(PermissionError):  # On Windows, someone is reading it.
                paths[least_missed].rename(self._partial)  # So that nobody finds half of it.
