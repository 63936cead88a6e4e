"""The `sb3` section of a config."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from golf_training.section import Fraction, ScheduledSection

MAX_BATCH = 2_097_152

Width = Annotated[int, Field(ge=8, le=2048)]


class Sb3Settings(ScheduledSection):
    learner = "golf_training.sb3.learner:Sb3Learner"

    layers: Annotated[tuple[Width, ...], Field(min_length=1, max_length=8)] = (128, 128)
    """Units in each hidden layer, of the policy and of the critic."""
    tables: Annotated[int, Field(ge=2, le=65_536)] = 1024
    """Tables played at once: SB3's `n_envs`."""
    n_steps: Annotated[int, Field(ge=2, le=2048)] = 16
    """Decisions collected at each table for each update."""
    minibatches: Annotated[int, Field(ge=1, le=1024)] = 8
    """Gradient steps for each pass over those decisions."""
    epochs: Annotated[int, Field(ge=1, le=32)] = 1
    """Passes over them."""
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 0.002
    """At the start. It falls in a line to almost nothing."""
    gae_lambda: Fraction = 0.7
    """How far an advantage looks ahead. Lower is less noisy and more biased."""
    clip: Annotated[float, Field(gt=0, le=10)] = 0.2
    """How far one update may move a move's probability, as a ratio."""
    entropy: Fraction = 0.02
    """The weight of the entropy bonus at the start."""
    final_entropy: Fraction = 0.003
    """The same at the end."""
    opponents: Annotated[tuple[str, ...], Field(max_length=16)] = ("heuristic",)
    """The fixed bots in the pool of opponents. A config's `opponent` replaces the whole pool."""
    snapshots: Annotated[int, Field(ge=0, le=16)] = 0
    """How many past copies of the learner are in the pool."""
    snapshot_every: Annotated[int, Field(ge=1, le=1_000_000)] = 10
    """After this many updates, a new snapshot replaces the oldest."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        batch = self.tables * self.n_steps
        if batch > MAX_BATCH:
            raise ValueError(f"tables times n_steps is {batch:,}, over the limit of {MAX_BATCH:,}; lower one")
        if batch % self.minibatches or batch == self.minibatches:
            raise ValueError(
                f"minibatches: {self.minibatches} do not split the {batch} decisions of an update"
                " (tables times n_steps) into equal parts of two or more"
            )
        if not self.opponents and not self.snapshots:
            raise ValueError("there is nobody to play against; list opponents, or set snapshots to 1 or more")
        return self
