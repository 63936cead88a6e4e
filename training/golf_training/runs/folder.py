"""A run's folder as its trainer has it: the record, the bots' copies and the curve."""

import json
import platform
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from golf_agents.runs import CurvePoint, Run
from golf_agents.runs.checkpoint import UNREADABLE
from golf_env import OBSERVATION_VERSION, GolfError
from golf_env.files import write_together
from golf_env.locks import check_locks
from golf_training.config import Config, stored_config
from golf_training.runs.checkpoints import set_aside_after

FORMAT_VERSION = 3

_LIBRARIES = ("golf-env", "torch", "numpy", "numba", "stable-baselines3", "sb3-contrib", "ray")


class _RunRecord(BaseModel):
    """The content of `run.json`. Earlier formats may lack the fields that have a default."""

    model_config = ConfigDict(strict=True, extra="forbid")

    format: Literal[1, 2, 3]
    observation: int
    config: dict[str, Any]
    sha256: dict[str, str] = {}
    """Of the copies of the config's bots, by key."""
    own_network: bool = Field(default=False, exclude=True)
    """Of format 2. The starts say it too."""
    starts: list[dict[str, Any]]


class RunFolder(Run):
    def config(self) -> Config:
        return stored_config(self._record().config, str(self.record_path))

    def record(self, config: Config, models: Mapping[str, bytes], own_code: dict[str, str]) -> None:
        """Notes the config, and when and with which libraries and own code this process took the run up.

        It also copies the trained bots that the config names, since the originals may change or go.
        """
        starts = self._record().starts if self.record_path.exists() else []
        start = {"time": datetime.now(UTC).isoformat(timespec="seconds"), "versions": _versions()}
        record = _RunRecord(
            format=3,
            observation=OBSERVATION_VERSION,
            config=config.as_file(),
            sha256={key: sha256(model).hexdigest() for key, model in models.items()},
            starts=[*starts, start | own_code],
        )
        copies = {self.copy_path(key): model for key, model in models.items()}
        for path, model in copies.items():
            if not starts and path.exists() and path.read_bytes() != model:
                raise GolfError(f"{path} exists, and the run would replace it; choose another --out")
        write_together({**copies, self.record_path: record.model_dump_json(indent=2).encode()})

    def own_code(self) -> dict[str, str]:
        """The names of the user's network and learner, at the latest start."""
        starts = self._record().starts[-1:]
        return {key: start[key] for start in starts for key in ("network", "learner") if key in start}

    def digests(self) -> dict[str, str]:
        """Of the copies of the config's bots, by key."""
        return self._record().sha256

    def copy_path(self, key: str) -> Path:
        return self.path / f"{key}.onnx"

    def check_inputs(self, models: Mapping[str, bytes], own_code: Mapping[str, str]) -> None:
        """Refuses other bots, or another kind of network or learner, than the run began with."""
        for name in sorted(self.own_code().keys() ^ own_code.keys()):
            if name in own_code:
                raise GolfError(f"{self.path} trains the built-in {name}; leave out --{name} or {name}=")
            raise GolfError(f"{self.path} trains your own {name}; name it again with --{name} or {name}=")
        for key, digest in self.digests().items():
            if sha256(models.get(key, b"")).hexdigest() != digest:
                raise GolfError(
                    f"{key}: {self.copy_path(key)} is missing, or is not the bot that the run began with;"
                    " put that bot's file back there"
                )

    def add_point(self, point: CurvePoint) -> None:
        check_locks(self.curve_path)
        with self.curve_path.open("ab") as file:
            file.write(_line(point))

    def final_curve(self) -> list[CurvePoint]:
        """The curve of a finished run. Empty if it has lost its end."""
        curve, last = self.curve(), int(self.checkpoints()[-1].name)
        return curve if curve and curve[-1].steps >= last else []

    def rewind(self, steps: int) -> None:
        """Prepares to go on from `steps`. Whatever came after is set aside, never erased."""
        set_aside_after(self, steps)
        kept, later = [], []
        for line, point in self.evaluations():
            if point and steps and point.steps <= steps:
                kept.append(_line(point))
            else:
                later.append(line.rstrip() + b"\n")
        files = {self.curve_path: b"".join(kept)}
        if later:
            aside = self.path / "superseded.jsonl"
            files = {aside: b"".join([aside.read_bytes() if aside.exists() else b"", *later]), **files}
        write_together(files)

    def _record(self) -> _RunRecord:
        try:
            content = json.loads(self.record_path.read_bytes())
            if content["format"] <= FORMAT_VERSION and content["observation"] <= OBSERVATION_VERSION:
                return _RunRecord.model_validate(content)
        except (FileNotFoundError, *UNREADABLE):
            raise GolfError(
                f"{self.record_path} is missing or damaged, so this run cannot go on;"
                f" start a new one from its weights with {self.start_from_option}"
            ) from None
        raise GolfError(f"{self.record_path} has a newer format or observation; upgrade golf-env to read it")


def _line(point: CurvePoint) -> bytes:
    return f"{json.dumps(point.model_dump())}\n".encode()


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version(), "platform": platform.platform()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions
