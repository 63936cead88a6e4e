"""Holds Ctrl-C and SIGTERM back until the run has been saved."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

IMPATIENCE_SECONDS = 1.0
"""A second Ctrl-C this long after the first stops at once. Wrappers such as `timeout` send two together."""


class Interrupted(KeyboardInterrupt):
    """A signal ended a run, which can be resumed."""

    def __init__(self, message: str, number: int) -> None:
        super().__init__(message)
        self.exit_status = 128 + number


@contextmanager
def signals_noted(noted: list[int]) -> Iterator[None]:
    """Adds the signals' numbers to `noted`, in place of their usual effect. Only the main thread gets any."""
    first = 0.0

    def note(number: int, _frame: object) -> None:
        nonlocal first
        if not noted:
            first = time.monotonic()
        elif number == signal.SIGINT and time.monotonic() - first > IMPATIENCE_SECONDS:
            raise KeyboardInterrupt
        noted.append(number)

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.signal(number, note) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
