"""From a BOT as users name it to a `Bot`."""

import os
from collections.abc import Callable
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path

from golf_agents.bot import Bot, BotError, read_difficulty
from golf_agents.bots.champion import champion_for, champion_named, generalist_for
from golf_agents.bots.heuristic import HeuristicBot
from golf_agents.bots.process import ProcessBot
from golf_agents.bots.random import RandomBot
from golf_agents.bots.trained import TrainedBot, read_metadata
from golf_agents.names import BUILT_IN, BotName, parse_name
from golf_agents.runs import Checkpoint, find_checkpoint
from golf_agents.search import SearchBot
from golf_agents.user_code import blamed_on, import_named
from golf_env import Rules, RulesLike, load_rules
from golf_env.arrays import Ints
from golf_env.errors import suggestion
from golf_env.tables import Decisions, Seed

BotLike = str | os.PathLike[str] | Bot
Maker = Callable[[Rules], Bot]

MAX_MODEL_BYTES = 256 << 20


_MAKERS: dict[str, Maker] = {
    "random": RandomBot,
    "heuristic": HeuristicBot,
    "search": SearchBot,
    "champion": champion_for,
    "generalist": generalist_for,
}


def load(
    bot: BotLike,
    rules: RulesLike | None = None,
    *,
    seed: Seed = None,
    sample: bool = False,
    difficulty: str | float | None = None,
) -> Bot:
    """Loads a BOT as docs/bots.md names them. Given a `Bot` and an option, it returns a copy.

    Without `rules` a trained bot plays its own, and any other needs them in each view. With `sample`
    it draws its moves by their probabilities. `difficulty` is from 0 to 1, or `easy`, `medium` or `hard`.
    """
    level = None if difficulty is None else read_difficulty(difficulty)
    asked = None if rules is None else load_rules(rules)
    if isinstance(bot, Bot):
        loaded = bot if asked is None else bot.under(asked)
        if sample or seed is not None or level not in (None, 1):
            loaded = loaded.twin(sample=sample)
    else:
        name = parse_name(bot)
        loaded = load_named(name._replace(samples=name.samples or sample), asked)
    if seed is not None:
        loaded.seed(seed)
    return loaded if level is None else loaded.at(level)


def load_named(name: BotName, rules: Rules | None, alias: str | None = None) -> Bot:
    """A trained bot's later messages call it `alias`, if that is given, and not by its path."""
    maker, own_rules = _source(name, alias)
    rules = rules or own_rules
    bot = _AnyRulesBot(alias or str(name), None) if rules is None else maker(rules)
    bot.maker = maker
    bot.samples |= name.samples
    return bot


def read_model(path: Path) -> tuple[bytes, str | None]:
    """The ONNX model in an exported file, or made from a run or a checkpoint; and the checkpoint's digest."""
    if not os.path.exists(path):  # noqa: PTH110 (pathlib's raises for a name that is too long)
        raise BotError(f"{str(path)!r} is neither a bot's name nor a file; {suggestion(path, BUILT_IN)}")
    if path.is_dir() or path.suffix in (".safetensors", ".json"):
        checkpoint = find_checkpoint(path)
        return _export(checkpoint), checkpoint.sha256
    if not path.is_file():
        raise BotError(f"{path} is not a regular file")
    if path.stat().st_size > MAX_MODEL_BYTES:
        raise BotError(f"{path} is too large for a bot: the limit is {MAX_MODEL_BYTES >> 20} MiB")
    return path.read_bytes(), None


def _source(name: BotName, alias: str | None) -> tuple[Maker, Rules | None]:
    """What makes the bot for given rules, and the rules that it has of its own."""
    if name.kind == "cmd":
        return partial(ProcessBot, name.detail), None
    if name.kind == "py":
        found = import_named(f"py:{name.detail}")
        return partial(_users_bot, name), found.own_rules if isinstance(found, Bot) else None
    if name.kind == "path":
        model, digest = read_model(Path(os.path.expanduser(name.detail)))  # noqa: PTH111 (likewise)
        maker = partial(TrainedBot, alias or name.detail, model, digest=digest)
        return maker, read_metadata(name.detail, model)[1]
    if name.detail:
        return partial(champion_named, name.detail), champion_named(name.detail, None).rules
    return _MAKERS[name.kind], None


def _users_bot(name: BotName, rules: Rules) -> Bot:
    bot = import_named(f"py:{name.detail}")
    if callable(bot) and not isinstance(bot, Bot):
        with blamed_on(f"{name}, called with the rules,"):
            bot = bot(rules)
    if not isinstance(bot, Bot):
        raise BotError(
            f"{name} gives {type(bot).__name__}; name a Bot, or a function from rules to a Bot."
            " golf_agents.from_policy and from_function make one"
        )
    return bot.under(rules).twin(sample=name.samples)


def _export(checkpoint: Checkpoint) -> bytes:
    try:
        return bytes(entry_points(group="golf_agents.loaders")["checkpoint"].load()(checkpoint))
    except ModuleNotFoundError as error:
        raise BotError(
            f"{checkpoint.path}: playing a run or a checkpoint needs {error.name}. Install golf-env's `train`"
            " extra (pip install '.[train]'), or use the file that `golf export` makes of it"
        ) from None


class _AnyRulesBot(Bot):
    """A bot that was loaded without rules. Its siblings do all its work."""

    def choose(self, decisions: Decisions) -> Ints:
        return self.under(self.rules).choose(decisions)
