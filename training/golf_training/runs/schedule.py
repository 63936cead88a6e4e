"""When a run evaluates or saves: by the clock, or at steps that all runs of a config share."""

from golf_training.config import Config


class Schedule:
    """Falls due every `steps` steps, or else every `seconds` seconds, and when the budget is spent."""

    def __init__(self, config: Config, steps: int | None, seconds: float, now: float) -> None:
        self._config, self._steps, self._seconds, self._last = config, steps, seconds, now

    def due(self, before: int, after: int, now: float) -> int | None:
        """The point that the update from step `before` to step `after` has reached, if any.

        Updates differ in length from seed to seed, so a point in steps is the round number that it passed.
        """
        config = self._config
        if config.progress(after, now) == 1:
            in_steps = config.evaluation_steps or config.checkpoint_steps
            return config.steps if config.steps and in_steps else after
        if self._steps:
            passed = after - after % self._steps
            return passed if passed > before else None
        return after if now - self._last >= self._seconds else None

    def done(self, now: float) -> None:
        """The wait begins when the work ends, or work that outlasts it would follow every update."""
        self._last = now
