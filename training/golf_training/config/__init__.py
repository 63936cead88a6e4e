"""A training config: what to train, with which algorithm, and for how long."""

from golf_training.config.model import ALGORITHMS, DEFAULT_SECONDS, Config, ConfigFile, json_schema
from golf_training.config.reading import (
    ConfigLike,
    folder_of,
    load_config,
    name_of,
    read_config,
    resolve,
    stored_config,
)

__all__ = [
    "ALGORITHMS",
    "DEFAULT_SECONDS",
    "Config",
    "ConfigFile",
    "ConfigLike",
    "folder_of",
    "json_schema",
    "load_config",
    "name_of",
    "read_config",
    "resolve",
    "stored_config",
]
