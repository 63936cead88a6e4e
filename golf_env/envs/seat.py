"""A learner in one seat of each table, and bots in the rest.

The Gymnasium environments and Stable-Baselines3's `VecEnv` are thin adapters of this.
"""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Space
from numpy.typing import ArrayLike, NDArray

from golf_env.arrays import Flags, Floats, Ints
from golf_env.engine.chance import scramble, streams
from golf_env.engine.structs import Records, record
from golf_env.envs import spaces
from golf_env.envs.illegal import Referee
from golf_env.envs.opponents import Pool, PoolLike
from golf_env.errors import GolfError
from golf_env.moves import action_of, legal_masks
from golf_env.observers.critic import states
from golf_env.rendering import Camera, Frame
from golf_env.rules import RulesLike, load_rules
from golf_env.tables import Tables, checked_seed, places, reward_named

Observation = dict[str, NDArray[Any]]

EPISODE = record(
    seat=np.int64,  # the learner's
    opponent=np.int64,  # a position in the pool
    points=np.int64,  # the learner's, in the latest finished deal
    total=np.int64,
    place=np.int64,
    hit_limit=np.int64,
    illegal_moves=np.int64,
    owed=np.float64,  # rewards that the next step pays
    started=np.float64,
    over=np.bool_,  # its last deal has ended
    live=np.bool_,  # it awaits a step
)
INFO = ("seat", "opponent", "points", "total", "place", "hit_limit", "illegal_moves")


class SeatTables:
    """Between calls, the learner is to move at every table, or the episode there is over.

    An episode can be over before the learner's first move. It then still takes one step, a `skip`,
    which pays its reward: leaving such deals out would bias every mean.
    """

    def __init__(
        self,
        rules: RulesLike,
        count: int,
        *,
        opponent: PoolLike = "heuristic",
        seat: int | None = None,
        reward: str = "margin",
        episode: str = "deal",
        illegal: str = "penalize",
        record_moves: bool = False,
        **options: Any,
    ) -> None:
        self.rules = rules = load_rules(rules, **options)
        if seat is not None and seat not in range(rules.players):
            raise GolfError(f"seat: give 0 to {rules.players - 1}, or None for a random one, not {seat!r}")
        self._seat, self._reward = seat, reward_named(reward)
        self._skip = action_of(rules.slots, "skip")
        self.referee = Referee(rules, self._reward, illegal)
        self.pool = Pool(opponent, rules)
        self.tables = Tables(rules, count, episode=episode, record=record_moves or self.pool.needs_views)
        self.rows = self.tables.rows
        self.episodes: Records = np.zeros(count, EPISODE)
        self.observation_space: Space[Any] = spaces.observation_space(rules)
        self.action_space = spaces.action_space(rules)

    def seed(self, rows: Ints, seeds: Sequence[int | None]) -> None:
        """A table's cards, seats and opponents follow from its own seed alone. None leaves it as it is."""
        given = {row: seed for row, seed in zip(rows.tolist(), seeds, strict=True) if seed is not None}
        if given:
            self.tables.state["seed"][list(given)] = [streams(checked_seed(s), 1)[0] for s in given.values()]
            self.pool.seed(next(iter(given.values())))

    def start(self, rows: Ints, deck: Sequence[str] | None = None) -> None:
        """Starts an episode at those tables, and plays up to the learner's first move."""
        # Seats and opponents are drawn by a second hash of each table's seed, which leaves its cards alone.
        seeds: Any = self.tables.state["seed"][rows]
        lots = np.asarray(scramble(~seeds) >> 1, np.int64)
        self.tables.deal(rows, deck=deck)
        fresh = np.zeros(len(rows), EPISODE)
        fresh["seat"] = lots % self.rules.players if self._seat is None else self._seat
        fresh["opponent"] = (lots >> 32) % len(self.pool.bots)
        fresh["place"], fresh["started"] = 1, time.monotonic()
        self.episodes[rows] = fresh
        self._advance(rows)
        self.episodes["live"][rows] = True

    def read_actions(self, actions: ArrayLike) -> Ints:
        """One action for each table, from what a library passes."""
        given = np.asarray(actions)
        if given.size != len(self.rows) or given.dtype.kind not in "iu":
            raise GolfError(
                f"actions: give one integer for each table ({len(self.rows)} in all),"
                f" not {given.dtype} of shape {given.shape}"
            )
        return given.astype(np.int64).ravel()

    def step(self, rows: Ints, actions: Ints) -> tuple[NDArray[np.float64], Flags]:
        """Plays the learner's moves and the bots' replies. Gives the rewards, and where episodes ended."""
        episodes = self.episodes
        if not episodes["live"][rows].all():
            raise GolfError("no episode is under way; call reset()")
        actions, illegal = self.referee.check(actions, self._legal(rows))
        episodes["illegal_moves"][rows] += illegal
        episodes["live"][rows] = False  # So it stays, should a bot fail half-way through the round.
        playing = ~episodes["over"][rows]
        self.tables.play(rows[playing], actions[playing])
        self._advance(rows[playing])
        rewards = episodes["owed"][rows] - illegal * self.referee.penalty
        over = episodes["over"][rows]
        episodes["owed"][rows], episodes["live"][rows] = 0, ~over
        return rewards, over

    def observe(self, rows: Ints) -> Observation:
        observations, masks = self.tables.observe(rows, self.episodes["seat"][rows])
        masks[:, self._skip] |= self.episodes["over"][rows]
        return {"observation": observations, "action_mask": masks}

    def observe_each(self, rows: Ints) -> list[Observation]:
        pairs = zip(*self.observe(rows).values(), strict=True)
        return [{"observation": observation, "action_mask": mask} for observation, mask in pairs]

    def action_masks(self) -> Flags:
        self.check_dealt()
        return legal_masks(self.rules.slots, self._legal(self.rows))

    def states(self) -> Floats:
        self.check_dealt()
        return states(self.tables, self.episodes["seat"])

    def render(self, camera: Camera) -> list[Frame]:
        self.check_dealt()
        return [
            camera.render(self.tables, row, seat) for row, seat in enumerate(self.episodes["seat"].tolist())
        ]

    def infos(self, rows: Ints) -> list[dict[str, Any]]:
        return [dict(zip(INFO, facts, strict=False)) for facts in self.episodes[rows].tolist()]

    def check_dealt(self) -> None:
        if not self.episodes["place"].all():
            raise GolfError("no cards are dealt yet; call reset() first")

    def _legal(self, rows: Ints) -> Ints:
        return np.where(self.episodes["over"][rows], 1 << self._skip, self.tables.public["legal"][rows])

    def _advance(self, rows: Ints) -> None:
        public, episodes = self.tables.public, self.episodes
        while len(rows):
            if len(ended := rows[public["over"][rows]]):
                self._end_deal(ended)
                rows = rows[~episodes["over"][rows]]
            rows = rows[public["mover"][rows] != episodes["seat"][rows]]
            self.pool.move(self.tables, rows, episodes["opponent"][rows])

    def _end_deal(self, rows: Ints) -> None:
        tables, episodes = self.tables, self.episodes
        seats, over = episodes["seat"][rows], tables.match_is_over(rows)
        if self.rules.time_limit is not None:
            over |= time.monotonic() - episodes["started"][rows] >= self.rules.time_limit
        own, totals = (np.arange(len(rows)), seats), tables.state["totals"][rows, : self.rules.players]
        episodes["owed"][rows] += tables.rewards(rows, self._reward, over)[own]
        episodes["points"][rows] = tables.state["scores"][rows, seats]
        episodes["total"][rows], episodes["place"][rows] = totals[own], places(totals)[own]
        episodes["hit_limit"][rows], episodes["over"][rows] = tables.state["hit_limit"][rows], over
        tables.deal(rows[~over], new_match=False)
