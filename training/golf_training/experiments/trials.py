"""Trains runs side by side, on this machine's cores or on a Ray cluster."""

import math
import tempfile
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from golf_agents.arena.figures import with_interval
from golf_agents.parallel.cluster import connect, cores, gpus
from golf_agents.parallel.jobs import finished, finished_on_ray
from golf_agents.parallel.processes import usable_cores
from golf_agents.runs import CurvePoint
from golf_env import GolfError
from golf_env.locks import locked
from golf_env.outputs import keep_folder
from golf_training.config import Config
from golf_training.experiments.contenders import code_behind
from golf_training.runs.display import Display
from golf_training.runs.folder import RunFolder
from golf_training.runs.plan import Plan
from golf_training.runs.training import carry_out


class Trial(NamedTuple):
    plan: Plan
    folder: Path | None = None
    """Where its run is kept, if it is."""


class Outcome(NamedTuple):
    curve: list[CurvePoint]
    """Empty after an error."""
    error: str | None = None

    def __str__(self) -> str:
        return self.error or with_interval(self.curve[-1].margin, self.curve[-1].margin_ci95)


def as_trial(config: Config) -> Config:
    """Trials fill the cores side by side, so each has one worker, and for `auto` one thread."""
    if config.workers > 1:
        raise GolfError("workers: one-worker runs are trained side by side; remove this key")
    return config.model_copy(update={"threads": 1}) if config.threads == "auto" else config


def run_trials(trials: Sequence[Trial]) -> Generator[tuple[int, Outcome], None, None]:
    """Each trial's place and outcome as it finishes. All have the same threads, device and address."""
    if not trials:
        return
    config, threads = trials[0].plan.config, trials[0].plan.threads
    if config.address is None:
        yield from finished(_train, trials, usable_cores() // threads, None)
        return
    with connect(config.address):
        if not (at_once := cores() // threads):
            raise GolfError(f"threads: a run needs {threads} cores, and Ray has {cores()}")
        resources = {"num_cpus": threads, "num_gpus": gpu_share(gpus(config.device, 1), at_once)}
        code = code_behind(plans := [trial.plan for trial in trials])
        for place, (outcome, files) in finished_on_ray(_train_on_node, plans, None, **resources):
            if code_behind(plans) != code:  # Ray starts new processes, which would import the edit.
                raise GolfError("your code was edited meanwhile, so the runs would not compare")
            if (folder := trials[place].folder) and files:
                keep_folder(folder, files)
            yield place, outcome


def gpu_share(gpus: int, at_once: int) -> float:
    """The part of a GPU that lets `at_once` trials run. Ray counts in ten-thousandths."""
    return gpus and math.floor(10_000 / math.ceil(at_once / gpus)) / 10_000


def _train(trial: Trial) -> Outcome:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        run = RunFolder(trial.folder or Path(scratch))
        try:
            with locked(run.path):
                carry_out(trial.plan, run, Display(quiet=True))
        except GolfError as error:  # Such as divergence, which is a finding, and no reason to stop the rest.
            return Outcome([], str(error))
        return Outcome(run.curve())


def _train_on_node(plan: Plan) -> tuple[Outcome, dict[str, bytes]]:
    """A node may share no disk with the command, so a finished run's files travel back with its outcome."""
    plan = replace(plan, config=plan.config.model_copy(update={"address": None}))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        outcome = _train(Trial(plan, Path(scratch)))
        paths = [path for path in Path(scratch).rglob("*") if path.is_file() and outcome.curve]
        return outcome, {path.relative_to(scratch).as_posix(): path.read_bytes() for path in paths}
