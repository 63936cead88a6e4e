"""The training loop. It is the same for every algorithm, and for one worker or many."""

import time
import warnings

from golf_agents import evaluate
from golf_agents.runs import Checkpoint, CurvePoint
from golf_training.networks.bot import NetworkBot
from golf_training.runs.checkpoints import write_checkpoint
from golf_training.runs.display import Display
from golf_training.runs.folder import RunFolder
from golf_training.runs.interrupts import Interrupted, signals_noted
from golf_training.runs.plan import Plan
from golf_training.runs.ranks import Ranks
from golf_training.runs.schedule import Schedule
from golf_training.runs.tensorboard import Board
from golf_training.runs.weights import checkpoint_files, restore
from golf_training.torch_settings import torch_threads

EVALUATION_SEED = 1_000_003
"""Is added to the run's seed. A run's points share their cards, and luck averages out over seeds."""


class Loop:
    """Takes the learner from a checkpoint, or from the start, to the end of the budget."""

    def __init__(
        self, plan: Plan, ranks: Ranks, run: RunFolder, start: Checkpoint | None, display: Display
    ) -> None:
        self._config, self._ranks, self._run, self._display = plan.config, ranks, run, display
        named = enumerate(plan.config.evaluate_against)
        self._opponents = {name: plan.bot(f"evaluate_against.{place}") for place, name in named}
        self.signals: list[int] = []
        self._seconds = start.manifest.seconds if start else 0.0
        if start:
            restore(ranks, start)
        run.record(plan.config, plan.models, plan.own_code)
        run.rewind(ranks.steps)
        self._board = Board(run.path, ranks.steps + 1 if start else 0)

    def run(self) -> None:
        """Raises `Interrupted`, after saving, if a signal asks it to stop."""
        config, ranks = self._config, self._ranks
        evaluations = Schedule(config, config.evaluation_steps, config.evaluation_seconds, self._seconds)
        checkpoints = Schedule(config, config.checkpoint_steps, config.checkpoint_seconds, self._seconds)
        with signals_noted(self.signals), self._display.learning(config.evaluate_against):
            first = self._evaluate(0)  # This also compiles, before the clock starts.
            if not ranks.steps:
                self._report(first)
            self._origin = time.monotonic() - self._seconds
            while True:
                before = ranks.steps
                finished = self._update()
                if point := evaluations.due(before, ranks.steps, self._seconds):
                    self._report(self._evaluate(point))
                    evaluations.done(time.monotonic() - self._origin)
                stopping = bool(self.signals)
                point = checkpoints.due(before, ranks.steps, self._seconds)
                if point or stopping:
                    self._save(point or ranks.steps, last=finished or stopping)
                    checkpoints.done(time.monotonic() - self._origin)
                if finished:
                    return
                if stopping:
                    advice = f"Go on with: {self._run.resume_command}"
                    raise Interrupted(f"Stopped and saved at step {ranks.steps:,}. {advice}", self.signals[0])

    def _update(self) -> bool:
        """Returns whether the budget is spent."""
        config, ranks, began = self._config, self._ranks, time.monotonic() - self._origin
        update = ranks.iterate(config.progress(ranks.steps, self._seconds))
        self._origin += update.compile_seconds
        self._seconds = time.monotonic() - self._origin
        speed = update.steps / max(self._seconds - began, 1e-6)
        progress = config.progress(ranks.steps, self._seconds)
        self._board.add("train", ranks.steps, {**update.metrics, "steps_per_second": speed})
        self._display.advance(progress, ranks.steps, speed)
        return progress == 1

    def _evaluate(self, steps: int) -> CurvePoint:
        config, bot = self._config, NetworkBot(self._ranks.network)
        bot.samples, deals, seed = config.samples, config.evaluation_deals, EVALUATION_SEED + config.seed
        # Torch's threads spin while they wait. On shared cores, that makes a small network many times slower.
        with torch_threads(1):
            found = {
                name: evaluate(bot, opponent, config.rules, deals=deals, seed=seed)
                for name, opponent in self._opponents.items()
            }
        first = found[config.evaluate_against[0]]
        return CurvePoint(
            steps=steps,
            seconds=self._seconds,
            margin=first.margin,
            margin_ci95=first.margin_ci95,
            deals=first.deals,
            margins={name: result.margin for name, result in found.items()},
            margins_ci95={name: result.margin_ci95 for name, result in found.items()},
        )

    def _report(self, point: CurvePoint) -> None:
        self._run.add_point(point)
        further = {f"margin over {name}": point.margins[name] for name in self._config.evaluate_against[1:]}
        metrics = {"margin": point.margin, "margin_ci95": point.margin_ci95, **further}
        self._board.add("evaluation", point.steps, metrics)
        self._display.show(point)

    def _save(self, steps: int, *, last: bool) -> None:
        files = checkpoint_files(self._ranks, self._config, steps, self._seconds)
        try:
            write_checkpoint(self._run, steps, files)
        except PermissionError as error:
            if last:
                raise
            warnings.warn(f"the checkpoint of step {steps:,} was refused ({error}); going on", stacklevel=2)
