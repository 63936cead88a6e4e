"""The `dmc`, `nfsp` and `mmd` sections of a config. docs/benchmark.md says how the defaults were tuned."""

from typing import Annotated

from pydantic import Field

from golf_training.section import Fraction, Section

Rate = Annotated[float, Field(gt=0, le=1)]
Rows = Annotated[int, Field(ge=64, le=2_097_152)]
Steps = Annotated[int, Field(ge=1, le=1024)]
Weight = Annotated[float, Field(ge=0, le=100)]


class _BaselineSettings(Section):
    width: Annotated[int, Field(ge=8, le=2048)] = 128
    """Units in each layer of the network's trunk."""
    tables: Annotated[int, Field(ge=8, le=65_536)] = 512
    """Tables played at once."""
    batch: Rows = 8192
    """Decisions collected for each update."""
    minibatches: Steps = 16
    """Gradient steps in each update."""


class DmcSettings(_BaselineSettings):
    learner = "golf_training.baselines.dmc:Dmc"

    learning_rate: Rate = 0.0045
    """At the start. It falls in a line to almost nothing."""
    epsilon: Fraction = 0.05
    """The share of moves that are random, at the start. It falls in a line to 0."""


class NfspSettings(_BaselineSettings):
    learner = "golf_training.baselines.nfsp:Nfsp"
    is_mixed = True

    minibatches: Steps = 8
    """Gradient steps in each update."""
    learning_rate: Rate = 0.006
    """At the start. It falls in a line to almost nothing."""
    anticipation: Rate = 0.5
    """The share of episodes in which a seat plays its best response, and not the average policy."""
    epsilon: Fraction = 0.14
    """The share of the best response's moves that are random, at the start. It falls in a line to 0."""
    minibatch: Rows = 512
    """Decisions drawn from each memory for a gradient step."""
    replay: Rows = 16_384
    """The latest decisions that are kept, for the best response."""
    reservoir: Rows = 65_536
    """The best response's decisions that are kept from the whole run, for the average policy."""
    recency: Weight = 2
    """The average weighs a decision by its time to this power, so that the first, poor responses fade."""


class MmdSettings(_BaselineSettings):
    learner = "golf_training.baselines.mmd:Mmd"
    is_mixed = True

    learning_rate: Rate = 0.007
    """At the start. It falls in a line to almost nothing."""
    temperature: Weight = 0.06
    """The pull towards the magnet, the uniform policy, at the start."""
    final_temperature: Weight = 0.005
    """The same at the end."""
    proximity: Weight = 0.35
    """The pull towards the policy before the update: 1 over the paper's step size."""
    gae_lambda: Fraction = 0.5
    """How far an advantage looks along a seat's own decisions. Lower is less noisy and more biased."""
