"""How some sets of seatings ended. A set is one deck, or one match's decks, with the bot in each seat."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from golf_env.arrays import Ints

Samples = NDArray[np.float64]
"""One for each set, since its seatings share their luck."""


class Outcomes(NamedTuple):
    """Sums over the deals played, by set and by the bot's seat."""

    scores: Ints
    """With a last axis for the seats."""
    deals: Ints
    deals_won: NDArray[np.float64]
    turns: Ints
    """The bot's own."""
    knocks: Ints
    """The deals that the bot closed."""
    right_knocks: Ints
    at_limit: Ints
    resets: Ints
    """What `total_resets` added to the totals, in the shape of `scores`."""

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def points(self) -> Ints:
        return self.scores.diagonal(axis1=1, axis2=2)

    @property
    def leads(self) -> Samples:
        """The margins of a set's deals, added up. It is summed in whole numbers, so level is exactly 0."""
        players = self.scores.shape[1]
        return np.asarray((self.scores.sum(axis=(1, 2)) - players * self.points.sum(axis=1)) / (players - 1))

    @property
    def margins(self) -> Samples:
        return per_deal(self.leads, self.deals.sum(axis=1))

    @property
    def matches_won(self) -> Samples:
        return np.asarray(wins(self.scores + self.resets).mean(axis=1))

    def per_deal(self, sums: NDArray[Any]) -> Samples:
        return per_deal(sums.sum(axis=1), self.deals.sum(axis=1))


def per_deal(totals: NDArray[Any], deals: Ints) -> Samples:
    """From each set's total, samples whose mean is that of a deal, and whose spread gives its interval.

    Matches to a points limit differ in length, so this is the delta method for a ratio. Where the sets
    are equally long, each sample is just its set's mean.
    """
    return np.asarray((totals - totals.sum() / deals.sum() * (deals - deals.mean())) / deals.mean())


def wins(points: Ints) -> NDArray[np.float64]:
    """By the bot's seat, its part of the win, from points by its seat and by seat. A tie shares one."""
    lowest = points == points.min(axis=-1, keepdims=True)
    return np.asarray(lowest.diagonal(axis1=-2, axis2=-1) / lowest.sum(axis=-1), np.float64)
