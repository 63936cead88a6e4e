"""What `reset` takes as `options`."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from golf_env.errors import GolfError, suggestion


def read_options(options: Mapping[str, Any] | None, known: Sequence[str] = ("deck",)) -> Mapping[str, Any]:
    """An unknown option is only warned of, since libraries' checkers pass options of their own."""
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise GolfError(f'options: give a dict, such as {{"deck": ranks}}, not {options!r:.80}')
    for name in options:
        if name not in known:
            warnings.warn(f"reset ignores the option {name!r}; {suggestion(name, known)}", stacklevel=3)
    return options
