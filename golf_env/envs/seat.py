"""A learner in one seat of each table, and bots in the rest.

The Gymnasium environments and Stable-Baselines3's `VecEnv` are thin adapters of this.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import Space
from numpy.typing import ArrayLike, NDArray

from golf_env.arrays import Flags, Floats, Ints, Records
from golf_env.engine.chance import scramble, streams
from golf_env.engine.structs import record
from golf_env.envs import spaces
from golf_env.envs.illegal import Referee
from golf_env.envs.opponents import Pool, PoolLike
from golf_env.errors import GolfError
from golf_env.match import Matches, places
from golf_env.moves import action_of, legal_masks
from golf_env.observers import Observation, observer_for
from golf_env.observers.critic import critic_states
from golf_env.rendering import Camera
from golf_env.rules import RulesLike, load_rules
from golf_env.tables import checked_seed, named_fields

EPISODE = record(
    seat=np.int64,  # the learner's
    opponent=np.int64,  # a position in the pool
    points=np.int64,  # the learner's, in the latest finished deal
    total=np.int64,
    place=np.int64,
    hit_limit=np.int64,
    illegal_moves=np.int64,
    owed=np.float64,  # rewards that the next step pays
    over=np.bool_,  # its last deal has ended
    live=np.bool_,  # it awaits a step
    ended=np.bool_,  # its last step is taken
    steps=np.int64,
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
        observation: str = "features",
        history_length: int | None = None,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        render_view: int | str | None = None,
        record_moves: bool = True,
        **options: Any,
    ) -> None:
        self.rules = rules = load_rules(rules, **options)
        if seat is not None and seat not in range(rules.players):
            raise GolfError(f"seat: give 0 to {rules.players - 1}, or None for a random one, not {seat!r}")
        self._seat, self.observer = seat, observer_for(rules, observation, history_length)
        self._most_steps = _step_limit(max_episode_steps)
        Camera(rules, render_mode, render_view)  # Refuses wrong ones.
        self.render_mode, self.render_view = render_mode, render_view
        self._skip = action_of(rules, "skip")
        self.pool = Pool(opponent, rules)
        self.tables = Matches(
            rules,
            count,
            episode=episode,
            reward=reward,
            record=record_moves or self.pool.needs_views,
            history_length=max(self.observer.history_length, *(bot.history_length for bot in self.pool.bots)),
        )
        self.referee = Referee(rules, count, reward, illegal)
        self.rows = self.tables.rows
        self.episodes: Records = np.zeros(count, EPISODE)
        self.observation_space: Space[Any] = spaces.observation_space(self.observer)
        self.action_space, self.state_space = spaces.action_space(rules), spaces.state_space(self.observer)
        self._seeded = np.zeros(count, np.bool_)

    def seed(self, rows: Ints, seeds: Sequence[int | None]) -> None:
        """A table's cards, seats and opponents follow from its own seed alone.

        With None, a table goes on from its last seed. If it never had one, it takes fresh entropy, so
        that copies of it deal other cards.
        """
        given = {row: seed for row, seed in zip(rows.tolist(), seeds, strict=True) if seed is not None}
        if given:
            cards = [streams(checked_seed(seed), 1)[0] for seed in given.values()]
            self.tables.set_streams(cards, np.array(list(given)))
            self.pool.seed(next(iter(given.values())))
            self._seeded[list(given)] = True
        if len(unseeded := rows[~self._seeded[rows]]):
            self.tables.set_streams(streams(None, len(unseeded)), unseeded)
        if not self._seeded.any():
            self.pool.seed(None)

    def start(self, rows: Ints, deck: Sequence[str] | None = None) -> None:
        """Starts an episode at those tables, and plays up to the learner's first move."""
        # Seats and opponents are drawn by a second hash of each table's seed, which leaves its cards alone.
        seeds: Any = self.tables.state["seed"][rows]
        lots = np.asarray(scramble(~seeds) >> 1, np.int64)
        self.tables.start(rows, deck)
        fresh = np.zeros(len(rows), EPISODE)
        fresh["seat"] = lots % self.rules.players if self._seat is None else self._seat
        fresh["opponent"] = (lots >> 32) % len(self.pool.bots)
        fresh["place"] = 1
        self.episodes[rows] = fresh
        self._advance(rows)
        self.episodes["live"][rows] = True

    def step(self, rows: Ints, actions: Ints) -> tuple[NDArray[np.float64], Flags, Flags]:
        """Plays the learner's moves and the bots' replies. Gives rewards, terminations and truncations."""
        episodes = self.episodes
        if not episodes["live"][rows].all():
            raise GolfError("no episode is under way; call reset()")
        actions, illegal = self.referee.check(rows, actions, self._legal(rows))
        episodes["illegal_moves"][rows] += illegal
        episodes["steps"][rows] += 1
        episodes["live"][rows] = False  # So it stays, should a bot fail half-way through the round.
        playing = ~episodes["over"][rows]
        self.tables.play(rows[playing], actions[playing])
        self._advance(rows[playing])
        rewards = episodes["owed"][rows] - illegal * self.referee.penalties[rows]
        over, truncated = episodes["over"][rows], episodes["steps"][rows] >= self._most_steps
        ended = over | truncated
        episodes["owed"][rows], episodes["live"][rows], episodes["ended"][rows] = 0, ~ended, ended
        return rewards, over, truncated

    def observe(self, rows: Ints) -> Observation:
        seen = self.observer.of_tables(self.tables, rows, self.episodes["seat"][rows])
        seen["action_mask"][:, self._skip] |= self.episodes["over"][rows]
        return seen

    def observe_each(self, rows: Ints) -> list[Observation]:
        seen = self.observe(rows)
        return [dict(zip(seen, arrays, strict=True)) for arrays in zip(*seen.values(), strict=True)]

    def action_masks(self, rows: Ints) -> Flags:
        self.check_dealt(rows)
        return legal_masks(self.rules, self._legal(rows))

    def states(self, rows: Ints) -> Floats:
        self.check_dealt(rows)
        return critic_states(self.observer, self.tables, self.episodes["seat"][rows], rows)

    def infos(self, rows: Ints) -> list[dict[str, Any]]:
        return [dict(zip(INFO, facts, strict=False)) for facts in self.episodes[rows].tolist()]

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The tables and their episodes as plain arrays by name, for a checkpoint."""
        return self.tables.arrays() | {
            name: array.copy() for name, array in named_fields("episodes", self.episodes)
        }

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.tables.restore(arrays)
        for name, array in named_fields("episodes", self.episodes):
            array[...] = arrays.get(name, 0)  # A field may be newer than the checkpoint.

    def check_dealt(self, rows: Ints) -> None:
        if not self.episodes["place"][rows].all():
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
        results, episodes = self.tables.settle(rows), self.episodes
        own = np.arange(len(rows)), episodes["seat"][rows]
        episodes["owed"][rows] += results.rewards[own].astype(np.float32)
        episodes["points"][rows] = results.scores[own]
        episodes["total"][rows], episodes["place"][rows] = results.totals[own], places(results.totals)[own]
        episodes["hit_limit"][rows], episodes["over"][rows] = results.hit_limit, results.over
        self.tables.go_on(rows[~results.over])


def read_actions(actions: ArrayLike, shape: tuple[int, ...]) -> Ints:
    """One action for each table, as a row or a column. A lone table's has the shape ()."""
    try:
        given = np.asarray(actions)
    except ValueError:  # Rows of unequal lengths.
        given = np.asarray(actions, object)
    if [*given.squeeze().shape] != [size for size in shape if size != 1] or given.dtype.kind not in "iu":
        wanted = f"one integer for each table, in the shape {shape}" if shape else "one integer"
        raise GolfError(f"actions: give {wanted}, not {given.dtype} of shape {given.shape}")
    return given.astype(np.int64).ravel()


def _step_limit(steps: int | None) -> float:
    """As in `gymnasium.make`, -1 means no limit too."""
    if steps is None or steps == -1:
        return np.inf
    if not isinstance(steps, int | np.integer) or steps < 1:
        raise GolfError(f"max_episode_steps: {steps!r} is not a whole number from 1 up")
    return steps
