"""The training loop. It is the same for every algorithm, and for one worker or many."""

import time

from safetensors.torch import load

from golf_agents import evaluate
from golf_agents.bots.heuristic import HeuristicBot
from golf_env import GolfError
from golf_training.config import Config
from golf_training.learner import Learner
from golf_training.networks.bot import NetworkBot
from golf_training.runs.checkpoints import NETWORK, STATE, Checkpoint
from golf_training.runs.display import Display
from golf_training.runs.folder import RunFolder, Standing
from golf_training.runs.interrupts import Interrupted, signals_noted
from golf_training.runs.tensorboard import Board
from golf_training.runs.weights import packed

FINAL_DEALS = 5
"""The final evaluation has this many times the deals of the others."""

EVALUATION_SEED = 1_000_003
"""All runs are evaluated on the same cards, so that their curves compare well."""


class Loop:
    """Takes `learner` from a checkpoint, or from the start, to the end of the budget."""

    def __init__(
        self, config: Config, learner: Learner, run: RunFolder, start: Checkpoint | None, display: Display
    ) -> None:
        self._config, self._learner, self._run, self._display = config, learner, run, display
        self.signals: list[int] = []
        self._seconds = start.record.seconds if start else 0.0
        if start:
            _restore(learner, start)
        run.record(config)
        run.rewind(learner.steps)
        self._board = Board(run.path, learner.steps + 1 if start else 0)

    def run(self) -> None:
        """Raises `Interrupted`, after saving, if a signal asks it to stop."""
        config, learner = self._config, self._learner
        with signals_noted(self.signals), self._display.learning():
            first = self._standing(config.evaluation_deals)  # This also compiles, before the clock starts.
            if not learner.steps:
                self._report(first)
            evaluated = saved = self._seconds
            origin = time.monotonic() - self._seconds
            while True:
                steps, began = learner.steps, time.monotonic()
                figures = learner.iterate(config.progress(steps, self._seconds))
                self._seconds = time.monotonic() - origin
                speed = (learner.steps - steps) / max(origin + self._seconds - began, 1e-6)
                progress = config.progress(learner.steps, self._seconds)
                self._board.add("train", learner.steps, {**figures, "steps_per_second": speed})
                self._display.advance(progress, learner.steps, speed)

                finished = progress == 1
                if finished or self._seconds - evaluated >= config.evaluation_seconds:
                    self._report(self._standing(config.evaluation_deals * (FINAL_DEALS if finished else 1)))
                    evaluated = self._seconds
                stopping = bool(self.signals)
                if finished or stopping or self._seconds - saved >= config.checkpoint_seconds:
                    self._save()
                    saved = self._seconds
                if finished:
                    return
                if stopping:
                    advice = f"Go on with: golf train {self._run.path} --resume"
                    raise Interrupted(
                        f"Stopped and saved at step {learner.steps:,}. {advice}", self.signals[0]
                    )

    def _standing(self, deals: int) -> Standing:
        rules, bot = self._config.rules, NetworkBot(self._learner.network)
        result = evaluate(bot, HeuristicBot(rules), rules, deals=deals, seed=EVALUATION_SEED)
        return Standing(self._learner.steps, self._seconds, result.margin, result.margin_ci95, result.deals)

    def _report(self, standing: Standing) -> None:
        self._run.add_standing(standing)
        figures = {"margin": standing.margin, "margin_ci95": standing.margin_ci95}
        self._board.add("evaluation", standing.steps, figures)
        self._display.show(standing)

    def _save(self) -> None:
        learner, network = self._learner, self._learner.network
        if not all(weights.isfinite().all() for weights in network.parameters()):
            raise FloatingPointError("the weights are not finite")
        files = {NETWORK: packed(network.state_dict()), STATE: packed(learner.state())}
        self._run.checkpoints.write(learner.steps, self._seconds, network.rules, network.shape, files)


def _restore(learner: Learner, checkpoint: Checkpoint) -> None:
    try:
        learner.restore(load(checkpoint.files[STATE]))
    except (KeyError, ValueError, RuntimeError) as error:
        raise GolfError(
            f"{checkpoint.path} does not fit this version of golf-env or this run.json ({error});"
            f" start a new run from its weights with --set start_from={checkpoint.path}"
        ) from None
