"""Matches on disk: a file for each, locked by the command that plays it."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

from platformdirs import user_state_path
from pydantic import BaseModel, Field, ValidationError

from golf_agents.play.lineup import Lineup
from golf_agents.play.match import Progress
from golf_env import GolfError, load_rules
from golf_env.files import rename, write_atomically
from golf_env.locks import Lock, LockedError
from golf_env.outputs import free_name, keep_output

FORMAT_VERSION = 2
MAX_BYTES = 64 << 20


class NewerFormatError(GolfError):
    """The file is sound, as far as this version can tell."""


class Settings(BaseModel):
    """A lineup as plain data."""

    rules: dict[str, Any]
    opponents: Annotated[tuple[str, ...], Field(min_length=1)]
    difficulty: str | float
    coach: str | None
    seat: int
    seed: int | None

    @classmethod
    def of(cls, lineup: Lineup) -> Self:
        return cls.model_validate(vars(lineup) | {"rules": lineup.rules.as_file()})

    def lineup(self) -> Lineup:
        return Lineup(load_rules(self.rules), **self.model_dump(exclude={"rules"}))


class _Versioned(BaseModel):
    version: Annotated[int, Field(ge=1)]


class Kept(_Versioned):
    command: Settings
    """Those of the command that began it, which may have started another game than its own from the page."""
    settings: Settings
    progress: Progress


def folder() -> Path:
    return user_state_path("golf-env", appauthor=False) / "matches"


def latest_first() -> list["MatchFile"]:
    times = {}
    for path in folder().glob("*.json"):
        with suppress(OSError):  # Another command has just ended that match.
            times[path] = path.stat().st_mtime_ns
    return [MatchFile(path) for path in sorted(times, key=times.__getitem__, reverse=True)]


class MatchFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = Lock(path.with_suffix(".lock"), path)

    def claim(self) -> bool:
        """False if another command has it. The claim ends with `release`, or with the process."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except LockedError:
            return False
        return True

    def release(self) -> None:
        self._lock.release()

    def read(self) -> Kept:
        if not self.path.is_file() or self.path.stat().st_size > MAX_BYTES:
            raise GolfError(f"it is not a file of at most {MAX_BYTES >> 20} MiB")
        content = self.path.read_bytes()
        try:
            if _Versioned.model_validate_json(content).version > FORMAT_VERSION:
                raise NewerFormatError("a newer golf-env wrote it")
            return Kept.model_validate_json(content)
        except ValidationError as error:
            fault = error.errors()[0]
            raise GolfError(": ".join([*map(str, fault["loc"]), fault["msg"]])) from None

    def write(self, command: Lineup, lineup: Lineup, progress: Progress) -> None:
        self.claim()
        kept = Kept(
            version=FORMAT_VERSION,
            command=Settings.of(command),
            settings=Settings.of(lineup),
            progress=progress,
        )
        write_atomically(self.path, kept.model_dump_json().encode())

    def write_record(self, content: bytes) -> Path:
        self.claim()
        return keep_output(self.path.with_suffix(".jsonl"), content)

    def set_aside(self) -> Path:
        aside = free_name(self.path.with_suffix(".damaged"))
        rename(self.path, aside)
        self.remove()
        return aside

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        self.release()
        with suppress(OSError):  # On Windows, while another command is trying it.
            self.path.with_suffix(".lock").unlink()
