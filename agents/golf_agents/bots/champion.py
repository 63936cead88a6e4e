"""The trained bots that ship in the package's `champions` folder."""

import warnings
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from golf_agents.bot import Bot
from golf_agents.bots.trained import TrainedBot, read_metadata
from golf_agents.search import SearchBot
from golf_env import Rules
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


def _files(first: str) -> Iterator[Traversable]:
    if FOLDER.is_dir():
        models = [file for file in FOLDER.iterdir() if file.name.endswith(".onnx")]
        yield from sorted(models, key=lambda file: (file.name != first, file.name))
