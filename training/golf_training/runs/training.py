"""`train`: from a config to a run folder."""

import os
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from golf_agents.arena.figures import game_name
from golf_agents.parallel.cluster import connect
from golf_agents.runs import Checkpoint, DamagedCheckpointError, read_checkpoint
from golf_env import GolfError
from golf_env.locks import locked
from golf_training.config import DEFAULT_SECONDS, Config, ConfigLike, name_of, read_config, resolve
from golf_training.runs.display import Display
from golf_training.runs.faults import faults_explained
from golf_training.runs.folder import RunFolder
from golf_training.runs.interrupts import Interrupted
from golf_training.runs.plan import LearnerLike, NetworkLike, Plan, algorithm_named
from golf_training.runs.resuming import resumed_plan, starting_point

MAX_RESTARTS = 3
"""How often in a row workers may be lost, with no new checkpoint in between."""


@dataclass(frozen=True)
class Result:
    """A finished run, and the last point of its curve. `path` is a bot."""

    path: Path
    config: Config
    steps: int
    seconds: float
    margin: float
    margin_ci95: float
    deals: int
    margins: dict[str, float]
    margins_ci95: dict[str, float]


def train(
    config: ConfigLike,
    out: str | os.PathLike[str] | None = None,
    *,
    network: NetworkLike | None = None,
    learner: LearnerLike | None = None,
    overrides: Sequence[str] = (),
    resume: bool = False,
    quiet: bool = False,
) -> Result:
    """Trains a bot in the folder `out`, by default a new one under `runs/`.

    `config` is a file's path, a variant's name or a dict; with `resume` it may be the run's folder.
    `network` makes your own torch module from the rules, and `learner` is your own subclass of `Learner`;
    give them again to resume. `overrides` are `KEY=VALUE` texts.
    Ctrl-C and SIGTERM save the run and raise `KeyboardInterrupt`.
    """
    source, (learner, overrides) = name_of(config), own_or_ours(learner, overrides)
    if resume and isinstance(config, str | os.PathLike) and _is_run(config, out):
        out, config = config, RunFolder(Path(config)).config()
    written = read_config(config, overrides)
    for section in ("sweep", "experiment"):
        if getattr(written, section):
            raise GolfError(f"{source}: {section}: this is for `golf {section}`; run that, or remove it")
    run = RunFolder(Path(out) if out else default_folder(source, existing=resume))
    # A new run is checked before its folder is made, so that a mistake leaves nothing behind.
    new = None if run.exists() else checked(Plan.of(resolve(written, source), network, learner=learner))
    with locked(run.path):
        if new and not run.exists():
            return carry_out(new, run, Display(quiet=quiet))
        if resume:
            return carry_out(resumed_plan(run, written, network, learner=learner), run, Display(quiet=quiet))
        raise GolfError(f"{run.path} already holds a run; add --resume to go on, or choose another --out")


def own_or_ours(
    learner: LearnerLike | None, overrides: Sequence[str]
) -> tuple[LearnerLike | None, list[str]]:
    """Naming an algorithm of ours as the learner is to set the config's `algorithm`."""
    ours = algorithm_named(learner)
    return (None, [*overrides, f"algorithm={ours}"]) if ours else (learner, [*overrides])


def checked(plan: Plan) -> Plan:
    from golf_training.runs.checking import check_plan

    check_plan(plan)
    return plan


def carry_out(plan: Plan, run: RunFolder, display: Display) -> Result:
    """Trains from wherever the run has got to. The caller holds its lock."""
    with faults_explained(run.path):
        if is_finished(run, plan.config):
            display.say(f"{run.path} has already spent its budget, so there is nothing to do.")
        else:
            _learn(plan, run, starting_point(run, plan), display)
    if not (curve := run.final_curve()):
        raise GolfError(f"{run.path} has no evaluation of its last checkpoint; measure it with golf eval")
    return Result(run.path, plan.config, **curve[-1].model_dump())


def is_finished(run: RunFolder, config: Config) -> bool:
    try:
        newest = [read_checkpoint(path).manifest for path in run.checkpoints()[-1:]]
    except DamagedCheckpointError:
        return False
    return any(config.progress(saved.steps_learned, saved.seconds) == 1 for saved in newest)


def default_folder(source: str, *, existing: bool = False) -> Path:
    """The first free one of runs/NAME, runs/NAME-2 and so on; or the last that is taken."""
    name = Path(source).stem
    paths = (Path("runs", name if number == 1 else f"{name}-{number}") for number in count(1))
    last = None
    while (path := next(paths)).exists():
        last = path
    return last if existing and last else path


def _is_run(config: str | os.PathLike[str], out: str | os.PathLike[str] | None) -> bool:
    return RunFolder(Path(config)).exists() and (not out or Path(out).resolve() == Path(config).resolve())


def _learn(plan: Plan, run: RunFolder, start: Checkpoint | None, display: Display) -> None:
    """Losing a worker is like being killed and resumed: new ones go on from the last checkpoint."""
    from golf_training.parallel.group import WorkerLostError
    from golf_training.runs.loop import Loop
    from golf_training.runs.ranks import ranks_for

    display.say(_announcement(plan, run, start))
    restarts = 0
    with connect(plan.config.address) if plan.config.uses_ray else nullcontext():
        while True:
            loop = None
            try:
                with ranks_for(plan) as ranks:
                    return (loop := Loop(plan, ranks, run, start, display)).run()
            except WorkerLostError as error:
                previous, start = start, starting_point(run, plan)
                steps = start.manifest.steps if start else 0
                if loop and loop.signals:  # The signal reached the workers too.
                    message = f"Stopped, with the workers. --resume goes on from step {steps:,}."
                    raise Interrupted(message, loop.signals[0]) from None
                restarts = restarts + 1 if start == previous else 1
                if restarts > MAX_RESTARTS:
                    raise GolfError(f"workers failed {restarts} times in a row: {error}") from None
                warnings.warn(f"a worker was lost; restarting all from step {steps:,}", stacklevel=2)


def _announcement(plan: Plan, run: RunFolder, start: Checkpoint | None) -> str:
    config = plan.config
    budget = f"{config.steps:,} steps" if config.steps else f"{config.seconds or DEFAULT_SECONDS:g} seconds"
    task = f"{plan.own_code.get('learner', config.algorithm)} on {game_name(config.rules)}, {budget}"
    if start:
        return f"Resuming {run.path} from step {start.manifest.steps:,}: {task}."
    return f"Training {run.path}: {task}."
