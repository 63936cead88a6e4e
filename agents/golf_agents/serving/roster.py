"""The bots that were named at start. A request picks one by its name here, and can load nothing."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from golf_agents.bot import Bot, BotError
from golf_agents.bots.difficulty import DIFFICULTIES
from golf_agents.loading import load
from golf_agents.names import parse_name
from golf_env import GolfError, RulesLike, ViewError
from golf_env.documents.spelling import read_name
from golf_env.tables import Seed

_GIVEN_NAME = re.compile(r"([\w.-]+)=(.+)", re.DOTALL)


class Choice(NamedTuple):
    name: str
    bot: Bot


class Roster:
    """Each of `bots` at every difficulty. The first one answers requests that name none."""

    def __init__(self, bots: Mapping[str, Bot], difficulty: str = "hard") -> None:
        self.bots, self.difficulty = dict(bots), _one_of("difficulty", difficulty, DIFFICULTIES)
        self._choices = {
            (name, level): Choice(name, load(bot, difficulty=level))
            for name, bot in bots.items()
            for level in DIFFICULTIES
        }

    def choose(self, request: object) -> Choice:
        fields = request if isinstance(request, dict) else {}
        name, level = fields.get("bot"), fields.get("difficulty")
        return self._choices[
            next(iter(self.bots)) if name is None else _one_of("bot", name, list(self.bots)),
            self.difficulty if level is None else _one_of("difficulty", level, DIFFICULTIES),
        ]

    def close(self) -> None:
        for choice in self._choices.values():
            choice.bot.close()


def load_bots(
    entries: Sequence[str], rules: RulesLike | None, *, seed: Seed = None, sample: bool = False
) -> dict[str, Bot]:
    """Each entry is a BOT or NAME=BOT."""
    bots: dict[str, Bot] = {}
    for entry in entries:
        name, bot = _named(entry)
        if name in bots:
            raise BotError(f"two bots would be called {name!r}; name them, as in: first={bot}")
        bots[name] = load(bot, rules, seed=seed, sample=sample)
    return bots


def decode(request: bytes) -> Any:
    try:
        return json.loads(request.rstrip(b"\r\n"))
    except RecursionError:
        raise ViewError("view: nested too deeply") from None
    except UnicodeDecodeError:
        raise ViewError("view: not UTF-8 text") from None
    except ValueError as error:
        raise ViewError(f"view: not JSON ({error})") from None


def _named(entry: str) -> tuple[str, str]:
    given = _GIVEN_NAME.fullmatch(entry)
    if given and not os.path.exists(entry):  # noqa: PTH110 (pathlib's raises for a name that is too long)
        return given[1], given[2]
    return parse_name(entry).label, entry


def _one_of(field: str, spelling: object, names: Sequence[str]) -> str:
    try:
        return str(spelling) if spelling in names else read_name(spelling, names)
    except GolfError as error:
        raise ViewError(f"{field}: {error}") from None
