"""A point is a value for each of some keys. From the points of a sweep or an experiment to configs."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from golf_env import GolfError
from golf_env.documents import tidy
from golf_env.documents.spelling import find_name
from golf_training.config import ALGORITHMS, Config, ConfigFile, load_config
from golf_training.config.overrides import anchored, changed, nested

Point = dict[str, Any]

NEVER_VARIED = ("workers", "address", "threads", "device", "evaluate_against", "sweep", "experiment")
"""All trials get the same resources, and are measured alike."""


def configured(
    base: ConfigFile, point: Mapping[str, Any], folder: Path = Path(), unread: Collection[str] = ()
) -> Config:
    """`base` with those values and without the `unread` keys, as one run. Paths start from `folder`."""
    content = base.model_dump(mode="json", exclude_unset=True, exclude={"sweep", "experiment"})
    for key, value in point.items():
        content = changed(content, anchored(nested(key, value), folder.absolute()))
    if "algorithm" in point:  # The config may then have a section for each.
        content = {k: v for k, v in content.items() if k not in ALGORITHMS or k == point["algorithm"]}
    return load_config({key: value for key, value in content.items() if key not in unread})


def spelt_right(key: str, value: Any, fixed: Collection[str]) -> tuple[str, Any]:
    """A key and its value as a config spells them. `fixed` are further keys that may not be varied."""
    names, content = [], tidy(ConfigFile, nested(key, value), "config")
    if content.keys() & {*NEVER_VARIED, *fixed} or find_name(key, ALGORITHMS) or not content:
        raise GolfError("this key cannot be searched or varied")
    for _ in key.split(".", 4):
        [(name, content)] = content.items()
        names.append(name)
    return ".".join(names), content


def label_of(point: Mapping[str, Any], style: str = "") -> str:
    """`style` is the format of fractions."""
    return " ".join(
        f"{key}={value:{style}}" if isinstance(value, float) else f"{key}={value}"
        for key, value in point.items()
    )


@contextmanager
def errors_of(place: str) -> Iterator[None]:
    try:
        yield
    except GolfError as error:
        raise GolfError(f"{place}: {str(error).removeprefix('config: ')}") from None
