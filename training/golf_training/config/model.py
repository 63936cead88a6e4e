"""A config's keys, and how they must agree with each other."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, cast, get_args

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from golf_agents.names import parse_name
from golf_env import GolfError, Rules
from golf_env.limits import MAX_HISTORY, MAX_THREADS
from golf_env.observers import Observer, observer_for
from golf_training.config.baselines import DmcSettings, MmdSettings, NfspSettings
from golf_training.config.studies import ExperimentSettings, SweepSettings
from golf_training.recipes.settings import RecipeSettings
from golf_training.sb3.settings import Sb3Settings
from golf_training.section import Section

DEFAULT_SECONDS = 100.0
MAX_WORKERS = 1024

Algorithm = Literal["ppo", "sb3", "dmc", "nfsp", "mmd"]
ALGORITHMS: tuple[str, ...] = get_args(Algorithm)
BOT_KEYS = ("start_from", "opponent", "evaluate_against")
COPIES = ("self", "past")
"""What a list of opponents may have besides BOTs: the learner itself, and earlier copies of it."""

Name = Annotated[str, Field(min_length=1)]
Names = Annotated[tuple[Name, ...], Field(min_length=1, max_length=16)]
Observation = Literal["features", "raw", "table", "features-1", "features-2", "raw-1", "table-1"]
Seconds = Annotated[float, Field(gt=0, le=1e9)]
Steps = Annotated[int, Field(ge=1, le=10**15)]


class _Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    version: Literal[1] = 1
    """The version of this file format."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    """Decides the first weights, the cards and every random choice."""
    algorithm: Algorithm = "ppo"
    """Our self-play PPO, Stable-Baselines3's MaskablePPO, or one of the baselines."""
    objective: Literal["margin", "match"] = "margin"
    """What to learn: the margin in a deal, or the chance of winning the match."""
    observation: Observation = "features"
    """What the network reads: derived features; raw cards and a history; or only the table and a history."""
    history_length: Annotated[int, Field(ge=0, le=MAX_HISTORY)] | None = None
    """The events in the history of `raw` or `table`."""
    seconds: Seconds | None = None
    """The budget in time, without start-up and compiling. With no budget, a run takes 100 seconds."""
    steps: Steps | None = None
    """The budget in decisions, by all workers together. Such a run repeats exactly."""
    start_from: Name | None = None
    """A trained bot whose weights to start from. It may have learned other rules."""
    opponent: Name | Names | None = None
    """A bot in all the other seats; or a list, with self and past too, of which each deal draws one."""
    evaluate_against: Names = ("heuristic",)
    """The bots over which each point of the curve has a margin. The first one's is the `margin`."""
    evaluate_sampled: bool | None = None
    """Whether the curve is that of sample:RUN. By default it is, under nfsp and mmd."""
    checkpoint_seconds: Seconds = 15.0
    """The time between checkpoints."""
    checkpoint_steps: Steps | None = None
    """In its place, the steps between them, so that runs share their points."""
    evaluation_seconds: Seconds = 5.0
    """The time between evaluations."""
    evaluation_steps: Steps | None = None
    """In its place, the steps between them, so that runs share their points."""
    evaluation_deals: Annotated[int, Field(ge=100, le=10_000_000)] = 2000
    """The deals in each evaluation."""
    device: Annotated[str, Field(pattern=r"(?i)^(auto|cpu|mps|cuda(:\d{1,3})?)$")] = "auto"
    """auto, cpu, cuda, cuda:N or mps. auto is the CPU, since no GPU has been measured to be faster."""
    threads: Annotated[int, Field(ge=1, le=MAX_THREADS)] | Literal["auto"] = 1
    """The threads of each worker. auto takes this machine's cores, up to 4."""
    workers: Annotated[int, Field(ge=1, le=MAX_WORKERS)] = 1
    """Processes that learn together. More than one needs Ray."""
    address: Name | None = None
    """The Ray cluster to run on, as HOST:PORT or auto. Without it, Ray starts on this machine if needed."""
    ppo: RecipeSettings = RecipeSettings()
    """The settings of `algorithm: ppo`."""
    sb3: Sb3Settings = Sb3Settings()
    """The settings of `algorithm: sb3`."""
    dmc: DmcSettings = DmcSettings()
    """The settings of `algorithm: dmc`."""
    nfsp: NfspSettings = NfspSettings()
    """The settings of `algorithm: nfsp`."""
    mmd: MmdSettings = MmdSettings()
    """The settings of `algorithm: mmd`."""
    settings: dict[str, JsonValue] = {}
    """Plain data for a learner of your own."""
    sweep: SweepSettings | None = None
    """What `golf sweep` searches."""
    experiment: ExperimentSettings | None = None
    """What `golf experiment` compares."""

    @property
    def section(self) -> Section:
        """The settings of the `algorithm`."""
        return cast(Section, getattr(self, self.algorithm))

    def with_section(self, section: Section) -> Self:
        return self.model_copy(update={self.algorithm: section})

    @property
    def samples(self) -> bool:
        return self.section.is_mixed if self.evaluate_sampled is None else self.evaluate_sampled

    @property
    def reference(self) -> str:
        """A short name for the bot that `margin` is over."""
        return parse_name(self.evaluate_against[0]).label

    @property
    def pool(self) -> tuple[str, ...]:
        """For each entry of a list of opponents: `self`, `past`, or its key in `bots()`."""
        listed = (self.opponent,) if self.opponent in COPIES else self.opponent
        entries = _by_key("opponent", listed) if isinstance(listed, tuple) else {}
        return tuple(name if name in COPIES else key for key, name in entries.items())

    def bots(self) -> dict[str, str]:
        """The BOTs that the config names, by key. In a list, a bot's place is the last part of its key."""
        named = _by_key(f"{self.algorithm}.opponents", getattr(self.section, "opponents", None))
        for key in BOT_KEYS:
            named |= _by_key(key, getattr(self, key))
        return {k: name for k, name in named.items() if not (k.startswith("opponent") and name in COPIES)}


class ConfigFile(_Options):
    """A golf-env training config."""

    rules: Name | dict[Any, Any]
    """A variant's name, a rules file's path from this file's folder, or the content of a rules file."""
    players: int | None = None
    """The number of players to train for most, and to evaluate with. By default, that of the rules."""


class Config(_Options):
    """A checked config with its rules read in. Make one with `load_config`."""

    rules: Rules

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if problem := contradiction(self) or self.section.contradiction(self):
            raise ValueError(problem)
        return self

    @property
    def observer(self) -> Observer:
        return observer_for(self.rules, self.observation, self.history_length)

    @property
    def uses_ray(self) -> bool:
        return self.workers > 1 or self.address is not None

    def with_bots(self, bots: Mapping[str, str]) -> Self:
        """With other names for some keys of `bots()`."""

        def renamed(key: str, value: str | tuple[str, ...]) -> str | tuple[str, ...]:
            names = tuple(bots.get(*entry) for entry in _by_key(key, value).items())
            return names if isinstance(value, tuple) else names[0]

        config = self.model_copy(
            update={k: renamed(k, value) for k in BOT_KEYS if (value := getattr(self, k))}
        )
        if pool := getattr(self.section, "opponents", None):
            change = {"opponents": renamed(f"{self.algorithm}.opponents", pool)}
            return config.with_section(self.section.model_copy(update=change))
        return config

    def progress(self, steps: int, seconds: float) -> float:
        """The share of the budget that is spent."""
        return min(1.0, steps / self.steps if self.steps else seconds / (self.seconds or DEFAULT_SECONDS))

    def as_file(self) -> dict[str, Any]:
        """The content of a config file that states everything, and so depends on no default."""
        content = self.model_dump(
            mode="json", exclude={"rules", *ALGORITHMS} - {self.algorithm}, exclude_none=True
        )
        if not self.steps:
            content["seconds"] = self.seconds or DEFAULT_SECONDS
        if self.evaluation_steps:
            del content["evaluation_seconds"]
        if self.checkpoint_steps:
            del content["checkpoint_seconds"]
        if not self.settings:
            del content["settings"]
        return {"rules": self.rules.as_file(), **content}


def json_schema() -> dict[str, Any]:
    """The JSON Schema of a config file as people write it."""
    return ConfigFile.model_json_schema()


def contradiction(options: _Options) -> str | None:
    if options.seconds and options.steps:
        return "seconds, steps: give one budget, not both"
    for unused in set(ALGORITHMS) - {options.algorithm}:
        if getattr(options, unused).model_fields_set:
            return f"{unused}: this section is for `algorithm: {unused}`; remove it, or choose that algorithm"
    if options.pool and options.algorithm != "ppo":
        return "opponent: a list, self and past are for `algorithm: ppo`; name one bot"
    if len(set(options.evaluate_against)) < len(options.evaluate_against):
        return "evaluate_against: a bot is listed twice; keep one of the two"
    for key, bot in options.bots().items():
        try:
            if parse_name(bot).runs_code:
                return f"{key}: a config may not start a program or run code; name a built-in or trained bot"
        except GolfError as error:
            return f"{key}: {error}"
    return None


def _by_key(key: str, value: str | tuple[str, ...] | None) -> dict[str, str]:
    if isinstance(value, str):
        return {key: value}
    return {f"{key}.{place}": name for place, name in enumerate(value or ())}
