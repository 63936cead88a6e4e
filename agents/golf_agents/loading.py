"""From a BOT as users name it to a `Bot`."""

import os
from collections.abc import Callable
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path

from golf_agents.bot import Bot, BotError
from golf_agents.bots.champion import champion_for
from golf_agents.bots.difficulty import DIFFICULTIES, LEVELS, FallibleBot
from golf_agents.bots.heuristic import HeuristicBot
from golf_agents.bots.process import ProcessBot
from golf_agents.bots.random import RandomBot
from golf_agents.bots.trained import TrainedBot, read_metadata
from golf_agents.search import SearchBot
from golf_env import Rules, RulesLike, load_rules
from golf_env.arrays import Ints
from golf_env.errors import suggestion
from golf_env.tables import Decisions, Seed

BotLike = str | os.PathLike[str] | Bot
Maker = Callable[[Rules], Bot]

MAX_MODEL_BYTES = 256 << 20

_NAMED: dict[str, Maker] = {
    "random": RandomBot,
    "heuristic": HeuristicBot,
    "search": SearchBot,
    "champion": champion_for,
}


def load(
    bot: BotLike,
    rules: RulesLike | None = None,
    *,
    seed: Seed = None,
    sample: bool = False,
    difficulty: str = "hard",
) -> Bot:
    """Loads `random`, `heuristic`, `search`, `champion`, `cmd:COMMAND`, a run, a checkpoint or a bot file.

    Without `rules` a trained bot plays its own, and any other needs them in each view. With `sample`
    it draws its moves by their probabilities. `difficulty` is `easy`, `medium` or `hard`.
    """
    if difficulty not in DIFFICULTIES:
        raise BotError(f"difficulty: {difficulty!r} is unknown; {suggestion(difficulty, DIFFICULTIES)}")
    asked = None if rules is None else load_rules(rules)
    if isinstance(bot, Bot):
        loaded = bot if asked is None else bot.under(asked)
        loaded.samples |= sample
    else:
        maker, own_rules = _source(bot)
        asked = asked or own_rules
        loaded = _AnyRulesBot(str(bot), None) if asked is None else maker(asked)
        loaded.maker, loaded.samples = maker, sample or bot == "random"
    if seed is not None:
        loaded.seed(seed)
    return FallibleBot(loaded, LEVELS[difficulty]) if difficulty in LEVELS else loaded


def read_model(path: Path) -> bytes:
    """The ONNX model in an exported file, or made from a run or a checkpoint."""
    if not os.path.exists(path):  # noqa: PTH110 (pathlib's raises for a name that is too long)
        raise BotError(f"{str(path)!r} is neither a bot's name nor a file; {suggestion(path, _NAMED)}")
    if path.is_dir() or path.suffix in (".safetensors", ".json"):
        return _export(path)
    if not path.is_file():
        raise BotError(f"{path} is not a regular file")
    if path.stat().st_size > MAX_MODEL_BYTES:
        raise BotError(f"{path} is too large for a bot: the limit is {MAX_MODEL_BYTES >> 20} MiB")
    return path.read_bytes()


def _source(bot: str | os.PathLike[str]) -> tuple[Maker, Rules | None]:
    """What makes the bot for given rules, and the rules that it was trained for."""
    if not isinstance(bot, str | os.PathLike) or bot == "":
        raise BotError(f"{bot!r} is not a bot; give a path, or {suggestion('', _NAMED)}")
    if isinstance(bot, str) and bot in _NAMED:
        return _NAMED[bot], None
    if isinstance(bot, str) and bot.startswith("cmd:"):
        return partial(ProcessBot, bot.removeprefix("cmd:")), None
    name, model = os.fspath(bot), read_model(Path(os.path.expanduser(bot)))  # noqa: PTH111 (likewise)
    return partial(TrainedBot, name, model), read_metadata(name, model)[1]


def _export(path: Path) -> bytes:
    try:
        return bytes(entry_points(group="golf_agents.loaders")["checkpoint"].load()(path))
    except ModuleNotFoundError as error:
        raise BotError(
            f"{path}: playing a run or a checkpoint needs {error.name}. Install golf-env's `train` extra"
            " (pip install '.[train]'), or use the file that `golf export` makes of it"
        ) from None


class _AnyRulesBot(Bot):
    """A bot that was loaded without rules. Its siblings do all its work."""

    def choose(self, decisions: Decisions) -> Ints:
        return self.under(self.rules).choose(decisions)
