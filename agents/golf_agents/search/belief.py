"""What a seat can guess about the cards that it has not seen.

A card that nobody has seen is any unseen card. The secrets of an opponent are weighed by Bayes' rule: by
how likely the champion, had it seen those cards, would have made the opponent's moves. The weights are
found by adaptive importance sampling (Cornuet et al., 2012).
"""

import numpy as np
from numpy.typing import NDArray

from golf_agents.search.guide import Guide
from golf_agents.search.imagining import imagine_tables, look_back
from golf_env import Rules, State
from golf_env.arrays import Ints, Records
from golf_env.engine.spec import spec_of
from golf_env.engine.structs import INCIDENTS, NONE, SIGHT, TABLE, Incident, Sight
from golf_env.events import new_logs
from golf_env.state import tables_of

Numbers = NDArray[np.float64]

SLIP = 0.04
"""The chance that an opponent's move is any legal one, so that no odd move rules a hand out."""
STAGES, KEPT_PRIOR = 3, 0.25
"""Each stage draws from what the earlier ones found, mixed with this share of the prior."""
LATEST_MOVES, FEWEST_HANDS, MOST_HANDS = 60, 16, 600
"""The moves that are weighed, and the limits to the hands that a stage draws."""


def is_open(rules: Rules) -> bool:
    """Whether no seat ever knows a card in a hand that another does not."""
    has_secrets = rules.opening_peeks or rules.peek_slots or rules.new_cards == "face_down"
    return not (has_secrets or rules.powers or rules.exchange_sets)


class Belief:
    """Of the seat to move. Until it is told to `weigh` the past, all unseen cards are alike to it."""

    def __init__(self, rules: Rules, sight: Sight, random: np.random.Generator) -> None:
        self._spec, self._sight, self._random = spec_of(rules), sight, random
        hands = sight["hands"][: sight["players"]]
        seats, slots = np.nonzero((hands["present"] & ~hands["known"])[:, None] >> np.arange(rules.slots) & 1)
        seen_by, replaced = hands["seen_by"][seats, slots], hands["replaced"][seats] >> slots & 1
        order = np.lexsort((seen_by == 0, (seen_by != 0) & (replaced == 1) & sight["restocked"].any()))
        self._hidden = np.stack([seats, slots], axis=1)[order]
        """The unknown slots, in the order of filling. Last are those whose card may be a restocked one."""
        seers = np.where(seen_by >> seats & 1, seats, np.bitwise_count((seen_by & -seen_by) - 1))
        self._secret = np.flatnonzero(seen_by[order])
        self._seers = seers[order][self._secret]
        """For each secret, whose moves speak of it: its owner's if it has seen it, else another's who has."""
        self._ranks = np.zeros((0, len(self._secret)), np.int64)
        self._weights: dict[int, Numbers] = {}

    @property
    def has_secrets(self) -> bool:
        return len(self._secret) > 0

    def weigh(self, state: State, guide: Guide, judgements: int) -> None:
        """`state` is any whole deal that agrees with the sight. The guide judges about so many sights."""
        tables = tables_of([state])
        table, log = tables.state[0], tables.log(0)
        moments = np.flatnonzero((log["kind"] < INCIDENTS) & np.isin(log["seat"], self._seers))[
            -LATEST_MOVES:
        ]
        if not len(moments):
            return
        origins = table["origins"][*self._hidden[self._secret].T]
        count = min(max(judgements // STAGES // len(moments), FEWEST_HANDS), MOST_HANDS)
        cards, sights = (
            np.tile(log["card"].astype(np.int64), (count, 1)),
            np.empty((count, len(moments)), SIGHT),
        )
        made = self._spec["first_action"][log["kind"][moments]] + log["slot"][moments].clip(0)
        pools = self._pools(origins, log)
        proposals, likelihoods = [pools / pools.sum(1, keepdims=True)], np.ones((0, len(moments)))
        for _ in range(STAGES):
            luck = self._random.random((count, len(origins), 1))
            cards[:, origins] = ranks = (proposals[-1].cumsum(1)[:, :-1] <= luck).sum(2)
            look_back(self._spec, table, log, new_logs(1, 0)[0], cards, moments, sights)
            judged = guide.of_sights(sights.ravel())[0].reshape(count, len(moments), -1)
            chances = judged[:, np.arange(len(moments)), made] + SLIP / np.bitwise_count(sights["legal"])
            self._ranks, likelihoods = np.vstack([self._ranks, ranks]), np.vstack([likelihoods, chances])
            for seer in np.unique(self._seers).tolist():
                own = likelihoods[:, log["seat"][moments] == seer].prod(1)
                self._weights[seer] = own * self._prior_over_proposal(self._seers == seer, pools, proposals)
            proposals.append(KEPT_PRIOR * proposals[0] + (1 - KEPT_PRIOR) * self._marginals(proposals[0]))

    def guesses(self, count: int, copies: int = 1) -> Records:
        """Equal rows of that many tables that agree with the sight."""
        ranks, tables = np.full((count, len(self._hidden)), NONE), np.empty((copies, count), TABLE)
        for seer, weights in self._weights.items():
            if weights.any():
                rows, own = (
                    self._random.choice(len(weights), count, p=weights / weights.sum()),
                    self._seers == seer,
                )
                ranks[:, self._secret[own]] = self._ranks[rows][:, own]
        seed = self._random.integers(2**64, dtype=np.uint64)
        imagine_tables(self._spec, self._sight, self._hidden, ranks, seed, tables)
        return tables

    def _pools(self, origins: Ints, log: Records) -> Numbers:
        """By secret and rank, the cards that it can be: those of the stock that it was drawn from."""
        unseen = self._sight["unseen"][: self._spec["ranks"]]
        restocked = np.minimum(self._sight["restocked"][: len(unseen)], unseen)
        restocking = np.flatnonzero(log["kind"] == Incident.RESTOCKED).max(initial=0)
        pools = np.where(((origins > restocking) & (restocking > 0))[:, None], restocked, unseen - restocked)
        return np.asarray(np.where(pools.any(1, keepdims=True), pools, unseen), np.float64)

    def _prior_over_proposal(
        self, own: NDArray[np.bool_], pools: Numbers, proposals: list[Numbers]
    ) -> Numbers:
        """For each hand drawn so far. The prior deals without replacement, and the stages drew with it."""
        ranks, secrets = self._ranks[:, own], np.flatnonzero(own)
        same_pool = (pools[secrets, None] == pools[secrets]).all(2)
        used = np.tril((ranks[:, :, None] == ranks[:, None]) & same_pool, -1).sum(2)
        prior = (pools[secrets, ranks] - used).clip(0).prod(1)
        return np.asarray(prior / sum(proposal[secrets, ranks].prod(1) for proposal in proposals))

    def _marginals(self, prior: Numbers) -> Numbers:
        """By secret and rank. The root of the weights keeps one lucky hand from taking all."""
        sums = prior * 1e-300
        for secret, seer in enumerate(self._seers.tolist()):
            np.add.at(sums[secret], self._ranks[:, secret], np.sqrt(self._weights[seer]))
        return np.asarray(sums / sums.sum(1, keepdims=True))
