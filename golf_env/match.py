"""The one driver of matches, for every environment, the arena, training and `golf play`."""

import time
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from golf_env.arrays import Flags, Ints
from golf_env.engine import kernels
from golf_env.engine.structs import Reward
from golf_env.errors import GolfError, suggestion
from golf_env.limits import MAX_DEALS
from golf_env.observers import Observer
from golf_env.rules import Rules
from golf_env.rules.endless import why_endless
from golf_env.tables import Seed, Tables

REWARDS = {kind.name.lower(): int(kind) for kind in Reward}


def _now() -> float:
    return time.monotonic()


class Results(NamedTuple):
    """How some deals ended. Each array has a row for each table; the first three have a column a seat."""

    rewards: NDArray[np.float64]
    scores: Ints
    totals: Ints
    hit_limit: Flags
    over: Flags
    """The deal was its match's last."""


class Matches(Tables):
    """Tables that play matches; under `episode="deal"`, matches of one deal. It takes `Tables`' keywords.

    `start` a match, `play` until a deal is over, `settle` it, and `go_on`. The engine keeps the totals and
    says who starts; this adds the rewards and the clock.
    """

    def __init__(
        self,
        rules: Rules,
        count: int,
        seed: Seed = None,
        *,
        episode: str = "match",
        reward: str = "margin",
        clock: Callable[[], float] = _now,
        **options: Any,
    ) -> None:
        if reward not in REWARDS:
            raise GolfError(f"reward: {reward!r} is unknown; {suggestion(reward, REWARDS)}")
        if episode == "match" and (reason := why_endless(rules)):
            warnings.warn(
                f"points_limit: these matches may never reach {rules.points_limit:,}, since {reason}."
                f" They are then cut off after {MAX_DEALS:,} deals; give the rules a number of deals",
                stacklevel=1,
            )
        super().__init__(rules, count, seed, episode=episode, **options)
        self.reward, self.clock = reward, clock
        self.started = np.zeros(count)
        """When each match began, by the clock."""

    def start(self, rows: Ints, deck: Sequence[str] | None = None) -> None:
        """Starts a match at those tables. `deck` prepares its first deal."""
        self.deal(rows, deck=deck)
        self.started[rows] = self.clock()

    def settle(self, rows: Ints) -> Results:
        """The results at tables whose deal is over. It also ends the matches whose time is up."""
        match, seats = self.match, self.seats
        if self.rules.time_limit is not None:
            match["over"][rows] |= self.clock() - self.started[rows] >= self.rules.time_limit
        rewards = np.zeros((len(rows), seats))
        kernels.pay_tables(self.state, rows, REWARDS[self.reward], rewards)
        scores, totals = self.state["scores"][rows, :seats], match["totals"][rows, :seats]
        return Results(rewards, scores, totals, self.state["hit_limit"][rows], match["over"][rows])

    def go_on(self, rows: Ints) -> None:
        """Starts the next deal at settled tables: that of a new match, where the last is over."""
        self.started[rows[self.match["over"][rows]]] = self.clock()
        self.deal(rows, new_match=False)

    def step(self, observer: Observer, share: slice, *arrays: NDArray[Any]) -> None:
        """`play`, `settle`, `go_on` and observing in one call, for legal actions and without a clock.

        `arrays` have a row for every table: those of the observer's `step` kernel, from `actions` on.
        """
        parts = [array[share] for array in (self.state, self.logs, *arrays)]
        observer.kernels.step(self.specs, REWARDS[self.reward], *parts)


def set_match(match: Any, totals: Sequence[int], deals_left: int | None) -> None:
    """Fills the match of a deal under way. With no points and no deal to come, it is a lone deal."""
    limit = np.iinfo(np.int32).max // 2
    match["totals"][: len(totals)] = [max(-limit, min(total, limit)) for total in totals]
    match["deal"], match["over"] = any(totals), False
    match["deals"] = match["deal"] + 1 + (MAX_DEALS if deals_left is None else deals_left)


def places(totals: ArrayLike) -> Ints:
    """The place of each total along the last axis. The lowest wins, and equal totals share (1, 1, 3)."""
    totals = np.asarray(totals)
    return np.asarray(1 + (totals[..., None, :] < totals[..., :, None]).sum(axis=-1), np.int64)
