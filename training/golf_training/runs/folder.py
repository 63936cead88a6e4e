"""A run's folder: its lock, its record, the bots that it needs, and its evaluations."""

import json
import platform
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from golf_env import OBSERVATION_VERSION, GolfError
from golf_env.files import write_atomically
from golf_training.config import Config, ConfigFile, resolve
from golf_training.runs.checkpoints import Checkpoints

FORMAT_VERSION = 1

RUN_RECORD = "run.json"

_LIBRARIES = ("golf-env", "torch", "numpy", "numba", "stable-baselines3", "sb3-contrib", "ray")


@dataclass(frozen=True)
class Standing:
    """How the bot did against heuristic at one point of a run: a line of `evaluations.jsonl`."""

    steps: int
    seconds: float
    margin: float
    margin_ci95: float
    deals: int


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.checkpoints = path, Checkpoints(path)
        self._record, self._evaluations = path / RUN_RECORD, path / "evaluations.jsonl"

    def holds_run(self) -> bool:
        return self._record.exists() or self.checkpoints.folder.exists() or self._evaluations.exists()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other runs out. The system frees the lock however this process ends."""
        from filelock import FileLock, Timeout

        if self.path.exists() and not self.path.is_dir():
            raise GolfError(f"{self.path} is a file; give --out a folder")
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise GolfError(
                f"another process is already training in {self.path}; wait for it, or choose another --out"
            ) from None
        with lock:
            yield

    def config(self) -> Config:
        try:
            record = json.loads(self._record.read_bytes())
            newer = record["format"] > FORMAT_VERSION
            written = None if newer else ConfigFile.model_validate(record["config"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            raise GolfError(
                f"{self._record} is missing or damaged, so this run cannot go on;"
                f" start a new one from its weights with --set start_from={self.path}"
            ) from None
        if written is None:
            raise GolfError(f"{self._record} has format {record['format']}; upgrade golf-env to read it")
        return resolve(written, str(self._record))

    def record(self, config: Config) -> None:
        """Notes the config, and when and with which libraries this process took the run up."""
        starts = json.loads(self._record.read_bytes()).get("starts", []) if self._record.exists() else []
        start = {"time": datetime.now(UTC).isoformat(timespec="seconds"), "versions": _versions()}
        record = {
            "format": FORMAT_VERSION,
            "observation": OBSERVATION_VERSION,
            "config": config.as_file(),
            "starts": [*starts, start],
        }
        write_atomically(self._record, json.dumps(record, indent=2).encode())

    def keep_models(self, models: Mapping[str, bytes]) -> None:
        """Copies the trained bots that config keys name, since the originals may change or go."""
        for key, model in models.items():
            write_atomically(self.path / f"{key}.onnx", model)

    def standings(self) -> list[Standing]:
        standings = []
        for line in self._evaluations.read_bytes().splitlines() if self._evaluations.exists() else ():
            with suppress(ValueError, TypeError):  # A kill can leave half a line.
                standings.append(Standing(**json.loads(line)))
        return standings

    def add_standing(self, standing: Standing) -> None:
        with self._evaluations.open("ab") as file:
            file.write(_line(standing))

    def rewind(self, steps: int) -> None:
        """Prepares to go on from the checkpoint at `steps`, or from the start if that is 0."""
        self.checkpoints.set_aside_after(steps)
        kept = [standing for standing in self.standings() if steps and standing.steps <= steps]
        write_atomically(self._evaluations, b"".join(map(_line, kept)))


def _line(standing: Standing) -> bytes:
    return f"{json.dumps(asdict(standing))}\n".encode()


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version(), "platform": platform.platform()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions
