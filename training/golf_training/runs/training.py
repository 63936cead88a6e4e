"""`train`: from a config to a run folder, through whatever goes wrong on the way."""

import errno
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from golf_env import GolfError
from golf_training.config import DEFAULT_SECONDS, Config, ConfigLike, name_of, read_config, resolve
from golf_training.runs.checkpoints import NETWORK, STATE, Checkpoint
from golf_training.runs.display import Display
from golf_training.runs.folder import RunFolder
from golf_training.runs.interrupts import Interrupted
from golf_training.runs.plan import Plan
from golf_training.runs.resuming import resumed_config

MAX_RESTARTS = 3
"""How often in a row workers may be lost, with no new checkpoint in between."""


@dataclass(frozen=True)
class Result:
    """A finished run, and its final evaluation against heuristic. `path` is a bot."""

    path: Path
    config: Config
    steps: int
    seconds: float
    margin: float
    margin_ci95: float
    deals: int


def train(
    config: ConfigLike,
    out: str | os.PathLike[str] | None = None,
    *,
    overrides: Sequence[str] = (),
    resume: bool = False,
    quiet: bool = False,
) -> Result:
    """Trains a bot in the folder `out`, by default a new one under `runs/`.

    `config` is a file's path, a variant's name or a dict; with `resume` it may be the run's folder.
    `overrides` are `KEY=VALUE` texts. Ctrl-C and SIGTERM save the run and raise `KeyboardInterrupt`.
    """
    source = name_of(config)
    if resume and isinstance(config, str | os.PathLike) and RunFolder(Path(config)).holds_run():
        out, config = out or config, RunFolder(Path(config)).config()
    written = read_config(config, overrides)
    if written.sweep:
        raise GolfError(f"{source}: sweep: this section is for `golf sweep`; run that, or remove the section")
    run = RunFolder(Path(out) if out else default_folder(source, existing=resume))
    # A new run is checked before its folder is made, so that a mistake leaves nothing behind.
    new = None if run.holds_run() else _checked(Plan.new(resolve(written, source)))

    display = Display(quiet=quiet)
    with _faults_explained(run), run.locked():
        if new and not run.holds_run():
            plan = new
            run.keep_models(plan.models)
        elif resume:
            plan = Plan.stored(resumed_config(run.config(), written, run.path), run.path)
        else:
            raise GolfError(f"{run.path} already holds a run; add --resume to go on, or choose another --out")
        start = run.checkpoints.last_good([NETWORK, STATE])
        if start and plan.config.progress(start.record.steps, start.record.seconds) == 1:
            display.say(f"{run.path} has already spent its budget, so there is nothing to do.")
        else:
            run.record(_checked(plan).config)
            display.say(_announcement(plan.config, run, start))
            _learn(plan, run, start, display)
        if not (standings := run.standings()):
            raise GolfError(f"{run.path} is finished but has lost its evaluations; measure it with golf eval")
        return Result(run.path, plan.config, **asdict(standings[-1]))


def default_folder(source: str, *, existing: bool = False) -> Path:
    """The first free one of runs/NAME, runs/NAME-2 and so on; or the last that is taken."""
    name = Path(source).stem
    paths = (Path("runs", name if number == 1 else f"{name}-{number}") for number in count(1))
    last = None
    while (path := next(paths)).exists():
        last = path
    return last if existing and last else path


def _checked(plan: Plan) -> Plan:
    from golf_training.runs.worker import device_named, start_network

    start_network(plan)
    if _uses_ray(plan.config):
        import ray  # noqa: F401 (to say now if it is missing)
    else:
        device_named(plan.config.device)
    return plan


def _uses_ray(config: Config) -> bool:
    return config.workers > 1 or config.address is not None


def _learn(plan: Plan, run: RunFolder, start: Checkpoint | None, display: Display) -> None:
    from golf_training.runs.loop import Loop
    from golf_training.runs.worker import build_learner, device_named, torch_set_up

    config = plan.config
    with torch_set_up(config.threads):
        if _uses_ray(config):
            signal = _learn_on_ray(plan, run, start, display)
        else:
            signal = Loop(config, build_learner(plan, device_named(config.device)), run, start, display).run()
    if signal:
        raise Interrupted(f"Stopped and saved. Go on with: golf train {run.path} --resume", signal)


def _learn_on_ray(plan: Plan, run: RunFolder, start: Checkpoint | None, display: Display) -> int | None:
    """Losing a worker is like being killed and resumed: new ones go on from the last checkpoint."""
    from golf_training.cluster import connect
    from golf_training.runs.loop import Loop
    from golf_training.runs.team import Team, WorkerLostError

    restarts = 0
    with connect(plan.config.address):
        while True:
            try:
                with Team(plan) as team:
                    return Loop(plan.config, team, run, start, display).run()
            except WorkerLostError as error:
                previous, start = start, run.checkpoints.last_good([NETWORK, STATE])
                restarts = restarts + 1 if start == previous else 1
                if restarts > MAX_RESTARTS:
                    raise GolfError(f"workers failed {restarts} times in a row: {error}") from None
                steps = start.record.steps if start else 0
                warnings.warn(f"a worker was lost; restarting all from step {steps:,}", stacklevel=2)


def _announcement(config: Config, run: RunFolder, start: Checkpoint | None) -> str:
    budget = f"{config.steps:,} steps" if config.steps else f"{config.seconds or DEFAULT_SECONDS:g} seconds"
    task = f"{config.algorithm} on {config.rules.base} for {config.rules.players} players, {budget}"
    if start:
        return f"Resuming {run.path} from step {start.record.steps:,}: {task}."
    return f"Training {run.path}: {task}."


@contextmanager
def _faults_explained(run: RunFolder) -> Iterator[None]:
    try:
        yield
    except FloatingPointError as error:
        raise GolfError(
            f"training diverged: {error}. The checkpoints in {run.path} are from before that, and sound."
            " Start a new run with a lower learning_rate"
        ) from None
    except MemoryError:
        raise GolfError("out of memory; lower the config's tables, batch or width") from None
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise GolfError(
            f"cannot write to {run.path}: the disk is full ({error.strerror}). Earlier checkpoints are"
            " intact; free some space, then run the same command with --resume"
        ) from None
