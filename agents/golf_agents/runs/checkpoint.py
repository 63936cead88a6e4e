"""A checkpoint's folder, read and checked against all that it says of itself."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from golf_agents.bot import BotError
from golf_env import OBSERVATION_VERSION, GolfError, Rules, load_rules
from golf_env.observers import Observer, observer_for

FORMAT_VERSION = 3

MANIFEST, NETWORK, STATE, BOT = "checkpoint.json", "network.safetensors", "state.safetensors", "bot.onnx"
RUN_RECORD, CHECKPOINTS = "run.json", "checkpoints"

UNREADABLE = (ValueError, KeyError, TypeError, RecursionError)
"""What taking a damaged JSON file apart can raise."""

Count = Annotated[int, Field(ge=1)]


class DamagedCheckpointError(BotError):
    """A checkpoint's files are not those that were written."""


class Manifest(BaseModel):
    """The content of `checkpoint.json`. Format 1 lacks the fields that have a default."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    format: Literal[1, 2, 3]
    steps: Count
    """Its point in the run, and the name of its folder."""
    overshoot: Annotated[int, Field(ge=0)] = 0
    """The steps by which the update that reached that point went beyond it."""
    seconds: Annotated[float, Field(ge=0)]
    observation: Count
    observer: dict[str, Any] = {"observation": "features-1"}
    """The keywords of `observer_for`."""
    network: dict[str, Any]
    rules: dict[str, Any]
    config: dict[str, Any] | None = None
    """The run's, without the rules."""
    sha256: dict[str, str]

    @property
    def steps_learned(self) -> int:
        return self.steps + self.overshoot

    def as_file(self) -> bytes:
        content = self.model_dump(mode="json")
        return json.dumps({**content, "digest": _digest(content)}, indent=2).encode()


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    manifest: Manifest
    observer: Observer
    files: dict[str, bytes]

    @property
    def rules(self) -> Rules:
        return self.observer.rules

    @property
    def sha256(self) -> str:
        """Of its weights' file."""
        return self.manifest.sha256[NETWORK]


def read_checkpoint(path: Path, *, with_state: bool = False) -> Checkpoint:
    """Only resuming needs the state, so a checkpoint that lacks it still plays."""
    try:
        manifest, rules = _read_manifest(path)
        names = {NETWORK, *manifest.sha256} & {NETWORK, BOT} | ({STATE} if with_state else set())
        files = {name: (path / name).read_bytes() for name in sorted(names)}
    except FileNotFoundError as error:
        raise _damaged(path, f"{Path(error.filename).name} is missing") from None
    for name, data in files.items():
        if sha256(data).hexdigest() != manifest.sha256.get(name):
            raise _damaged(path, f"{name} is truncated or altered")
    if path.parent.name == CHECKPOINTS and path.name.isdecimal() and int(path.name) != manifest.steps:
        raise _damaged(path, f"its {MANIFEST} says that it is of step {manifest.steps:,}")
    if manifest.format == 1 and _rules_of_run(path.parent.parent) not in (None, rules):  # It has no digest.
        raise _damaged(path, f"{MANIFEST} and the run's {RUN_RECORD} state different rules")
    try:
        return Checkpoint(path, manifest, observer_for(rules, **manifest.observer), files)
    except (GolfError, TypeError) as error:
        raise BotError(f"{path} cannot be played by this golf-env: {error}") from None


def _read_manifest(path: Path) -> tuple[Manifest, Rules]:
    try:
        content = json.loads((path / MANIFEST).read_bytes())
        _refuse_newer(path, content)
        if (content["format"] > 1 or "digest" in content) and content.pop("digest") != _digest(content):
            raise ValueError("the digest differs")
        manifest = Manifest.model_validate(content)
        return manifest, load_rules(manifest.rules)
    except BotError:
        raise
    except UNREADABLE:
        raise _damaged(path, f"{MANIFEST} is truncated or altered") from None


def _refuse_newer(path: Path, content: Mapping[str, Any]) -> None:
    if content["format"] > FORMAT_VERSION:
        raise BotError(f"{path} has checkpoint format {content['format']}; upgrade golf-env to read it")
    if content["observation"] > OBSERVATION_VERSION:
        raise BotError(
            f"{path} learned from observation version {content['observation']}, and this golf-env has"
            f" {OBSERVATION_VERSION}; upgrade golf-env, or use a file exported by the one that trained it"
        )


def _rules_of_run(run: Path) -> Rules | None:
    try:
        return load_rules({**json.loads((run / RUN_RECORD).read_bytes())["config"]["rules"]})
    except (OSError, *UNREADABLE):
        return None


def _digest(content: Mapping[str, Any]) -> str:
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _damaged(path: Path, cause: str) -> DamagedCheckpointError:
    return DamagedCheckpointError(f"{path} is damaged: {cause}")
