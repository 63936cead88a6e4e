"""Imports and calls the user's own Python, so that a fault in it is a message that says where."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from importlib import import_module, invalidate_caches
from pathlib import Path
from typing import Any

from golf_agents.bot import BotError
from golf_env.errors import suggestion

_NOT_THE_USERS = ("golf_agents", "golf_training", "importlib")


class BotCodeError(BotError):
    """The user's function or program failed. The message may quote its paths and its output."""


def import_named(name: str) -> Any:
    """What `py:MODULE:NAME` names, imported with the working folder on the path."""
    prefix, *parts = (part.strip() for part in name.split(":"))
    words = ".".join(parts).split(".")
    if (
        prefix.lower() != "py"
        or len(parts) != 2
        or not all(word.replace("-", "_").isidentifier() for word in words)
    ):
        raise BotError(f"{name} is not py:MODULE:NAME; for `make` in bots/mine.py, write py:bots.mine:make")
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, folder)
    invalidate_caches()
    try:
        with blamed_on(name):
            module = import_module(parts[0].removesuffix(".py"))
    except SystemExit:
        raise BotError(
            f"{name} exits when imported; put its script under `if __name__ == '__main__':`"
        ) from None
    try:
        return reduce(getattr, parts[1].split("."), module)
    except AttributeError:
        public = [each for each in vars(module) if not each.startswith("_")]
        raise BotError(f"{name}: {parts[0]} has no {parts[1]}; {suggestion(parts[1], public)}") from None


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Turns an exception into a `BotCodeError` with the first line of the user's that led to it."""
    try:
        yield
    except Exception as error:
        frames = traceback.walk_tb(error.__traceback__)
        places = (
            f" ({frame.f_code.co_filename}, line {line})"
            for frame, line in frames
            if frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_THE_USERS
        )
        raise BotCodeError(f"{name} raised {type(error).__name__}: {error}{next(places, '')}") from error
