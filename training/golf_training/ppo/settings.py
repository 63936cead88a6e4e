"""The `ppo` section of a config."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Share = Annotated[float, Field(ge=0, le=1)]


class PpoSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    width: Annotated[int, Field(ge=8, le=2048)] = 128
    """Units in each layer of the network's trunk."""
    slot_width: Annotated[int, Field(ge=4, le=512)] = 32
    """Units in each layer that reads one slot."""
    tables: Annotated[int, Field(ge=8, le=65_536)] = 1024
    """Tables played at once, by all workers together."""
    batch: Annotated[int, Field(ge=64, le=2_097_152)] = 32_768
    """Decisions gathered for each update, by all workers together."""
    minibatches: Annotated[int, Field(ge=1, le=1024)] = 16
    """Gradient steps for each pass over a batch."""
    epochs: Annotated[int, Field(ge=1, le=32)] = 1
    """Passes over each batch."""
    learned_share: Annotated[float, Field(gt=0, le=1)] = 0.45
    """The share of a batch that gradients are taken from. It is drawn by advantage, and weighted back."""
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 0.008
    """At the start. It falls in a line to almost nothing."""
    nesterov: bool = True
    """Whether the momentum is Nesterov's, of 0.95. Otherwise it is plain, and 0.9."""
    weight_decay: Share = 0
    """Each step shrinks the hidden layers' weights by this share of the learning rate."""
    cancel_luck: bool = False
    """Whether the luck of the draws, and of the cards that nobody saw, is taken out of the rewards."""
    gae_lambda: Share = 0.5
    """How far an advantage looks along a seat's own decisions. Lower is less noisy and more biased."""
    clip: Annotated[float, Field(gt=0, le=10)] = 0.2
    """How far one update may move a move's probability, as a ratio."""
    entropy: Share = 0.06
    """The weight of the entropy bonus at the start."""
    final_entropy: Share = 0.005
    """The same at the end."""
    value_weight: Annotated[float, Field(gt=0, le=100)] = 0.5
    """The weight of the margin's squared error in the loss."""
    delay_cost: Share = 0.03
    """What a turn costs for each round that a deal is overlong, in standard deviations of a card's value."""
    other_counts: Share = 0.2
    """The share of tables that seat another number of players than the config's."""
    least_views: Share = 0.1
    """The share of tables at which the learner sees only the hands and the top discard."""
    random_openings: Share = 0.2
    """The share of tables at which all opening moves are made at random."""
    lone_deals: Share = 0.3
    """Under `objective: match`, the share of tables that still play lone deals for their margin."""
    house_rules: Annotated[int, Field(ge=0, le=64)] = 0
    """How many sets of newly drawn house rules share each batch, in place of the config's rules."""
    rule_gates: bool = False
    """Under `house_rules`, whether the rules scale the network's hidden units, besides shifting them."""
    rule_terms: bool = False
    """Under `house_rules`, whether the rules also change the network's weights, by way of an encoder."""
    imitation: Annotated[float, Field(ge=0, le=100)] = 0
    """The weight, at the start, of imitating a variant's champion under rules that play much like it."""
    distil: Annotated[int, Field(ge=0, le=64)] = 0
    """Guesses at the hidden cards for a search of each late decision, whose findings the network learns."""


TUNING = {"learning_rate": 0.003, "entropy": 0.03, "tables": 512, "batch": 16_384, "minibatches": 8}
"""The defaults under `start_from: generalist`. Those above would make it forget much of what it knows."""


def for_warming_up(settings: PpoSettings) -> PpoSettings:
    """Small ones, of which one update runs the kernels that `settings` need."""
    return PpoSettings(tables=8, batch=256, minibatches=1, cancel_luck=settings.cancel_luck)
