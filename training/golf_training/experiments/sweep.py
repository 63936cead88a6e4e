"""Runs a sweep's trials on Ray Tune, and writes what they found."""

import csv
import io
import os
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from ray import tune
from ray.tune.search.basic_variant import BasicVariantGenerator

from golf_env import GolfError
from golf_env.files import write_atomically
from golf_env.rules.loading import short_form
from golf_training.config import Config, ConfigLike, load_config, name_of
from golf_training.experiments.trials import configured, search_space
from golf_training.parallel.cluster import connect, cores, wants_gpus
from golf_training.runs.plan import Plan
from golf_training.runs.training import default_folder, train

FIGURES = ("margin", "margin_ci95", "steps", "seconds", "error")


def search(
    config: ConfigLike, out: str | os.PathLike[str] | None = None, *, overrides: Sequence[str] = ()
) -> Path:
    """Trains with settings drawn from the config's ranges. Returns the path of the best config."""
    source, base = name_of(config), load_config(config, overrides)
    if base.sweep is None:
        raise GolfError(
            f"{source}: sweep: add this section, such as"
            " `sweep: {trials: 8, ranges: {ppo.learning_rate: {low: 0.002, high: 0.02, log: true}}}`"
        )
    if base.workers > 1:
        raise GolfError(f"{source}: workers: a sweep runs one-worker trials side by side; remove this key")
    space, plan = search_space(base, base.sweep.ranges, source), Plan.of(base)
    folder = Path(out) if out else default_folder(source)
    if (folder / "trials.csv").exists() or (folder / "best.yaml").exists():
        raise GolfError(f"{folder} already holds a sweep; choose another --out")

    with connect(base.address), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        if cores() < base.threads:
            raise GolfError(f"{source}: threads: a trial needs {base.threads} cores, and Ray has {cores()}")
        resources = {"cpu": base.threads, "gpu": int(wants_gpus(base.device, 1))}
        folder.mkdir(parents=True, exist_ok=True)
        print(f"Sweeping {folder}: {base.sweep.trials} trials, by margin over heuristic.", flush=True)
        results = _Results(base, folder)
        tune.Tuner(
            tune.with_resources(tune.with_parameters(_trial, plan=plan), resources),
            param_space=space,
            tune_config=tune.TuneConfig(
                num_samples=base.sweep.trials, search_alg=BasicVariantGenerator(random_state=base.seed)
            ),
            run_config=tune.RunConfig(
                storage_path=scratch,
                verbose=0,
                callbacks=[results],
                failure_config=tune.FailureConfig(max_failures=2),
            ),
        ).fit()
    if len(results.rows) < base.sweep.trials:
        warnings.warn(f"stopped after {len(results.rows)} of {base.sweep.trials} trials", stacklevel=2)
    if not (folder / "best.yaml").exists():
        raise GolfError(f"no trial finished; {folder / 'trials.csv'} has their errors, if any")
    return folder / "best.yaml"


def _trial(point: dict[str, Any], plan: Plan) -> dict[str, Any]:
    """An ordinary run, in a folder of the node's own that is then deleted."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        copies = {key: Path(scratch, f"{key}.onnx") for key in plan.models}
        for key, path in copies.items():
            path.write_bytes(plan.models[key])
        try:
            config = configured(plan.config, {**point, **copies, "address": None})
            result = train(config, Path(scratch, "run"), quiet=True)
        except GolfError as error:  # Such as divergence, which is a finding and not worth a retry.
            return {"error": str(error).partition(". ")[0]}
    return {name: getattr(result, name) for name in FIGURES if name != "error"}


class _Results(tune.Callback):  # type: ignore[misc]
    """Rewrites the results after each trial, so that a sweep cut short keeps what it found."""

    def __init__(self, base: Config, folder: Path) -> None:
        self._base, self._folder = base, folder
        self.rows: list[dict[str, Any]] = []

    def on_trial_complete(self, iteration: int, trials: Any, trial: Any, **_info: Any) -> None:
        figures = {name: trial.last_result[name] for name in FIGURES if name in trial.last_result}
        self._add(trial.config, figures)

    def on_trial_error(self, iteration: int, trials: Any, trial: Any, **_info: Any) -> None:
        self._add(trial.config, {"error": str(trial.get_error()).strip().rpartition("\n")[2]})

    def _add(self, point: dict[str, Any], figures: dict[str, Any]) -> None:
        shown = (
            f"{key}={value:.3g}" if isinstance(value, float) else f"{key}={value}"
            for key, value in point.items()
        )
        outcome = figures.get("error") or f"{figures['margin']:+8.2f} +/- {figures['margin_ci95']:.2f}"
        print(f"{outcome}   {' '.join(shown)}", flush=True)

        self.rows.append(row := {**figures, **point})
        self.rows.sort(key=lambda each: -each.get("margin", float("-inf")))
        table = io.StringIO()
        writer = csv.DictWriter(table, list(dict.fromkeys([*point, *FIGURES])))
        writer.writeheader()
        writer.writerows(self.rows)
        write_atomically(self._folder / "trials.csv", table.getvalue().encode())
        if row is self.rows[0] and "margin" in row:
            best = configured(self._base, point)
            options = {key: value for key, value in best.as_file().items() if key != "rules"}
            content = {"rules": short_form(best.rules), "players": best.rules.players, **options}
            write_atomically(self._folder / "best.yaml", yaml.safe_dump(content, sort_keys=False).encode())
