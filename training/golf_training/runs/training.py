"""`train`: from a config to a run folder, through whatever goes wrong on the way."""

import errno
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from golf_agents.arena.figures import game_name
from golf_env import GolfError
from golf_training.config import DEFAULT_SECONDS, Config, ConfigLike, name_of, read_config, resolve
from golf_training.runs.checkpoints import NETWORK, STATE, Checkpoint
from golf_training.runs.display import Display
from golf_training.runs.folder import RunFolder
from golf_training.runs.plan import Plan
from golf_training.runs.resuming import resumed_config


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
    if resume and isinstance(config, str | os.PathLike) and _is_run(config, out):
        out, config = config, RunFolder(Path(config)).config()
    written = read_config(config, overrides)
    if written.sweep:
        raise GolfError(f"{source}: sweep: this section is for `golf sweep`; run that, or remove the section")
    run = RunFolder(Path(out) if out else default_folder(source, existing=resume))
    # A new run is checked before its folder is made, so that a mistake leaves nothing behind.
    new = None if run.holds_run() else _new_plan(resolve(written, source))

    display = Display(quiet=quiet)
    with _faults_explained(run), run.locked():
        if new and not run.holds_run():
            plan = new
            run.keep_models(plan.models)
        elif resume:
            plan = Plan.of(resumed_config(run.config(), written, run.path), run.path)
        else:
            raise GolfError(f"{run.path} already holds a run; add --resume to go on, or choose another --out")
        start = run.checkpoints.last_good([NETWORK, STATE])
        if start and plan.config.progress(start.record.steps, start.record.seconds) == 1:
            display.say(f"{run.path} has already spent its budget, so there is nothing to do.")
        else:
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


def _is_run(config: str | os.PathLike[str], out: str | os.PathLike[str] | None) -> bool:
    return RunFolder(Path(config)).holds_run() and (not out or Path(out).resolve() == Path(config).resolve())


def _new_plan(config: Config) -> Plan:
    plan = Plan.of(config)
    from golf_training.runs.worker import device_named, start_network

    if not config.uses_ray:
        device_named(config.device)
    if network := start_network(plan):
        section = getattr(config, config.algorithm)
        for key in section.model_fields_set & {"width", "slot_width", "layers"}:
            if getattr(section, key) != network.shape.get(key):
                warnings.warn(f"{config.algorithm}.{key} is unused: start_from keeps its size", stacklevel=3)
    return plan


def _learn(plan: Plan, run: RunFolder, start: Checkpoint | None, display: Display) -> None:
    from golf_training.runs.loop import Loop
    from golf_training.runs.worker import build_learner, device_named, torch_set_up

    config = plan.config
    with torch_set_up(config.threads):
        if config.uses_ray:
            from golf_training.parallel.restarts import learn_on_ray

            learn_on_ray(plan, run, start, display)
        else:
            Loop(config, build_learner(plan, device_named(config.device)), run, start, display).run()


def _announcement(config: Config, run: RunFolder, start: Checkpoint | None) -> str:
    budget = f"{config.steps:,} steps" if config.steps else f"{config.seconds or DEFAULT_SECONDS:g} seconds"
    task = f"{config.algorithm} on {game_name(config.rules)}, {budget}"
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
