"""The `sweep` and `experiment` sections of a config."""

from math import prod
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

MAX_SETTINGS = 256


class Range(BaseModel):
    """The values to try for one key: `choices`, or anything from `low` to `high`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    choices: Annotated[tuple[Any, ...], Field(max_length=100)] = ()
    """Each is equally likely."""
    low: float | None = None
    """The least value."""
    high: float | None = None
    """The greatest value."""
    log: bool = False
    """Whether to draw evenly on a logarithmic scale."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.choices:
            if self.low is not None or self.high is not None or self.log:
                raise ValueError("give either choices, or low and high")
        elif self.low is None or self.high is None:
            raise ValueError("give choices, or both low and high")
        elif self.low >= self.high:
            raise ValueError("low must be less than high")
        elif self.log and self.low <= 0:
            raise ValueError("low must be above 0 on a logarithmic scale")
        return self


class SweepSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    trials: Annotated[int, Field(ge=1, le=10_000)] = 8
    """How many settings to try. Each gets the config's whole budget."""
    ranges: Annotated[dict[str, Range], Field(min_length=1, max_length=32)]
    """By key, such as `ppo.learning_rate`."""


class ExperimentSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    seeds: Annotated[int, Field(ge=1, le=100)] = 3
    """How many runs each setting gets. Their seeds count up from the config's."""
    vary: Annotated[dict[str, Annotated[tuple[Any, ...], Field(min_length=1)]], Field(max_length=32)] = {}
    """Values by key, such as `ppo.width: [64, 128]`. Every combination of them is a setting."""

    @model_validator(mode="after")
    def _is_small(self) -> Self:
        if (settings := prod(map(len, self.vary.values()))) > MAX_SETTINGS:
            raise ValueError(f"vary: this makes {settings:,} settings, and the limit is {MAX_SETTINGS}")
        return self
