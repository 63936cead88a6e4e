"""Which config a resumed run has."""

import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from golf_env import GolfError
from golf_training.config import Config, ConfigFile, resolve
from golf_training.overrides import changed

MAY_CHANGE = (
    "seconds",
    "steps",
    "checkpoint_seconds",
    "evaluation_seconds",
    "evaluation_deals",
    "device",
    "threads",
    "address",
)


def resumed_config(stored: Config, written: ConfigFile, run: Path) -> Config:
    """The run's own config, with what `written` states. Defaults never count: they may have changed."""
    before = stored.as_file()
    stated = written.model_dump(mode="json", exclude_unset=True)
    rules = stated.pop("rules")
    if isinstance(rules, str) and Path(rules).is_absolute() and not Path(rules).exists():
        warnings.warn(f"{rules} is gone; going on with the rules stored in the run", stacklevel=2)
        rules = before["rules"]
    for key in ("start_from", "opponent"):  # The run has its own copies, so the originals may move.
        if Path(stated.get(key) or "").name == Path(before.get(key, "")).name:
            stated.pop(key, None)
    if written.algorithm != stored.algorithm and "algorithm" in stated:
        del before[stored.algorithm]
    content = {"players": stored.rules.players, **changed(before, stated), "rules": rules}
    config = resolve(ConfigFile.model_validate(content), str(run))
    old, new = ({k: v for k, v in each.as_file().items() if k not in MAY_CHANGE} for each in (stored, config))
    if differences := list(_differences(old, new)):
        more = f", and {len(differences) - 4} more" if len(differences) > 4 else ""
        raise GolfError(
            f"{run} was started with another config: {', '.join(differences[:4])}{more}. Resume it as it was"
            f" (golf train {run} --resume), or start a new run from its weights with --set start_from={run}"
        )
    return config


def _differences(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key in {**old, **new}:
        was, now = old.get(key), new.get(key)
        if isinstance(was, Mapping) and isinstance(now, Mapping):
            yield from _differences(was, now, f"{prefix}{key}.")
        elif was != now and not isinstance(was or now, Mapping):
            yield f"{prefix}{key} was {was} and is now {now}"
