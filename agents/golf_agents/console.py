"""How commands write for people, so that no name can steer the terminal or fail to print."""

import codecs
import io
import random
import re
import sys
from collections.abc import Iterator

_stream = random.getstate()  # Importing rich takes a number from the program's own stream.
import rich.console  # noqa: E402
from rich.segment import Segment  # noqa: E402

random.setstate(_stream)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_IN_ASCII = {"±": "+/-", "\N{MULTIPLICATION SIGN}": "x", "\N{HORIZONTAL ELLIPSIS}": "."}


class Console(rich.console.Console):  # noqa: TID251
    """Prints text as it is, whatever brackets or colons it has, but for control characters."""

    def __init__(self, *, stderr: bool = False, quiet: bool = False, soft_wrap: bool = False) -> None:
        super().__init__(
            stderr=stderr, quiet=quiet, soft_wrap=soft_wrap, markup=False, highlight=False, emoji=False
        )

    def render(
        self, renderable: rich.console.RenderableType, options: rich.console.ConsoleOptions | None = None
    ) -> Iterator[Segment]:
        for segment in super().render(renderable, options):
            yield segment if segment.control else segment._replace(text=_CONTROL.sub("", segment.text))


def say(text: str, *, err: bool = False) -> None:
    """Prints lines at once, unwrapped."""
    print(printable(text), file=sys.stderr if err else sys.stdout, flush=True)


def printable(text: str) -> str:
    """The text with its control characters spelt out, but for tabs and newlines."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def prepare_streams() -> None:
    """Output spells out what its encoding lacks. Piped input is UTF-8, with or without a byte order mark."""
    codecs.register_error("golf", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="golf")
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _IN_ASCII.get(character, ascii(character)[1:-1]), error.start + 1
