"""What a config needs to know of an algorithm: its section of keys."""

from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field

Fraction = Annotated[float, Field(ge=0, le=1)]

FINAL_LEARNING_RATE = 0.02
"""As a share of the first."""


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    learner: ClassVar[str]
    """`MODULE:NAME` of what makes the `Learner`. It is imported only to train, since it needs torch."""
    is_mixed: ClassVar[bool] = False
    """Whether the policy that it learns is meant to be sampled, and is not just its likeliest moves."""

    learning_rate: float

    def learning_rate_at(self, progress: float) -> float:
        """It falls in a line as `progress` runs from 0 to 1."""
        return self.learning_rate * (1 - progress * (1 - FINAL_LEARNING_RATE))

    def for_start(self, kind: str) -> Self:
        """With the defaults that suit that kind of BOT in `start_from`."""
        return self

    def for_network(self, *, is_own: bool) -> Self:
        """With the defaults that depend on whether the network is the user's own."""
        return self

    def contradiction(self, config: Any) -> str | None:
        """What the rest of a `Config` has that this section cannot go with, and the fix."""
        if config.workers > 1:
            return f"workers: `algorithm: {config.algorithm}` runs in one process; use `ppo` for more"
        if config.objective == "match":
            return f"objective: `algorithm: {config.algorithm}` learns the margin only; use `ppo` for matches"
        return None

    @property
    def plays_other_rules(self) -> bool:
        return False


class ScheduledSection(Section):
    """With an entropy bonus that falls in a line too."""

    entropy: float
    final_entropy: float

    def entropy_at(self, progress: float) -> float:
        return self.entropy + progress * (self.final_entropy - self.entropy)
