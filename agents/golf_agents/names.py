"""The one parser of BOT names."""

import os
from pathlib import Path
from typing import NamedTuple

from golf_agents.bot import BotError
from golf_env.documents.spelling import find_name, shown

BUILT_IN = ("random", "heuristic", "search", "champion", "generalist")
BOT_HELP = (
    f"{', '.join(BUILT_IN)}, champion:NAME, a run, a checkpoint, a bot file, py:MODULE:NAME or cmd:COMMAND."
    " sample:BOT draws its moves."
)

_WITH_DETAIL = ("champion", "py", "cmd")


class BotName(NamedTuple):
    """`str` of it is its usual spelling."""

    kind: str
    """One of `BUILT_IN`, or `py`, `cmd` or `path`."""
    detail: str = ""
    """The path, or what follows the kind's colon."""
    samples: bool = False

    def __str__(self) -> str:
        words = ("sample" if self.samples else "", "" if self.kind == "path" else self.kind, self.detail)
        return ":".join(filter(None, words))

    @property
    def runs_code(self) -> bool:
        """Such a name is taken from the command line and from Python, never from a config or a request."""
        return self.kind in ("py", "cmd")

    @property
    def label(self) -> str:
        """A short name, which gives away neither a folder nor a command."""
        if self.kind == "path":
            return str(self._replace(detail=Path(self.detail).name.removesuffix(".onnx") or "bot"))
        return str(self._replace(detail="") if self.kind == "cmd" else self)


def parse_name(bot: str | os.PathLike[str]) -> BotName:
    """Loads nothing. A `Path` is always a path, and so is any text that is no other kind."""
    if isinstance(bot, os.PathLike):
        return BotName("path", os.fspath(bot))
    if callable(bot):
        raise BotError(f"{shown(bot)} is not a bot; golf_agents.from_policy or from_function makes one of it")
    if not isinstance(bot, str) or not bot.strip():
        raise BotError(f"{shown(bot)} is not a bot; give a path, or choose from {', '.join(BUILT_IN)}")
    prefix, colon, rest = bot.partition(":")
    kind = find_name(prefix, ("sample", *_WITH_DETAIL)) if colon else None
    if kind and not rest.strip():
        raise BotError(f"{kind}: needs more after its colon. A BOT is {BOT_HELP}")
    if kind == "sample":
        if find_name(rest.partition(":")[0], ["sample"]) and ":" in rest:
            raise BotError("sample: is given twice; write it once, as in sample:champion")
        return parse_name(rest.lstrip())._replace(samples=True)
    if kind:
        return BotName(kind, rest.strip())
    built_in = find_name(bot, BUILT_IN)
    if built_in and (built_in == bot or not os.path.exists(bot)):  # noqa: PTH110 (pathlib's can raise)
        return BotName(built_in)
    return BotName("path", bot)
