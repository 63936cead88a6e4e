"""What a resumed run goes on with, and from where. Whatever does not match is refused."""

import warnings
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from golf_agents.names import parse_name
from golf_agents.runs import Checkpoint, DamagedCheckpointError
from golf_env import GolfError
from golf_training.config import ALGORITHMS, Config, ConfigFile, resolve, stored_config
from golf_training.config.overrides import changed
from golf_training.runs.folder import RunFolder
from golf_training.runs.plan import LearnerLike, NetworkLike, Plan, model_of

RESOURCES = ("device", "threads", "address", "checkpoint_seconds", "checkpoint_steps")
MAY_CHANGE = (*RESOURCES, "seconds", "steps", "evaluation_seconds", "evaluation_steps", "evaluation_deals")


def resumed_plan(
    run: RunFolder,
    written: ConfigFile,
    network: NetworkLike | None,
    may_change: Collection[str] = MAY_CHANGE,
    learner: LearnerLike | None = None,
) -> Plan:
    """The run's own config, with what `written` states. Defaults never count: they may have changed."""
    stored = run.config()
    before, stated = stored.as_file(), written.model_dump(mode="json", exclude_unset=True)
    rules = stated.pop("rules")
    if isinstance(rules, str) and Path(rules).is_absolute() and not Path(rules).exists():
        warnings.warn(f"{rules} is gone; going on with the rules stored in the run", stacklevel=2)
        rules = before["rules"]
    if stated.get("threads") == "auto":  # A run repeats only with the same number.
        del stated["threads"]
    if written.algorithm != stored.algorithm and "algorithm" in stated:
        del before[stored.algorithm]
    content = {"players": stored.rules.players, **changed(before, stated), "rules": rules}
    config = resolve(ConfigFile.model_validate(content), str(run.path))

    same_bots = {key: name for key, name in stored.bots().items() if _same_bot(run, key, name, config)}
    config = config.with_bots(same_bots)
    if found := differences(stored, config, may_change):
        raise GolfError(
            f"{run.path} was started with another config: {found}. Resume it as it was"
            f" ({run.resume_command}), or start a new run from its weights with {run.start_from_option}"
        )
    return Plan.of(config, network, run, learner)


def starting_point(run: RunFolder, plan: Plan) -> Checkpoint | None:
    """The last checkpoint from which the run can go on. None if it has made none."""
    try:
        start = run.last_good(with_state=True)
    except DamagedCheckpointError as error:
        raise GolfError(
            f"{error}. So the run cannot go on, and nothing was changed. Restore the files, or if the weights"
            f" are sound, start a new run from them with {run.start_from_option}"
        ) from None
    if start and start.manifest.config is not None:
        saved = stored_config({**start.manifest.config, "rules": start.rules.as_file()}, str(start.path))
        if found := differences(saved, plan.config, MAY_CHANGE):
            raise GolfError(f"{run.record_path} was altered after {start.path} was saved: {found}. Undo that")
    return start


def differences(old: Config, new: Config, ignored: Collection[str]) -> str:
    """The first few, in words. Empty if there are none."""
    was, now = ({k: v for k, v in each.as_file().items() if k not in ignored} for each in (old, new))
    found = list(_differences(was, now))
    return ", ".join(found[:4]) + (f", and {len(found) - 4} more" if len(found) > 4 else "")


def _differences(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key in {**old, **new}:
        was, now = old.get(key), new.get(key)
        if isinstance(was, Mapping) and isinstance(now, Mapping):
            yield from _differences(was, now, f"{prefix}{key}.")
        elif was != now and not (key in ALGORITHMS and not prefix):
            yield f"{prefix}{key} was {was} and is now {now}"


def _same_bot(run: RunFolder, key: str, stored: str, config: Config) -> bool:
    """Whether the config names the bot of which the run has a copy. The original may have moved or gone."""
    copy, name = run.copy_path(key), config.bots().get(key)
    if name is None or not copy.exists():
        return False
    was, now = parse_name(stored), parse_name(name)
    if now.kind != "path" or now.samples != was.samples:
        return False
    try:
        if model_of(key, name, config) == copy.read_bytes():
            return True
        same, state = now == was, "has changed"
    except GolfError:
        same, state = now.label == was.label, "is gone or damaged"
    if same:
        warnings.warn(f"{key}: {now.detail} {state}; going on with the run's own copy", stacklevel=3)
    return same
