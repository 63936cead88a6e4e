"""From a file, a variant's name or a dict, with overrides, to a checked `Config`."""

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeGuard

from golf_agents.names import parse_name
from golf_env import GolfError, load_rules
from golf_env.documents import read_document, read_value, tidy, validate
from golf_env.documents.spelling import find_name
from golf_env.errors import suggestion
from golf_env.observers import observer_for
from golf_env.rules import VARIANTS
from golf_training.config.model import Config, ConfigFile, contradiction
from golf_training.config.overrides import anchored, changed, looks_like_path, nested

ConfigLike = str | os.PathLike[str] | Mapping[str, Any] | Config

_PPO_BEFORE_ITS_KEYS = {"learned_share": 1, "delay_cost": 0, "nesterov": False, "any_rules": False}
"""How a stored run that lacks these keys has been learning."""


def load_config(config: ConfigLike, overrides: Sequence[str] = ()) -> Config:
    """Reads and checks a config: a file's path, a variant's name or a dict. Overrides are `KEY=VALUE`."""
    return resolve(read_config(config, overrides), name_of(config))


def read_config(config: ConfigLike, overrides: Sequence[str] = ()) -> ConfigFile:
    """What the user wrote, with absolute paths. The files that it names are not opened yet."""
    source = name_of(config)
    if isinstance(config, Config):
        content = config.as_file()
    elif isinstance(config, Mapping):
        content = dict(config)
    elif _is_file(config):
        content = read_document(Path(config))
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
    content = anchored(tidy(ConfigFile, content, source), folder_of(config))
    for override in overrides:
        key, equals, text = override.partition("=")
        if not equals or not key.strip():
            raise GolfError(f"--set {override}: write KEY=VALUE, such as seconds=60 or ppo.width=256")
        change = tidy(ConfigFile, nested(key, read_value(text)), "--set")
        content = changed(content, anchored(change, Path.cwd()))
    return validate(ConfigFile, content, f"{source} with --set" if overrides else source)


def resolve(written: ConfigFile, source: str) -> Config:
    """Reads the rules, and checks the keys against each other."""
    if problem := contradiction(written):
        raise GolfError(f"{source}: {problem}")
    if written.start_from:
        written = written.with_section(written.section.for_start(parse_name(written.start_from).kind))
    options = {key: getattr(written, key) for key in written.model_fields_set - {"rules", "players"}}
    try:
        rules = load_rules(written.rules, **({} if written.players is None else {"players": written.players}))
        observer_for(rules, written.observation, written.history_length)
        config = Config.model_construct(rules=rules, **options)
        if problem := config.section.contradiction(config):
            raise GolfError(problem)
    except GolfError as error:
        raise GolfError(f"{source}: {error}") from None
    for clock, steps in (
        ("evaluation_seconds", "evaluation_steps"),
        ("checkpoint_seconds", "checkpoint_steps"),
    ):
        if clock in written.model_fields_set and getattr(written, steps):
            warnings.warn(f"{source}: {clock} is unused, since {steps} takes its place", stacklevel=2)
    return config


def stored_config(content: Mapping[str, Any], source: str) -> Config:
    """The config of which `Config.as_file` gave `content`."""
    if isinstance(ppo := content.get("ppo"), Mapping):
        content = {**content, "ppo": {**_PPO_BEFORE_ITS_KEYS, **ppo}}
    return resolve(validate(ConfigFile, content, source), source)


def name_of(config: ConfigLike) -> str:
    """What errors call a config."""
    return os.fspath(config) if isinstance(config, str | os.PathLike) else "config"


def folder_of(config: ConfigLike) -> Path:
    """Where the paths in a config start from."""
    return Path(config).absolute().parent if _is_file(config) else Path.cwd()


def _is_file(config: ConfigLike) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(config, str | os.PathLike) and Path(config).exists() and not Path(config).is_dir()
