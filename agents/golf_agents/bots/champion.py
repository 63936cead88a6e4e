"""The trained bots that ship in the package's `champions` folder."""

import warnings
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from golf_agents.bot import Bot, BotError
from golf_agents.bots.trained import TrainedBot, read_metadata
from golf_agents.search import SearchBot
from golf_env import Rules
from golf_env.errors import suggestion
from golf_env.rules.compare import differences, obstacles

FOLDER = files("golf_agents") / "champions"


def champion_for(rules: Rules) -> Bot:
    """The champion whose rules play the same; without one, `search`."""
    for file in _files(first=f"{rules.base}.onnx"):
        model = file.read_bytes()
        _, trained_for = read_metadata(f"the champion {file.name}", model)
        if not differences(trained_for, rules) and not obstacles(trained_for, rules):
            return TrainedBot("champion", model, rules)
    warnings.warn(
        "no champion was trained for these rules, so `search` plays; `golf train` makes a bot for them",
        stacklevel=2,
    )
    return SearchBot(rules)


def champion_named(name: str, rules: Rules | None) -> Bot:
    """That variant's own champion, under `rules` or else its own."""
    files = {file.name.removesuffix(".onnx"): file for file in _files(first="")}
    if name not in files:
        raise BotError(f"champion:{name}: there is no such champion; {suggestion(name, files)}")
    return TrainedBot(f"champion:{name}", files[name].read_bytes(), rules)


def generalist_for(rules: Rules) -> Bot:
    """The one network that plays any rules without powers or `exchange_sets`."""
    raise BotError("generalist: this installation lacks its file; use `champion`")


def _files(first: str) -> Iterator[Traversable]:
    if FOLDER.is_dir():
        models = [file for file in FOLDER.iterdir() if file.name.endswith(".onnx")]
        yield from sorted(models, key=lambda file: (file.name != first, file.name))
