"""A run's checkpoints and learning curve. The run may be going on, and thinning its checkpoints."""

import os
import warnings
from pathlib import Path

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, NonNegativeInt, PositiveInt, ValidationError

from golf_agents.bot import BotError
from golf_agents.reports.commands import typed
from golf_agents.runs.checkpoint import (
    CHECKPOINTS,
    MANIFEST,
    NETWORK,
    RUN_RECORD,
    Checkpoint,
    DamagedCheckpointError,
    read_checkpoint,
)


class CurvePoint(BaseModel):
    """How the bot did at one point of a run: a line of `evaluations.jsonl`."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    steps: NonNegativeInt
    seconds: NonNegativeFloat
    margin: float
    margin_ci95: NonNegativeFloat
    deals: PositiveInt
    margins: dict[str, float] = {}
    """By the name of each bot in the config's `evaluate_against`. The first is `margin`."""
    margins_ci95: dict[str, NonNegativeFloat] = {}


class Run:
    def __init__(self, path: Path) -> None:
        self.path, self.record_path = path, path / RUN_RECORD
        self.checkpoints_path, self.curve_path = path / CHECKPOINTS, path / "evaluations.jsonl"

    @property
    def resume_command(self) -> str:
        return typed("golf", "train", self.path, "--resume")

    @property
    def start_from_option(self) -> str:
        return typed("--set", f"start_from={self.path}")

    def exists(self) -> bool:
        # Unlike pathlib's, this `exists` takes a name that is too long.
        return any(map(os.path.exists, (self.record_path, self.checkpoints_path, self.curve_path)))

    def checkpoints(self) -> list[Path]:
        """Their folders, the oldest first."""
        paths = self.checkpoints_path.glob("*")
        numbered = (path for path in paths if path.name.isdecimal() and path.is_dir())
        return sorted(numbered, key=lambda path: int(path.name))

    def last_good(self, *, with_state: bool = False) -> Checkpoint | None:
        """The newest sound checkpoint, with a warning for each newer one. None if there is none at all."""
        faults = []
        for path in reversed(self.checkpoints()):
            try:
                checkpoint = read_checkpoint(path, with_state=with_state)
            except DamagedCheckpointError as error:
                if not path.exists():  # The run went on meanwhile, and thinned it.
                    return self.last_good(with_state=with_state)
                faults.append(error)
            else:
                for fault in faults:
                    warnings.warn(f"{fault}; falling back to the checkpoint before", stacklevel=2)
                return checkpoint
        if faults:
            raise DamagedCheckpointError(f"every checkpoint of {self.path} is damaged. {faults[0]}")
        return None

    def curve(self) -> list[CurvePoint]:
        lines = self.evaluations()
        for number, (line, point) in enumerate(lines, 1):
            if point is None and line.strip() and line.endswith(b"\n"):  # Or else it is being written.
                warnings.warn(
                    f"{self.curve_path}: line {number} is damaged, and left out of the curve", stacklevel=2
                )
        return [point for _, point in lines if point]

    def evaluations(self) -> list[tuple[bytes, CurvePoint | None]]:
        """Each line of the curve's file, and what it says if it is sound."""
        lines = self.curve_path.read_bytes().splitlines(keepends=True) if self.curve_path.is_file() else []
        return [(line, _point_in(line)) for line in lines]


def find_checkpoint(path: Path) -> Checkpoint:
    """The checkpoint that a BOT's path means: a run's last good one, the one named, or that of a file."""
    folder = path if path.is_dir() else path.parent
    if (folder / MANIFEST).exists() or (folder / NETWORK).exists():
        return read_checkpoint(folder)
    run = Run(folder.parent if folder.name == CHECKPOINTS else folder)
    if not run.exists() or (path.is_file() and path.name != RUN_RECORD):
        raise BotError(f"{path} is not a run folder, a checkpoint or an exported bot")
    if checkpoint := run.last_good():
        return checkpoint
    raise BotError(f"{run.path} has no checkpoint yet; wait for one, or go on with: {run.resume_command}")


def _point_in(line: bytes) -> CurvePoint | None:
    try:
        return CurvePoint.model_validate_json(line)
    except ValidationError:
        return None
