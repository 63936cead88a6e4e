"""The errors that bad input raises. The command line prints them and exits with status 2."""

from collections.abc import Iterable
from difflib import get_close_matches


class GolfError(ValueError):
    """Bad input. The message names the cause and the fix."""


class RulesError(GolfError):
    """Rules that cannot be read or played."""


class IllegalMoveError(GolfError):
    """A move that the seat does not have now. Nothing was changed."""


class ViewError(GolfError):
    """A view that is malformed, incomplete or impossible."""


def suggestion(word: object, choices: Iterable[str]) -> str:
    """The end of a message about a wrong name: the nearest right one, or else all of them."""
    names = list(choices)
    nearest = get_close_matches(str(word).lower(), names, n=1)
    return f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(names)}"
