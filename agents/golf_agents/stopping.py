"""Long work that is stopped early still gives what it has."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from golf_agents.console import say

Result = TypeVar("Result")

PARTIAL = "Partial result: stopped early."
"""Heads such a result wherever people read it."""
STOPPED = "stopped early"
"""The error of a run that such a result leaves out."""


class Terminated(SystemExit):
    """What SIGTERM and SIGHUP raise in a command."""


STOPS = (KeyboardInterrupt, Terminated)


@contextmanager
def _stops_unwrapped() -> Iterator[None]:
    """A stop that comes while a library is calling back, as pydantic does, leaves it as an error's cause."""
    try:
        yield
    except Exception as error:
        cause: BaseException | None = error
        while isinstance(cause, Exception):
            cause = cause.__cause__
        if isinstance(cause, STOPS):
            raise cause from None
        raise


@contextmanager
def giving(partial: Callable[[], object]) -> Iterator[None]:
    """A stop in the block goes on its way, with what `partial` gives as its attribute of that name."""
    try:
        with _stops_unwrapped():
            yield
    except STOPS as stop:
        vars(stop)["partial"] = partial()
        raise


def reporting(work: Callable[[], Result], report: Callable[[Result], object], advice: str = "") -> None:
    """Reports the result of the work. After a stop it reports the partial one, advises, and exits."""
    try:
        with _stops_unwrapped():
            result = work()
    except STOPS as stop:
        if (partial := getattr(stop, "partial", None)) is not None:
            report(partial)
        say(f"Stopped{' before there was any result' * (partial is None)}. {advice}".strip(), err=True)
        if isinstance(stop, Terminated):
            raise
        raise SystemExit(getattr(stop, "exit_status", 128 + signal.SIGINT)) from None
    report(result)
