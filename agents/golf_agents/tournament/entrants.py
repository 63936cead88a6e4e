"""The bots that take part in a tournament. A run may stand for all its checkpoints."""

import os
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from golf_agents.bot import Bot, BotError
from golf_agents.loading import BotLike, load
from golf_agents.names import parse_name
from golf_agents.runs import CurvePoint, DamagedCheckpointError, Run

MAX_ENTRANTS = 64


class Entrant(NamedTuple):
    name: str
    bot: BotLike
    run: str | None = None
    """The run that it is, or is a checkpoint of."""
    steps: int | None = None


def entrants_of(bots: Sequence[BotLike], checkpoints: bool) -> list[Entrant]:
    """A run stands for its last checkpoint, or with `checkpoints` for all. A lone run meets `heuristic`."""
    if len(bots) == 1 and _run_of(bots[0]):
        bots, checkpoints = [bots[0], "heuristic"], True
    entrants: list[Entrant] = []
    for bot in bots:
        name, run = bot.name if isinstance(bot, Bot) else os.fspath(bot), _run_of(bot)
        if run and checkpoints:
            entrants += _checkpoints(run, name, samples=isinstance(bot, str) and parse_name(bot).samples)
        else:
            entrants.append(Entrant(name, bot, name if run else None))
        if len(entrants) > MAX_ENTRANTS:
            raise BotError(f"a tournament takes at most {MAX_ENTRANTS} bots, and these are more")
    if len(entrants) < 2:
        raise BotError("a tournament needs two or more bots, or one run folder that has checkpoints")
    return _named_apart(entrants)


def curves_of(entrants: Sequence[Entrant]) -> dict[str, list[CurvePoint]]:
    names = dict.fromkeys(entrant.run for entrant in entrants if entrant.run is not None)
    return {name: run.curve() for name in names if (run := _run_of(name))}


def _run_of(bot: BotLike) -> Run | None:
    if isinstance(bot, Bot) or (name := parse_name(bot)).kind != "path":
        return None
    run = Run(Path(os.path.expanduser(name.detail)))  # noqa: PTH111 (pathlib's raises for an unknown user)
    return run if run.exists() and run.checkpoints() else None


def _checkpoints(run: Run, name: str, *, samples: bool) -> Iterator[Entrant]:
    """They are loaded at once, since a live run thins them. One that it has thinned already is left out."""
    title = ("sample:" if samples else "") + run.path.resolve().name
    for path in run.checkpoints():
        try:
            yield Entrant(f"{title}@{int(path.name)}", load(path, sample=samples), name, int(path.name))
        except DamagedCheckpointError as error:
            if path.exists():
                warnings.warn(f"{error}; it is left out", stacklevel=2)
        except BotError:
            if path.exists():
                raise


def _named_apart(entrants: list[Entrant]) -> list[Entrant]:
    seen: Counter[str] = Counter()
    for position, entrant in enumerate(entrants):
        seen[entrant.name] += 1
        if seen[entrant.name] > 1:
            entrants[position] = entrant._replace(name=f"{entrant.name} ({seen[entrant.name]})")
    return entrants
