"""PPO's own keys of the `ppo` section. `recipes/settings.py` adds the others."""

from typing import Annotated, Literal

from pydantic import Field

from golf_training.section import Fraction, ScheduledSection


class PpoSettings(ScheduledSection):
    width: Annotated[int, Field(ge=8, le=2048)] = 128
    """Units in each layer of the network's trunk."""
    slot_width: Annotated[int, Field(ge=4, le=512)] = 32
    """Units in each layer that reads one slot."""
    tables: Annotated[int, Field(ge=8, le=65_536)] = 1024
    """Tables played at once, by all workers together."""
    batch: Annotated[int, Field(ge=64, le=2_097_152)] = 32_768
    """Decisions collected for each update, by all workers together."""
    minibatches: Annotated[int, Field(ge=1, le=1024)] = 16
    """Gradient steps for each pass over a batch."""
    epochs: Annotated[int, Field(ge=1, le=32)] = 1
    """Passes over each batch."""
    learned_share: Annotated[float, Field(gt=0, le=1)] = 0.45
    """The share of a batch that gradients are taken from. It is drawn by advantage, and weighted back."""
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 0.008
    """At the start. It falls in a line to almost nothing."""
    optimizer: Literal["muon", "adam"] = "muon"
    """Muon for the hidden layers and Adam for the rest, or torch's AdamW for all."""
    nesterov: bool = True
    """Whether Muon's momentum is Nesterov's, of 0.95. Otherwise it is plain, and 0.9."""
    weight_decay: Fraction = 0
    """Each step shrinks the hidden layers' weights by this share of the learning rate."""
    gae_lambda: Fraction = 0.5
    """How far an advantage looks along a seat's own decisions. Lower is less noisy and more biased."""
    clip: Annotated[float, Field(gt=0, le=10)] = 0.2
    """How far one update may move a move's probability, as a ratio."""
    entropy: Fraction = 0.06
    """The weight of the entropy bonus at the start."""
    final_entropy: Fraction = 0.005
    """The same at the end."""
    value_weight: Annotated[float, Field(gt=0, le=100)] = 0.5
    """The weight of the margin's squared error in the loss."""
