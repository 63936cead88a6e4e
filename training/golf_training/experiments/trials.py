"""From ranges to Ray Tune's search space, and from a point in it to a config."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

from golf_env import GolfError
from golf_env.documents import tidy
from golf_training.config import ALGORITHMS, Config, ConfigFile, load_config
from golf_training.experiments.settings import Range
from golf_training.overrides import changed, nested

NOT_SEARCHED = (
    "rules",
    "players",
    "workers",
    "address",
    "threads",
    "device",
    "start_from",
    "opponent",
    "sweep",
)
"""Margins under other rules do not compare, and all trials get the same bots and resources."""


def configured(base: Config, point: Mapping[str, Any]) -> Config:
    """`base` with those values, and without its `sweep` section."""
    content = {key: value for key, value in base.as_file().items() if key != "sweep"}
    for key, value in point.items():
        content = changed(content, nested(key, value))
    return load_config(content)


def _spelt_right(key: str) -> str:
    names, content = [], tidy(ConfigFile, nested(key, None), "config")
    while content:
        [(name, content)] = content.items()
        names.append(name)
    return ".".join(names)


def _value_of(config: Config, key: str) -> Any:
    return reduce(getattr, key.split("."), config)


def search_space(base: Config, ranges: Mapping[str, Range], source: str) -> dict[str, Any]:
    """Checks every choice and every range's ends, so that a mistake does not cost a trial."""
    from ray import tune

    space = {}
    for written, span in ranges.items():
        try:
            key = _spelt_right(written)
            if key.partition(".")[0] in NOT_SEARCHED or key in ALGORITHMS:
                raise GolfError("this key cannot be searched")
            tried = [configured(base, {key: value}) for value in span.choices or (span.low, span.high)]
        except GolfError as error:
            cause = str(error).removeprefix("config: ")
            raise GolfError(f"{source}: sweep.ranges.{written}: {cause}") from None
        values = [_value_of(config, key) for config in tried]
        if span.choices:
            space[key] = tune.choice(values)
        elif isinstance(values[0], int):
            space[key] = (tune.lograndint if span.log else tune.randint)(values[0], values[1] + 1)
        else:
            space[key] = (tune.loguniform if span.log else tune.uniform)(*values)
    return space
