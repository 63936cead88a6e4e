"""From an experiment's runs to each setting's curve, and to the differences between settings.

A seed is one sample: it decides both the training and the cards of the evaluations. Two settings are
compared seed by seed, since they share those cards.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from golf_agents.arena.intervals import Mean
from golf_agents.runs import CurvePoint
from golf_agents.stopping import STOPPED
from golf_training.config import Config
from golf_training.experiments.points import Point


class RunResult(NamedTuple):
    setting: str
    point: Point
    config: Config
    path: Path
    curve: list[CurvePoint]
    error: str | None


@dataclass(frozen=True)
class MeanPoint:
    steps: int
    margin: float
    margin_ci95: float


@dataclass(frozen=True)
class Setting:
    name: str
    values: Point
    seeds: int
    """Those whose runs finished."""
    margin: float
    """The mean of their last margins."""
    margin_ci95: float
    curve: list[MeanPoint]
    failed: int
    """The seeds that are left out for an error. The mean of the others flatters the setting."""


@dataclass(frozen=True)
class Difference:
    setting: str
    vs: str
    seeds: int
    """Those that both finished."""
    difference: float
    difference_ci95: float
    beyond_interval: bool


@dataclass(frozen=True)
class Comparison:
    runs: Sequence[RunResult]
    settings: list[Setting]
    """The best first, and those with failed runs last. One with no finished run is left out."""
    differences: list[Difference]
    """Of each setting against each that comes after it."""

    @property
    def reference(self) -> str:
        return self.runs[0].config.reference

    @property
    def partial(self) -> bool:
        return any(run.error == STOPPED for run in self.runs)


def compare(runs: Sequence[RunResult]) -> Comparison:
    finished: dict[str, dict[int, RunResult]] = {}
    for run in runs:
        if run.curve:
            finished.setdefault(run.setting, {})[run.config.seed] = run
    failed = Counter(run.setting for run in runs if run.error not in (None, STOPPED))
    settings = [_setting(list(own.values()), failed[name]) for name, own in finished.items()]
    settings.sort(key=lambda setting: (setting.failed, -setting.margin))
    differences = []
    for first, second in combinations([setting.name for setting in settings], 2):
        one, other = finished[first], finished[second]
        if seeds := sorted(one.keys() & other.keys()):
            lead = Mean().add([one[seed].curve[-1].margin - other[seed].curve[-1].margin for seed in seeds])
            beyond = abs(lead.value) > lead.ci95 and not failed[first] + failed[second]
            differences.append(Difference(first, second, lead.count, lead.value, lead.ci95, beyond))
    return Comparison(runs, settings, differences)


def _setting(runs: list[RunResult], failed: int) -> Setting:
    last = Mean().add([run.curve[-1].margin for run in runs])
    curve = _mean_curve([run.curve for run in runs])
    return Setting(runs[0].setting, runs[0].point, last.count, last.value, last.ci95, curve, failed)


def _mean_curve(curves: list[list[CurvePoint]]) -> list[MeanPoint]:
    """At the points of the shortest run. Others that followed the clock are read between their own."""
    steps = [point.steps for point in min(curves, key=lambda curve: curve[-1].steps)]
    margins = [np.interp(steps, [p.steps for p in curve], [p.margin for p in curve]) for curve in curves]
    means = [Mean().add(column) for column in np.transpose(margins)]
    return [MeanPoint(at, mean.value, mean.ci95) for at, mean in zip(steps, means, strict=True)]
