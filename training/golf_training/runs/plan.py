"""All that a worker needs in order to learn, as plain data: workers may share no disk with the run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from golf_agents import load
from golf_agents.trained import TrainedBot
from golf_env import GolfError, Rules, load_rules
from golf_training.config import BOT_NAMES, Config


@dataclass(frozen=True)
class Plan:
    config: Config
    models: dict[str, bytes]
    """The ONNX models of the trained bots that `start_from` and `opponent` name, by key."""

    @classmethod
    def new(cls, config: Config) -> Self:
        models = {}
        if config.start_from:
            models["start_from"] = _start(config.start_from, config.rules).model
        if config.opponent and isinstance(opponent := load(config.opponent, config.rules), TrainedBot):
            models["opponent"] = opponent.model
        return cls(config, models)

    @classmethod
    def stored(cls, config: Config, run: Path) -> Self:
        """With the run's own copies of those bots."""
        copies = {key: run / f"{key}.onnx" for key in ("start_from", "opponent") if getattr(config, key)}
        return cls(config, {key: path.read_bytes() for key, path in copies.items() if path.exists()})


def _start(name: str, rules: Rules) -> TrainedBot:
    """The bot under its own rules, whatever they are. House rules take the champion of their base."""
    bot = load(name, load_rules(rules.base) if name in BOT_NAMES else None)
    if not isinstance(bot, TrainedBot):
        raise GolfError(f"start_from: {name} has no weights; name a run, a checkpoint or an exported file")
    return bot
