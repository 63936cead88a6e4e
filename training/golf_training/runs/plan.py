"""All that a worker needs in order to learn, as plain data: workers may share no disk with the run."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from golf_agents import Bot, load
from golf_agents.bots.generalist import generalist_file
from golf_agents.bots.trained import TrainedBot
from golf_agents.names import parse_name
from golf_agents.parallel.processes import usable_cores
from golf_env import GolfError, Rules
from golf_env.documents.spelling import find_name
from golf_env.errors import suggestion
from golf_training.config import ALGORITHMS, Config
from golf_training.runs.folder import RunFolder

NetworkLike = Callable[[Rules], Any] | str
"""A function from rules to a torch module, or its name as `py:MODULE:NAME`."""
LearnerLike = type[Any] | str
"""A subclass of `Learner`, or its name as `py:MODULE:NAME`."""

AUTO_THREADS = 4
"""The most that `threads: auto` takes. The optimiser's steps are not shared, so further ones gain little."""


@dataclass
class Plan:
    config: Config
    """Its `threads` is a number, and its section has the defaults that suit the network."""
    models: dict[str, bytes]
    """The files of the trained bots that the config names, by key."""
    network: NetworkLike | None = None
    """The user's own, in place of the learner's."""
    learner: LearnerLike | None = None
    """The user's own, in place of the config's algorithm."""

    def __post_init__(self) -> None:
        if self.learner is None:
            section = self.config.section.for_network(is_own=self.network is not None)
            self.config = self.config.with_section(section)

    @classmethod
    def of(
        cls,
        config: Config,
        network: NetworkLike | None = None,
        run: RunFolder | None = None,
        learner: LearnerLike | None = None,
    ) -> Self:
        """Loads and checks the config's bots. A `run` that is resumed has its own copies of them."""
        if network is not None and config.start_from:
            raise GolfError("start_from: your network takes its place; remove it, and load weights in `make`")
        models = {}
        for key, name in config.bots().items():
            source = run.copy_path(key) if run and run.copy_path(key).exists() else name
            if model := model_of(key, source, config):
                models[key] = model
        if config.threads == "auto":
            share = 1 if config.address else usable_cores() // config.workers
            config = config.model_copy(update={"threads": min(max(share, 1), AUTO_THREADS)})
        plan = cls(config, models, network, learner)
        if run:
            run.check_inputs(models, plan.own_code)
        if config.settings and learner is None:
            raise GolfError("settings: this key is for a learner of your own; add --learner, or remove it")
        if learner and config.pool:
            raise GolfError("opponent: a list, self and past are for `algorithm: ppo`; name one bot")
        if learner and config.section != type(config.section).model_validate({}):
            raise GolfError(f"{config.algorithm}: your learner reads only `settings`; move these keys there")
        return plan

    @property
    def threads(self) -> int:
        return int(self.config.threads)

    @property
    def own_code(self) -> dict[str, str]:
        """The names of the user's `network` and `learner`, where there are any."""
        return {
            key: code if isinstance(code, str) else getattr(code, "__qualname__", type(code).__name__)
            for key, code in {"network": self.network, "learner": self.learner}.items()
            if code is not None
        }

    def bot(self, key: str) -> Bot:
        """The bot that a key of the config names."""
        name, rules = self.config.bots()[key], self.config.rules
        if key in self.models:
            return load(TrainedBot(key, self.models[key]), rules, sample=parse_name(name).samples)
        return load(name, rules)


def algorithm_named(learner: LearnerLike | None) -> str | None:
    """That of ours which is given as a learner. None for the user's own."""
    if not isinstance(learner, str) or ":" in learner:
        return None
    if name := find_name(learner, ALGORITHMS):
        return name
    raise GolfError(
        f"learner: {learner} is neither py:MODULE:NAME nor ours; {suggestion(learner, ALGORITHMS)}"
    )


def model_of(key: str, name: str | Path, config: Config) -> bytes | None:
    """The file of the bot, if it is a trained one. Weights to start from may have learned any rules."""
    starts = key == "start_from"
    if starts and config.section.plays_other_rules and parse_name(name).kind == "generalist":
        return generalist_file(config.rules, whole=True)
    try:
        bot = load(name, None if starts and parse_name(name).detail else config.rules)
        if starts and not isinstance(bot, TrainedBot):
            raise GolfError(f"{name} has no weights here; name a run, a checkpoint or an exported file")
    except GolfError as error:
        raise GolfError(f"{key}: {error}") from None
    return bot.model if isinstance(bot, TrainedBot) else None
