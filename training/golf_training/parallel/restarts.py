"""Runs the training loop over a team of workers, and replaces the team when one of them is lost."""

import warnings

from golf_agents.runs import Checkpoint
from golf_env import GolfError
from golf_training.parallel.cluster import connect
from golf_training.parallel.team import Team, WorkerLostError
from golf_training.runs.display import Display
from golf_training.runs.folder import RunFolder
from golf_training.runs.interrupts import Interrupted
from golf_training.runs.loop import Loop
from golf_training.runs.plan import Plan
from golf_training.runs.resuming import starting_point

MAX_RESTARTS = 3
"""How often in a row workers may be lost, with no new checkpoint in between."""


def learn_on_ray(plan: Plan, run: RunFolder, start: Checkpoint | None, display: Display) -> None:
    """Losing a worker is like being killed and resumed: the new team goes on from the last checkpoint."""
    restarts = 0
    with connect(plan.config.address):
        while True:
            loop = None
            try:
                with Team(plan) as team:
                    loop = Loop(plan, team, run, start, display)
                    return loop.run()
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
