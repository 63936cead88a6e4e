"""The `ppo` section of a config: PPO's own keys, and those of the recipes."""

from typing import Annotated, Any, Self

from pydantic import Field

from golf_agents.search.belief import is_open
from golf_training.ppo.settings import PpoSettings
from golf_training.section import Fraction

VARIETY = {"other_counts": 0.2, "least_views": 0.1, "random_openings": 0.2}
"""The defaults for the built-in network, whose bot must suit all uses. For a user's own, they are 0."""
TUNING = {"learning_rate": 0.003, "entropy": 0.03, "tables": 512, "batch": 16_384, "minibatches": 8}
"""The defaults under `start_from: generalist`. The usual ones would make it forget much of what it knows."""


class RecipeSettings(PpoSettings):
    learner = "golf_training.recipes.house_rules:make"

    delay_cost: Fraction = 0.03
    """What a turn costs for each round that a deal is overlong, in standard deviations of a card's value."""
    other_counts: Fraction | None = None
    """The share of tables that seat another number of players than the config's."""
    least_views: Fraction | None = None
    """The share of tables at which the learner sees only the hands and the top discard."""
    random_openings: Fraction | None = None
    """The share of tables at which all opening moves are made at random."""
    sloppy_starts: Fraction = 0
    """The share of tables whose deals start from a position that sloppy or random play has reached."""
    mixed_tables: Fraction = 0
    """The share of tables at which `heuristic` has some of the seats."""
    last_turns: Fraction = 0
    """For each decision learned from, how many of a deal's last turn, in which every move is tried."""
    snapshots: Annotated[int, Field(ge=1, le=64)] = 8
    """Where `past` is among the opponents: how many earlier copies of the learner it stands for."""
    snapshot_every: Annotated[int, Field(ge=1, le=1_000_000)] = 10
    """After about this many updates, a new copy replaces the oldest."""
    lone_deals: Fraction = 0.3
    """Under `objective: match`, the share of tables that still play lone deals for their margin."""
    house_rules: Annotated[int, Field(ge=0, le=64)] = 0
    """How many sets of drawn house rules share each batch, in place of the config's rules."""
    rule_gates: bool = False
    """Under `house_rules`, whether the rules scale the network's hidden units, besides shifting them."""
    rule_terms: bool = False
    """Under `house_rules`, whether the rules also change the network's weights, by way of an encoder."""
    any_rules: bool = True
    """Under `house_rules`, whether the draw has powers, sets and the options that add to the observation."""
    imitation: Annotated[float, Field(ge=0, le=100)] = 0
    """The weight, at the start, of imitating `champion`."""
    final_imitation: Annotated[float, Field(ge=0, le=100)] = 0
    """The same at the end. Above 0, it keeps a champion's play while `last_turns` mends its endings."""
    distil: Annotated[int, Field(ge=0, le=64)] = 0
    """Guesses at the hidden cards for a search of each late decision, whose findings the network learns."""
    cancel_luck: bool = False
    """Whether the luck of the draws, and of the cards that nobody saw, is taken out of the rewards."""
    refit_values: bool = False
    """Whether each batch's values are corrected by least squares, before they judge its moves."""

    def for_start(self, kind: str) -> Self:
        return (
            self.model_validate(TUNING | self.model_dump(exclude_unset=True))
            if kind == "generalist"
            else self
        )

    def for_network(self, *, is_own: bool) -> Self:
        unstated = [key for key in VARIETY if getattr(self, key) is None]
        return self.model_copy(update={key: 0.0 if is_own else VARIETY[key] for key in unstated})

    def contradiction(self, config: Any) -> str | None:
        if self.tables < config.workers:
            return f"ppo.tables: {self.tables} are too few to share among {config.workers} workers"
        if self.batch < 2 * self.minibatches * config.workers:
            return "ppo.batch: it leaves a worker under two decisions a minibatch; raise it"
        if self.house_rules and config.opponent:
            return "ppo.house_rules: drawn rules are learned by self-play; remove this key, or opponent"
        has_more = config.rules.powers or config.rules.exchange_sets or config.rules.is_further
        if self.house_rules and has_more and not self.any_rules:
            return "ppo.any_rules: the config's own rules need it; remove this key"
        for key in ("cancel_luck", "sloppy_starts", "last_turns"):
            if getattr(self, key) and config.observer.is_raw:
                return f"ppo.{key}: it needs `observation: features`; set that, or remove this key"
        for key in ("sloppy_starts", "mixed_tables"):
            if getattr(self, key) and config.opponent:
                return f"ppo.{key}: it varies the tables of self-play; remove this key, or opponent"
        if self.final_imitation > self.imitation:
            return "ppo.final_imitation: it is above ppo.imitation; raise that"
        if self.distil and (config.opponent or self.house_rules or self.imitation):
            return "ppo.distil: it goes with none of opponent, ppo.house_rules and ppo.imitation; remove one"
        if self.distil and not is_open(config.rules):
            return "ppo.distil: it needs rules in which no seat knows a secret card; remove this key"
        return None

    @property
    def plays_other_rules(self) -> bool:
        return self.house_rules > 0
