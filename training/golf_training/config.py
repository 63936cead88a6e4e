"""A training config: what to train, with which algorithm, and for how long."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from golf_env import GolfError, Rules, load_rules
from golf_env.documents import read_document, read_value, tidy, validate
from golf_env.documents.spelling import find_name
from golf_env.errors import suggestion
from golf_env.limits import MAX_THREADS
from golf_env.rules import VARIANTS
from golf_training.experiments.settings import SweepSettings
from golf_training.overrides import anchored, changed, looks_like_path, nested
from golf_training.ppo.settings import PpoSettings
from golf_training.sb3.settings import Sb3Settings

DEFAULT_SECONDS = 100.0
MAX_WORKERS = 1024

ALGORITHMS = ("ppo", "sb3")

Seconds = Annotated[float, Field(gt=0, le=1e9)]


class _Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    version: Literal[1] = 1
    """The version of this file format."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    """Decides the first weights, the cards and every random choice."""
    algorithm: Literal["ppo", "sb3"] = "ppo"
    """Our self-play PPO, or Stable-Baselines3's MaskablePPO."""
    seconds: Seconds | None = None
    """The budget in time, without start-up and compiling. With no budget, a run takes 100 seconds."""
    steps: Annotated[int, Field(ge=1, le=10**15)] | None = None
    """The budget in decisions, by all workers together. Such a run repeats exactly."""
    start_from: Annotated[str, Field(min_length=1)] | None = None
    """A trained bot whose weights to start from. It may have learned other rules."""
    opponent: Annotated[str, Field(min_length=1)] | None = None
    """A bot to train against, in all the other seats."""
    checkpoint_seconds: Seconds = 15.0
    """The time between checkpoints."""
    evaluation_seconds: Seconds = 5.0
    """The time between evaluations against heuristic."""
    evaluation_deals: Annotated[int, Field(ge=100, le=10_000_000)] = 2000
    """The deals in each of them. The final one has five times as many."""
    device: Annotated[str, Field(pattern=r"(?i)^(auto|cpu|mps|cuda(:\d{1,3})?)$")] = "auto"
    """auto, cpu, cuda, cuda:N or mps. auto takes a CUDA GPU if there is one."""
    threads: Annotated[int, Field(ge=1, le=MAX_THREADS)] = 1
    """Torch's threads in each worker."""
    workers: Annotated[int, Field(ge=1, le=MAX_WORKERS)] = 1
    """Processes that learn together. More than one needs Ray."""
    address: Annotated[str, Field(min_length=1)] | None = None
    """The Ray cluster to run on, as HOST:PORT or auto. Without it, Ray starts on this machine if needed."""
    ppo: PpoSettings = PpoSettings()
    """The settings of `algorithm: ppo`."""
    sb3: Sb3Settings = Sb3Settings()
    """The settings of `algorithm: sb3`."""
    sweep: SweepSettings | None = None
    """What `golf sweep` searches."""


class ConfigFile(_Options):
    """A golf-env training config."""

    rules: Annotated[str, Field(min_length=1)] | dict[Any, Any]
    """A variant's name, a rules file's path from this file's folder, or the content of a rules file."""
    players: int | None = None
    """The number of players to train for most, and to evaluate with. By default, that of the rules."""


class Config(_Options):
    """A checked config with its rules read in. Make one with `load_config`."""

    rules: Rules

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if problem := _contradiction(self):
            raise ValueError(problem)
        return self

    @property
    def uses_ray(self) -> bool:
        return self.workers > 1 or self.address is not None

    def progress(self, steps: int, seconds: float) -> float:
        """The share of the budget that is spent."""
        return min(1.0, steps / self.steps if self.steps else seconds / (self.seconds or DEFAULT_SECONDS))

    def as_file(self) -> dict[str, Any]:
        """The content of a config file that states everything, and so depends on no default."""
        content = self.model_dump(mode="json", exclude={"rules", *ALGORITHMS} - {self.algorithm})
        if not self.steps:
            content["seconds"] = self.seconds or DEFAULT_SECONDS
        stated = {key: value for key, value in content.items() if value is not None}
        return {"rules": self.rules.as_file(), **stated}


ConfigLike = str | os.PathLike[str] | Mapping[str, Any] | Config


def load_config(config: ConfigLike, overrides: Sequence[str] = ()) -> Config:
    """Reads and checks a config: a file's path, a variant's name or a dict. Overrides are `KEY=VALUE`."""
    return resolve(read_config(config, overrides), name_of(config))


def read_config(config: ConfigLike, overrides: Sequence[str] = ()) -> ConfigFile:
    """What the user wrote, with absolute paths. The files that it names are not opened yet."""
    source, folder = name_of(config), Path.cwd()
    if isinstance(config, Config):
        content = config.as_file()
    elif isinstance(config, Mapping):
        content = dict(config)
    elif Path(config).exists() and not Path(config).is_dir():
        content, folder = read_document(Path(config)), Path(config).absolute().parent
    elif variant := find_name(source, VARIANTS):
        content = {"rules": variant}
    elif source and Path(source).is_dir():
        raise GolfError(f"{source} is a folder, not a config; to go on with a run there, add --resume")
    elif looks_like_path(source):
        raise GolfError(f"{source}: there is no such config file")
    else:
        raise GolfError(f"{source!r} is neither a config file nor a variant; {suggestion(source, VARIANTS)}")
    if "base" in content and "rules" not in content:  # A rules file is as complete as a variant's name.
        content = {"rules": content}
    content = anchored(tidy(ConfigFile, content, source), folder)
    for override in overrides:
        key, equals, text = override.partition("=")
        if not equals or not key.strip():
            raise GolfError(f"--set {override}: write KEY=VALUE, such as seconds=60 or ppo.width=256")
        change = tidy(ConfigFile, nested(key, read_value(text)), "--set")
        content = changed(content, anchored(change, Path.cwd()))
    return validate(ConfigFile, content, f"{source} with --set" if overrides else source)


def resolve(written: ConfigFile, source: str) -> Config:
    """Reads the rules, and checks the keys against each other."""
    if problem := _contradiction(written):
        raise GolfError(f"{source}: {problem}")
    try:
        rules = load_rules(written.rules, **({} if written.players is None else {"players": written.players}))
    except GolfError as error:
        raise GolfError(f"{source}: {error}") from None
    options = {key: getattr(written, key) for key in written.model_fields_set - {"rules", "players"}}
    return Config(rules=rules, **options)


def json_schema() -> dict[str, Any]:
    """The JSON Schema of a config file as people write it."""
    return ConfigFile.model_json_schema()


def name_of(config: ConfigLike) -> str:
    """What errors call a config."""
    return os.fspath(config) if isinstance(config, str | os.PathLike) else "config"


def _contradiction(options: _Options) -> str | None:
    if options.seconds and options.steps:
        return "seconds, steps: give one budget, not both"
    for unused in set(ALGORITHMS) - {options.algorithm}:
        if getattr(options, unused).model_fields_set:
            return f"{unused}: this section is for `algorithm: {unused}`; remove it, or choose that algorithm"
    if options.algorithm == "sb3" and options.workers > 1:
        return "workers: `algorithm: sb3` runs in one process; use `algorithm: ppo` for more"
    if options.algorithm == "ppo":
        ppo = options.ppo
        if ppo.tables < options.workers:
            return f"ppo.tables: {ppo.tables} are too few to share among {options.workers} workers"
        if ppo.batch < 2 * ppo.minibatches * options.workers:
            return "ppo.batch: it leaves a worker under two decisions a minibatch; raise it"
    bots = [("start_from", options.start_from), ("opponent", options.opponent)]
    for key, bot in [*bots, *(("sb3.opponents", bot) for bot in options.sb3.opponents)]:
        if bot and bot.lower().startswith("cmd:"):
            return f"{key}: a config may not start a program; name a built-in or a trained bot"
    return None
