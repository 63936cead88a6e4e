"""`golf experiment`: every setting with every seed. Running it again goes on where it stopped."""

import os
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import NamedTuple

from golf_agents.console import say
from golf_agents.reports.files import prepare_results
from golf_agents.runs.fingerprint import Fingerprint, check_alike
from golf_agents.stopping import STOPPED, giving
from golf_env import GolfError
from golf_env.locks import locked
from golf_training.config import Config, ConfigFile, ConfigLike, folder_of, name_of, read_config
from golf_training.config.studies import ExperimentSettings
from golf_training.experiments.comparison import Comparison, RunResult, compare
from golf_training.experiments.contenders import Contender, code_behind, contenders
from golf_training.experiments.points import Point, configured, errors_of, label_of, spelt_right
from golf_training.experiments.results import FILES, stored_errors, write_results
from golf_training.experiments.trials import Outcome, Trial, as_trial, run_trials
from golf_training.runs.folder import RunFolder
from golf_training.runs.plan import LearnerLike, NetworkLike, Plan
from golf_training.runs.resuming import RESOURCES, resumed_plan
from golf_training.runs.training import checked, is_finished

POINTS = 20
"""Of each curve, if the config has a budget in steps and does not say when to evaluate."""

AS_CONFIGURED = "as configured"

_Wanted = tuple[str, Point, Config, RunFolder, Contender]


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
    learners: Sequence[LearnerLike] = (),
    networks: Sequence[NetworkLike] = (),
    overrides: Sequence[str] = (),
    overwrite: bool = False,
) -> tuple[Comparison, list[Path]]:
    """Returns the results, and the files in `out` that have them."""
    written, folder, compared = read_config(config, overrides), Path(out), contenders(learners, networks)
    stored = [RunFolder(path.parent) for path in folder.glob("runs/*/seed-*/run.json")]
    with errors_of(name_of(config)):
        wanted = list(_wanted(written, compared, folder_of(config), folder / "runs"))
        code = code_behind(compared, [each[2].rules for each in wanted])
        fingerprint = Fingerprint(folder, stored, code)
        entries = _entries(wanted, same_defaults=not fingerprint.changes)
    with locked(folder):
        if others := sorted({run.path.parent for run in stored} - {each.run.path.parent for each in entries}):
            raise GolfError(f"{others[0]} is a setting of another experiment; choose another --out")
        ours = bool(stored) and (folder / FILES[0]).exists()  # Those can be made again from the runs.
        prepare_results(folder, FILES, ours or overwrite)
        errors = stored_errors(folder) if ours and fingerprint.changes else {}  # No new try would compare.
        outcomes = {
            at: Outcome([], errors[e.run.path]) for at, e in enumerate(entries) if e.run.path in errors
        }
        for place, entry in enumerate(entries):
            if is_finished(entry.run, entry.plan.config) and (curve := entry.run.final_curve()):
                outcomes[place] = Outcome(curve)
        _check_alike(entries)
        fingerprint.check(adds_runs=len(outcomes) < len(entries))

        def results() -> tuple[Comparison, list[Path]] | None:
            if not (comparison := compare(list(_results(entries, outcomes)))).settings:
                return None
            return comparison, write_results(comparison, folder, ours or overwrite)

        with giving(results):
            _train(entries, outcomes)
        _check_alike(entries)
        failed = [outcome.error for outcome in outcomes.values() if outcome.error]
        if (found := results()) is None:
            raise GolfError(f"no run finished. The first one's error: {failed[0]}")
        if failed:
            warnings.warn(f"{len(failed)} of {len(entries)} runs failed, and are left out", stacklevel=2)
        return found


def _wanted(
    written: ConfigFile, compared: list[Contender], paths_from: Path, runs: Path
) -> Iterator[_Wanted]:
    if written.experiment is None and len(compared) == 1:
        raise GolfError(
            "experiment: add this section, such as `experiment: {seeds: 3, vary: {ppo.width: [64, 128]}}`"
        )
    section = written.experiment or ExperimentSettings()
    points, seeds = _points(section), range(written.seed, written.seed + section.seeds)
    if "algorithm" in points[0] and "learner" in compared[0].labels:
        raise GolfError("experiment.vary.algorithm: --learner takes its place; give each algorithm as one")
    unread = set.intersection(*(each.unread for each in compared))
    if idle := [key for key in points[0] if key.partition(".")[0] in unread]:
        raise GolfError(f"experiment.vary.{idle[0]}: no --learner reads this key; remove it")
    for contender in compared:
        settings = {label_of(own := contender.part_of(point)): own for point in points}
        for (setting, point), seed in product(settings.items(), seeds):
            changes = {key: value for key, value in point.items() if key not in contender.labels}
            changes |= {"seed": seed, **({"algorithm": contender.algorithm} if contender.algorithm else {})}
            with errors_of(f"experiment: {setting or AS_CONFIGURED}"):
                config = as_trial(configured(written, changes, paths_from, contender.unread - unread))
            run = RunFolder(runs / _folder_name(setting) / f"seed-{seed}")
            values = {**contender.labels, **dict.fromkeys(points[0]), **point}
            yield setting or AS_CONFIGURED, values, _with_shared_points(config), run, contender


def _entries(wanted: list[_Wanted], *, same_defaults: bool) -> list[_Entry]:
    """Checks every run before any is trained. One that exists must be what the config asks for."""
    entries, new = [], dict[str, Plan]()
    for setting, point, config, run, (_, _, learner, network) in wanted:
        with errors_of(f"experiment: {setting}"):
            if run.exists():
                stated = config.model_dump(mode="json", exclude_unset=True)
                asked = config.as_file() if same_defaults else stated | {"rules": config.rules.as_file()}
                plan = resumed_plan(run, ConfigFile.model_validate(asked), network, RESOURCES, learner)
                if plan.own_code != (trained := run.own_code()):
                    names = " and ".join(f"the {key} {name}" for key, name in trained.items())
                    raise GolfError(f"{run.path} trained {names}; choose another --out")
                config = plan.config.model_copy(update={"address": config.address})
            else:
                plan = new[setting] = new.get(setting) or checked(Plan.of(config, network, learner=learner))
        entries.append(_Entry(setting, point, replace(plan, config=config), run))
    return entries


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


def _check_alike(entries: list[_Entry]) -> None:
    plans = [entry.plan for entry in entries]
    bots = ((p.config.bots()[key], p.config.rules, model) for p in plans for key, model in p.models.items())
    check_alike([entry.run for entry in entries if entry.run.record_path.exists()], bots)


def _train(entries: list[_Entry], outcomes: dict[int, Outcome]) -> None:
    """Adds the missing outcomes, seed by seed, so that every setting has some early on."""
    waiting = sorted(
        set(range(len(entries))) - outcomes.keys(), key=lambda at: (entries[at].plan.config.seed, at)
    )
    over = entries[0].plan.config.reference
    say(f"{len(entries)} runs, of which {len(outcomes)} are finished. Margins are over {over}.", err=True)
    trials = [Trial(entries[place].plan, entries[place].run.path) for place in waiting]
    with closing(run_trials(trials)) as finished:
        for position, outcome in finished:
            outcomes[waiting[position]], entry = outcome, entries[waiting[position]]
            say(f"{outcome!s:>14}   {entry.setting}, seed {entry.plan.config.seed}", err=True)


def _results(entries: list[_Entry], outcomes: dict[int, Outcome]) -> Iterator[RunResult]:
    """A setting's seeds count up to its first unfinished one, since the quickest runs are not typical."""
    stopped = set()
    for place, (setting, point, plan, run) in enumerate(entries):
        if place not in outcomes:
            stopped.add(setting)
        outcome = Outcome([], STOPPED) if setting in stopped else outcomes[place]
        yield RunResult(setting, point, plan.config, run.path, *outcome)
