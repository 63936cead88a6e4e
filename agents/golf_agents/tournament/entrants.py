"""The bots that take part in a tournament, with the checkpoints and learning curves of runs."""

import os
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError

from golf_agents.bot import Bot, BotError
from golf_agents.loading import BotLike

MAX_ENTRANTS = 64


class Entrant(NamedTuple):
    name: str
    bot: BotLike
    run: str | None = None
    """The run that it is, or is a checkpoint of."""
    steps: int | None = None


class CurvePoint(BaseModel):
    """A run's margin against `heuristic` at one time: a line of its `evaluations.jsonl`."""

    model_config = ConfigDict(allow_inf_nan=False)

    steps: int
    margin: float
    margin_ci95: float


def entrants_of(bots: Sequence[BotLike], checkpoints: bool) -> list[Entrant]:
    """A run stands for its last checkpoint, or with `checkpoints` for all. A lone run meets `heuristic`."""
    if len(bots) == 1 and _checkpoints(bots[0]):
        bots, checkpoints = [bots[0], "heuristic"], True
    entrants = []
    for bot in bots:
        name, folders = bot.name if isinstance(bot, Bot) else os.fspath(bot), _checkpoints(bot)
        if folders and checkpoints:
            run = Path(name).resolve().name
            entrants += [Entrant(f"{run}@{int(path.name)}", path, name, int(path.name)) for path in folders]
        else:
            entrants.append(Entrant(name, bot, name if folders else None))
    if len(entrants) < 2:
        raise BotError("a tournament needs two or more bots, or one run folder that has checkpoints")
    if len(entrants) > MAX_ENTRANTS:
        raise BotError(f"a tournament takes at most {MAX_ENTRANTS} bots, and these are {len(entrants)}")
    return _named_apart(entrants)


def learning_curve(run: str) -> list[CurvePoint]:
    path, points = Path(run) / "evaluations.jsonl", []
    for number, line in enumerate(path.read_bytes().splitlines() if path.is_file() else (), 1):
        try:
            points.append(CurvePoint.model_validate_json(line))
        except ValidationError:
            warnings.warn(f"{path}: line {number} is damaged, and left out of the curve", stacklevel=2)
    return points


def _checkpoints(bot: BotLike) -> list[Path]:
    if isinstance(bot, Bot) or not os.path.isdir(bot):  # noqa: PTH112 (pathlib's raises for a long name)
        return []
    folders = (path for path in Path(bot, "checkpoints").glob("*") if path.name.isdecimal() and path.is_dir())
    return sorted(folders, key=lambda path: int(path.name))


def _named_apart(entrants: list[Entrant]) -> list[Entrant]:
    seen: Counter[str] = Counter()
    for position, entrant in enumerate(entrants):
        seen[entrant.name] += 1
        if seen[entrant.name] > 1:
            entrants[position] = entrant._replace(name=f"{entrant.name} ({seen[entrant.name]})")
    return entrants
