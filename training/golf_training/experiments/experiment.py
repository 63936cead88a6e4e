"""`golf experiment`: every setting with every seed. Running it again goes on where it stopped."""

import os
import re
import warnings
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import NamedTuple

from golf_agents.console import say
from golf_env import GolfError
from golf_env.locks import locked
from golf_training.config import Config, ConfigFile, ConfigLike, folder_of, name_of, read_config
from golf_training.experiments.comparison import Comparison, RunResult, compare
from golf_training.experiments.points import Point, configured, errors_of, label_of, spelt_right
from golf_training.experiments.results import write_results
from golf_training.experiments.settings import ExperimentSettings
from golf_training.experiments.trials import Outcome, Trial, as_trial, run_trials
from golf_training.runs.folder import RunFolder
from golf_training.runs.plan import NetworkLike, Plan
from golf_training.runs.resuming import RESOURCES, resumed_plan
from golf_training.runs.training import checked, is_finished

POINTS = 20
"""Of each curve, if the config has a budget in steps and does not say when to evaluate."""


class _Entry(NamedTuple):
    """One run of the experiment."""

    setting: str
    point: Point
    plan: Plan
    run: RunFolder


def run_experiment(
    config: ConfigLike,
    out: str | os.PathLike[str],
    *,
    network: NetworkLike | None = None,
    overrides: Sequence[str] = (),
) -> tuple[Comparison, list[Path]]:
    """Returns the results, and the files in `out` that have them."""
    written, folder = read_config(config, overrides), Path(out)
    if "nesterov" not in written.ppo.model_fields_set and _has_plain_momentum(folder / "runs"):
        warnings.warn(f"ppo.nesterov: going on with false, which the runs in {folder} have", stacklevel=2)
        written = read_config(config, [*overrides, "ppo.nesterov=false"])
    with errors_of(name_of(config)):
        entries = _entries(written, folder_of(config), folder / "runs", network)
    with locked(folder):
        _refuse_other_runs(folder / "runs", entries)
        outcomes = _train(entries)
        runs = [
            RunResult(entry.setting, entry.point, entry.plan.config, entry.run.path, *outcome)
            for entry, outcome in zip(entries, outcomes, strict=True)
        ]
        if failed := [run for run in runs if run.error]:
            if len(failed) == len(runs):
                raise GolfError(f"no run finished. The first one's error: {failed[0].error}")
            warnings.warn(f"{len(failed)} of {len(runs)} runs failed, and are left out", stacklevel=2)
        comparison = compare(runs)
        return comparison, write_results(comparison, folder)


def _stored(runs: Path) -> list[RunFolder]:
    return [RunFolder(path.parent) for path in runs.glob("*/seed-*/run.json")]


def _has_plain_momentum(runs: Path) -> bool:
    """As runs from before `ppo.nesterov` do. The missing ones must learn the same way, to compare."""
    configs = (run.config() for run in _stored(runs))
    return {config.ppo.nesterov for config in configs if config.algorithm == "ppo"} == {False}


def _entries(written: ConfigFile, paths_from: Path, runs: Path, network: NetworkLike | None) -> list[_Entry]:
    """Checks every run before any is trained."""
    if (section := written.experiment) is None:
        raise GolfError(
            "experiment: add this section, such as `experiment: {seeds: 3, vary: {ppo.width: [64, 128]}}`"
        )
    entries = []
    for point in _points(section):
        setting, new = label_of(point) or "as configured", None
        for seed in range(written.seed, written.seed + section.seeds):
            with errors_of(f"experiment: {setting}"):
                config = _with_shared_points(
                    as_trial(configured(written, {**point, "seed": seed}, paths_from))
                )
                run = RunFolder(runs / _folder_name(setting) / f"seed-{seed}")
                if run.exists():
                    plan = _going_on(run, config, network)
                else:
                    plan = new = replace(new, config=config) if new else checked(Plan.of(config, network))
            entries.append(_Entry(setting, point, plan, run))
    return entries


def _going_on(run: RunFolder, config: Config, network: NetworkLike | None) -> Plan:
    """A run that is finished is never trained again, so nothing that would change its result may differ."""
    plan = resumed_plan(run, ConfigFile.model_validate(config.as_file()), network, RESOURCES)
    if plan.network_name != run.network_name():
        raise GolfError(f"{run.path} trained the network {run.network_name()}; choose another --out")
    return replace(plan, config=plan.config.model_copy(update={"address": config.address}))


def _points(section: ExperimentSettings) -> list[Point]:
    varied = {}
    for written, values in section.vary.items():
        with errors_of(f"experiment.vary.{written}"):
            keys, spelt = zip(*(spelt_right(written, value, fixed=["seed"]) for value in values), strict=True)
            if keys[0] in varied or len(set(map(str, spelt))) < len(spelt):
                raise GolfError("this key, or one of its values, is given twice; keep one of the two")
        varied[keys[0]] = spelt
    return [dict(zip(varied, values, strict=True)) for values in product(*varied.values())]


def _with_shared_points(config: Config) -> Config:
    if config.steps and not {"evaluation_steps", "evaluation_seconds"} & config.model_fields_set:
        return config.model_copy(update={"evaluation_steps": max(config.steps // POINTS, 1)})
    return config


def _folder_name(setting: str) -> str:
    """The setting itself where every file system can hold that; otherwise with a digest to tell it apart."""
    name = setting.replace(" ", ",") if "=" in setting else "default"
    safe = re.sub(r"[^a-z0-9_.,=+-]", "_", name.lower())[:80].rstrip(".")
    return name if safe == name else f"{safe}-{sha256(ascii(setting).encode()).hexdigest()[:8]}"


def _refuse_other_runs(runs: Path, entries: list[_Entry]) -> None:
    """Their results would be replaced by this experiment's."""
    settings = {entry.run.path.parent for entry in entries}
    if others := sorted({run.path.parent for run in _stored(runs)} - settings):
        raise GolfError(f"{others[0]} is a setting of another experiment; choose another --out")


def _train(entries: list[_Entry]) -> list[Outcome]:
    outcomes = {
        place: Outcome(curve)
        for place, entry in enumerate(entries)
        if is_finished(entry.run, entry.plan.config) and (curve := entry.run.final_curve())
    }
    waiting = [place for place in range(len(entries)) if place not in outcomes]
    say(f"{len(entries)} runs, of which {len(outcomes)} are finished. Margins are over heuristic.", err=True)
    trials = [Trial(entries[place].plan, entries[place].run.path) for place in waiting]
    with closing(run_trials(trials)) as finished:
        for position, outcome in finished:
            outcomes[waiting[position]], entry = outcome, entries[waiting[position]]
            say(f"{outcome!s:>14}   {entry.setting}, seed {entry.plan.config.seed}", err=True)
    return [outcomes[place] for place in range(len(entries))]
