"""The bots that were named at start. A request picks one by its name here, and can load nothing."""

import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from typing import Any, NamedTuple

from golf_agents.answer import Answer
from golf_agents.bot import Bot, BotError, read_difficulty
from golf_agents.loading import load_named
from golf_agents.names import parse_name
from golf_env import GolfError, RulesLike, ViewError, load_rules
from golf_env.documents.spelling import find_name, read_name, shown
from golf_env.tables import Seed
from golf_env.views.schema import ViewForm

MAX_FIELDS = 256

_GIVEN_NAME = re.compile(r"([\w.-]+)=(.+)", re.DOTALL)


class Request(NamedTuple):
    bot: str
    view: Any
    """The rest of what was sent, with a `difficulty`."""
    warnings: tuple[str, ...] = ()

    def reply(self, answer: Answer) -> dict[str, Any]:
        return replace(answer, warnings=[*self.warnings, *answer.warnings]).as_json()


class Roster:
    """The first of `bots` answers requests that name none."""

    def __init__(self, bots: Mapping[str, Bot], difficulty: str | float = "hard") -> None:
        self.bots, self.difficulty = dict(bots), read_difficulty(difficulty)
        self._readers: dict[str, Callable[[object], Any]] = {
            "bot": self._read_name,
            "difficulty": partial(read_difficulty, error=ViewError),
        }

    def read(self, sent: object) -> Request:
        """Parts a request's own fields, in any case, from the view.

        A near miss of one is refused where it would have chosen otherwise, and is else a warning.
        """
        chosen: dict[str, Any] = {"bot": next(iter(self.bots)), "difficulty": self.difficulty}
        if not isinstance(sent, dict):
            return Request(chosen["bot"], sent)
        if len(sent) > MAX_FIELDS:
            raise ViewError(f"view: it has {len(sent):,} fields, and the limit is {MAX_FIELDS}")
        view, warnings = dict(sent), []
        others = [key for key in sent if key not in ViewForm.model_fields]
        for field, read in self._readers.items():
            if key := field if field in sent else find_name(field, others):
                value = view.pop(key)
                chosen[field] = chosen[field] if value is None else read(value)
                continue
            for key in others:
                misspelt = f"{shown(key)} is not a field; did you mean {field!r}?"
                is_near = get_close_matches(field, [key[:40].lower()], cutoff=0.8)
                if (is_near or field in key.lower()) and _chooses_other(read, sent[key], chosen[field]):
                    raise ViewError(f"view: {misspelt}")
                if is_near:
                    warnings.append(misspelt)
        return Request(chosen["bot"], view | {"difficulty": chosen["difficulty"]}, tuple(warnings))

    def close(self) -> None:
        for bot in self.bots.values():
            bot.close()

    def _read_name(self, spelling: object) -> str:
        try:
            return read_name(spelling, self.bots)
        except GolfError as error:
            raise ViewError(f"bot: {error}") from None


def load_bots(
    entries: Sequence[str], rules: RulesLike | None, *, seed: Seed = None, sample: bool = False
) -> dict[str, Bot]:
    """Each entry is a BOT or NAME=BOT. Clients read the bots' messages, so those name no path."""
    asked = None if rules is None else load_rules(rules)
    bots: dict[str, Bot] = {}
    for entry in entries:
        name, bot = _named(entry)
        if name in bots:
            raise BotError(f"two bots would be called {name!r}; name them, as in: first={bot}")
        parsed = parse_name(bot)
        bots[name] = load_named(parsed._replace(samples=parsed.samples or sample), asked, alias=name)
        bots[name].seed(seed)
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


def _chooses_other(read: Callable[[object], Any], value: object, chosen: object) -> bool:
    try:
        return bool(read(value) != chosen)
    except GolfError:
        return False
