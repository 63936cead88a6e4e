"""The trained bots that ship in the package's `champions` folder."""

from functools import cache
from typing import NamedTuple

from golf_agents.bot import BotError
from golf_agents.bots.generalist import FOLDER, generalist_file
from golf_agents.bots.trained import TrainedBot, read_metadata
from golf_env import Rules
from golf_env.errors import suggestion
from golf_env.rules.compare import differences, obstacles


class Shipped(NamedTuple):
    model: bytes
    rules: Rules


def champion_for(rules: Rules) -> TrainedBot:
    """The champion whose rules play the same, or else the generalist."""
    for shipped in map(_shipped, sorted(_names(), key=lambda name: name != rules.base)):
        if not differences(shipped.rules, rules) and not obstacles(shipped.rules, rules):
            return _fitted(shipped, rules)
    return TrainedBot("champion", generalist_file(rules))


def champion_named(name: str, rules: Rules | None) -> TrainedBot:
    """That variant's own champion, under `rules` or else its own."""
    if name not in _names():
        raise BotError(f"champion:{name}: there is no such champion; {suggestion(name, _names())}")
    return TrainedBot(f"champion:{name}", _shipped(name).model, rules)


def generalist_for(rules: Rules) -> TrainedBot:
    return TrainedBot("generalist", generalist_file(rules))


def _fitted(shipped: Shipped, rules: Rules) -> TrainedBot:
    """A bot whose file states just those rules. Any file serves all its numbers of players."""
    if shipped.rules.as_file() | {"players": rules.players} == rules.as_file():
        return TrainedBot("champion", shipped.model, rules)

    from golf_agents.bot_file.slot_network import refitted  # It imports onnx, which other bots do not need.

    return TrainedBot("champion", refitted(shipped.model, rules))


@cache
def _names() -> list[str]:
    return sorted(file.name.removesuffix(".onnx") for file in FOLDER.iterdir() if file.name.endswith(".onnx"))


@cache
def _shipped(name: str) -> Shipped:
    model = (FOLDER / f"{name}.onnx").read_bytes()
    return Shipped(model, read_metadata(f"the champion {name}", model)[1])
