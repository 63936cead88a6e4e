"""`golf sweep`: trains with settings drawn from ranges, and writes what they found."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial, reduce
from operator import getitem
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from golf_agents.console import say
from golf_agents.reports.files import as_csv
from golf_agents.stopping import PARTIAL, STOPPED, giving
from golf_env import GolfError
from golf_env.locks import locked
from golf_env.outputs import rewrite_output, spare_of
from golf_env.rules.loading import short_form
from golf_training.config import Config, ConfigFile, ConfigLike, name_of, read_config, resolve
from golf_training.config.studies import Range, SweepSettings
from golf_training.experiments.points import Point, configured, errors_of, label_of, spelt_right
from golf_training.experiments.trials import Trial, as_trial, run_trials
from golf_training.runs.plan import LearnerLike, NetworkLike, Plan
from golf_training.runs.training import checked, default_folder, own_or_ours

FILES = ("trials.csv", "best.yaml")
FIGURES = ("margin", "margin_ci95", "steps", "seconds", "error")

NOT_SEARCHED = ("rules", "players", "start_from", "opponent")
"""Margins under other rules do not compare, and all trials get the same bots."""

Draw = Callable[[np.random.Generator], Any]


def search(
    config: ConfigLike,
    out: str | os.PathLike[str] | None = None,
    *,
    network: NetworkLike | None = None,
    learner: LearnerLike | None = None,
    overrides: Sequence[str] = (),
) -> Path:
    """Returns the path of the best config. The results are rewritten after each trial."""
    learner, overrides = own_or_ours(learner, overrides)
    source, written = name_of(config), read_config(config, overrides)
    base = resolve(written, source)
    with errors_of(source):
        if written.sweep is None:
            raise GolfError(
                "sweep: add this section, such as"
                " `sweep: {trials: 8, ranges: {ppo.learning_rate: {low: 0.002, high: 0.02, log: true}}}`"
            )
        plan = checked(Plan.of(as_trial(base), network, learner=learner))
        points = draw_points(written, written.sweep)
    folder = Path(out) if out else default_folder(source)
    with locked(folder):
        if any((folder / name).exists() or spare_of(folder / name).exists() for name in FILES):
            raise GolfError(f"{folder} already holds a sweep; choose another --out")
        say(f"Sweeping {folder}: {len(points)} trials, by margin over {base.reference}.")
        results, trials = _Results(folder, points[0]), []
        for point in points:
            try:
                trials.append((point, configured(written, point)))
            except GolfError as error:  # Each value fits, but not with the others.
                results.add({**point, "error": str(error)})
        plans = [Trial(_plan_for(config, plan)) for _, config in trials]
        waiting = dict(enumerate(trials))
        with giving(lambda: results.stop(waiting.values())), closing(run_trials(plans)) as finished:
            for place, outcome in finished:
                point, tried = waiting.pop(place)
                say(f"{outcome!s:>14}   {label_of(point, '.3g')}")
                figures = outcome.curve[-1].model_dump() if outcome.curve else {"error": outcome.error}
                results.add({**figures, **point}, tried)
    if results.best is None:
        raise GolfError(f"no trial finished; {folder / 'trials.csv'} has their errors")
    return results.best


def draw_points(base: ConfigFile, sweep: SweepSettings) -> list[Point]:
    draws = dict(_draw_for(base, key, span) for key, span in sweep.ranges.items())
    random = np.random.default_rng(base.seed)
    return [{key: draw(random) for key, draw in draws.items()} for _ in range(sweep.trials)]


def _draw_for(base: ConfigFile, written: str, span: Range) -> tuple[str, Draw]:
    """Checks every choice, or the range's ends, so that a mistake does not cost a trial."""
    with errors_of(f"sweep.ranges.{written}"):
        key, _ = spelt_right(written, None, NOT_SEARCHED)
        tried = [configured(base, {key: value}) for value in span.choices or (span.low, span.high)]
    values: list[Any] = [reduce(getitem, key.split("."), config.model_dump(mode="json")) for config in tried]
    if span.choices:
        return key, lambda random: values[random.integers(len(values))]
    usual = base.settings.get(key.removeprefix("settings."))
    if key.startswith("settings.") and type(usual) is int and values[1] - values[0] > 1:
        values = [math.ceil(values[0]), math.floor(values[1])]  # Only that value says that it is a count.
    return key, partial(_between, *values, log=span.log)


def _between(low: float, high: float, random: np.random.Generator, *, log: bool) -> float:
    if isinstance(low, int) and not log:
        return int(random.integers(low, int(high) + 1))
    top = high + 1 if isinstance(low, int) else high
    value = math.exp(random.uniform(math.log(low), math.log(top))) if log else random.uniform(low, top)
    return max(low, min(type(low)(value), high))


def _plan_for(config: Config, shared: Plan) -> Plan:
    """Loads the bots again only if this trial has others."""
    if config.bots() == shared.config.bots():
        return replace(shared, config=as_trial(config))
    return Plan.of(as_trial(config), shared.network, learner=shared.learner)


class _Results:
    def __init__(self, folder: Path, keys: Iterable[str]) -> None:
        self._folder, self._header = folder, list(dict.fromkeys([*keys, *FIGURES]))
        self._rows: list[Mapping[str, Any]] = []
        self.best: Path | None = None

    def add(self, row: Mapping[str, Any], config: Config | None = None) -> None:
        self._rows = sorted([*self._rows, row], key=lambda each: -each.get("margin", -math.inf))
        table = as_csv(self._header, (map(each.get, self._header) for each in self._rows))
        rewrite_output(self._folder / "trials.csv", table)
        if config and row is self._rows[0] and "margin" in row:
            options = {key: value for key, value in config.as_file().items() if key != "rules"}
            content = {"rules": short_form(config.rules), "players": config.rules.players, **options}
            self.best = rewrite_output(
                self._folder / "best.yaml", yaml.safe_dump(content, sort_keys=False).encode()
            )

    def stop(self, unfinished: Iterable[tuple[Point, Config]]) -> Path | None:
        self._rows += [{**point, "error": STOPPED} for point, _ in unfinished]
        if self.best:
            self.add(self._rows.pop())
            say(f"\n{PARTIAL} {self._folder / FILES[0]} marks the trials that did not finish.")
        return self.best
