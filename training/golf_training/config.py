"""A training config: what to train, with which algorithm, and for how long."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from golf_env import GolfError, Rules, load_rules
from golf_env.documents import read_document, read_value, validate
from golf_env.errors import suggestion
from golf_env.limits import MAX_THREADS
from golf_env.rules import VARIANTS
from golf_training.ppo.settings import PpoSettings
from golf_training.sb3.settings import Sb3Settings
from golf_training.sweep.settings import SweepSettings

DEFAULT_SECONDS = 100.0
MAX_WORKERS = 1024

ALGORITHMS = ("ppo", "sb3")
BOT_NAMES = ("random", "heuristic", "search", "champion")
OTHER_BUDGET = {"seconds": "steps", "steps": "seconds"}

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
    elif Path(config).is_file():
        content, folder = read_document(Path(config)), Path(config).absolute().parent
    elif source.lower() in VARIANTS:
        content = {"rules": source.lower()}
    else:
        hint = "" if _looks_like_path(source) else f"; {suggestion(source, VARIANTS)}"
        raise GolfError(f"{source!r} is neither a config file nor a variant{hint}")
    content = _anchored(content, folder)
    for override in overrides:
        key, equals, text = override.partition("=")
        if not equals or not key.strip():
            raise GolfError(f"--set {override}: write KEY=VALUE, such as seconds=60 or ppo.width=256")
        content = changed(content, _anchored(nested(key, read_value(text)), Path.cwd()))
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


def nested(key: str, value: Any) -> dict[str, Any]:
    """`ppo.width` and 64 as `{"ppo": {"width": 64}}`."""
    first, _, rest = key.strip().partition(".")
    return {first: nested(rest, value) if rest else value}


def changed(content: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A config's content with some changes. A budget replaces the other kind of budget."""
    replaced = {OTHER_BUDGET.get(_plain(key)) for key, value in changes.items() if value is not None}
    return _merged({key: value for key, value in content.items() if _plain(key) not in replaced}, changes)


def _merged(content: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged, spelling = dict(content), {_plain(key): key for key in content}
    for key, new in changes.items():
        old = merged.pop(spelling.get(_plain(key), key), None)
        if _plain(key) == "rules" and isinstance(new, Mapping) and isinstance(old, str | os.PathLike):
            old = {"base": old} if str(old).lower() in VARIANTS else read_document(Path(old))
        merged[key] = _merged(old, new) if isinstance(old, Mapping) and isinstance(new, Mapping) else new
    return merged


def _plain(key: object) -> str:
    return str(key).strip().lower().replace("-", "_").replace(" ", "_")


def _anchored(content: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The content with its paths taken from `folder`."""

    def anchor(value: Any, names: Sequence[str]) -> Any:
        if isinstance(value, list | tuple):
            return [anchor(item, names) for item in value]
        if isinstance(value, Rules):
            return value.as_file()
        if not isinstance(value, str | os.PathLike) or not (text := os.fspath(value).strip()):
            return value
        if isinstance(value, str) and text.lower() in names:
            return text.lower()
        path = folder / os.path.expanduser(text)  # noqa: PTH111 (Path's raises for an unknown user)
        is_path = _looks_like_path(text) or path.exists() or Path(text).exists()
        return str(path) if is_path and not text.startswith("cmd:") else text

    anchored = dict(content)
    for key, value in content.items():
        if _plain(key) == "rules":
            anchored[key] = anchor(value, VARIANTS)
        elif _plain(key) in ("start_from", "opponent", "opponents"):
            anchored[key] = anchor(value, BOT_NAMES)
        elif _plain(key) in ALGORITHMS and isinstance(value, Mapping):
            anchored[key] = _anchored(value, folder)
    return anchored


def _looks_like_path(text: str) -> bool:
    return any(mark in text for mark in "./\\")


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
