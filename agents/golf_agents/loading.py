"""From a BOT as users name it to a `Bot`."""

import os
from importlib.metadata import entry_points
from pathlib import Path

from golf_agents.baselines import HeuristicBot, RandomBot
from golf_agents.bot import Bot, BotError
from golf_agents.trained import TrainedBot
from golf_env import RulesLike, load_rules
from golf_env.errors import suggestion
from golf_env.tables import Seed

BotLike = str | os.PathLike[str] | Bot

_NAMED = {"random": RandomBot, "heuristic": HeuristicBot}


def load(bot: BotLike, rules: RulesLike | None = None, *, seed: Seed = None) -> Bot:
    """Loads a bot by its name or path. A trained bot knows its rules; the others need `rules`."""
    if isinstance(bot, Bot):
        return bot
    if isinstance(bot, str) and bot in _NAMED:
        if rules is None:
            raise BotError(f"{bot} plays any rules, so say which")
        loaded: Bot = _NAMED[bot](load_rules(rules))
    else:
        loaded = TrainedBot(str(bot), read_model(Path(bot)))
    loaded.seed(seed)
    return loaded


def read_model(path: Path) -> bytes:
    """The ONNX model in an exported file, or made from a run or a checkpoint."""
    if not path.exists():
        raise BotError(f"{str(path)!r} is neither a bot's name nor a file; {suggestion(path, _NAMED)}")
    if path.is_file() and path.suffix not in (".safetensors", ".json"):
        return path.read_bytes()
    return bytes(entry_points(group="golf_agents.loaders")["checkpoint"].load()(path))
