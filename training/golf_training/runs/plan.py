"""All that a worker needs in order to learn, as plain data: workers may share no disk with the run."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from golf_agents import Bot, load
from golf_agents.bots.trained import TrainedBot
from golf_env import GolfError, Rules
from golf_training.config import Config


@dataclass(frozen=True)
class Plan:
    config: Config
    models: dict[str, bytes]
    """The ONNX models of the trained bots that `start_from` and `opponent` name, by key."""

    @classmethod
    def of(cls, config: Config, run: Path | None = None) -> Self:
        """Loads and checks the config's bots. A run that is resumed has its own copies of them."""
        models = {}
        readers: dict[str, Callable[[str, Rules], Bot]] = {"start_from": _start, "opponent": load}
        for key, read in readers.items():
            if name := getattr(config, key):
                if run and (copy := run / f"{key}.onnx").exists():
                    name = str(copy)
                try:
                    bot = read(name, config.rules)
                except GolfError as error:
                    raise GolfError(f"{key}: {error}") from None
                if isinstance(bot, TrainedBot):
                    models[key] = bot.model
        return cls(config, models)


def _start(name: str, rules: Rules) -> Bot:
    """The bot under its own rules, whatever they are."""
    if name == "champion":
        with warnings.catch_warnings(action="ignore"):  # That `search` stands in for a missing champion.
            candidates = [load(name, rules), load(name, rules.base)]
    else:
        candidates = [load(name)]
    for bot in candidates:
        if isinstance(bot, TrainedBot):
            return bot
    raise GolfError(f"{name} has no weights here; name a run, a checkpoint or an exported file")
