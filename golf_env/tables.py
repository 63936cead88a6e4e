"""A set of tables, and the engine's functions over them. Every environment and the arena are built on it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from golf_env.arrays import Flags, Floats, Ints, Masks
from golf_env.engine import kernels
from golf_env.engine.chance import streams
from golf_env.engine.spec import spec_of
from golf_env.engine.structs import NONE, SIGHT, TABLE, Records, Reward
from golf_env.errors import GolfError, suggestion
from golf_env.limits import MAX_DEALS, MAX_TABLES
from golf_env.moves import illegal_move, move_names
from golf_env.observers.layout import observation_size
from golf_env.rules import Rules
from golf_env.rules.loading import short_form
from golf_env.rules.ranks import read_rank
from golf_env.views.writing import Move, View, write_view

Seed = int | np.random.SeedSequence | None


@dataclass(frozen=True)
class Decisions:
    """What a bot is given: for each decision, all that the seat to move knows, and nothing else."""

    sights: Records
    view: Callable[[int], View]
    """One of the decisions as a view. At tables, it needs `record=True`."""

    def __len__(self) -> int:
        return len(self.sights)


class Tables:
    """Tables that play the same rules. `rows` arguments are int64 arrays of table numbers.

    Nothing happens by itself: after a deal is over, its table waits until it is dealt again.
    """

    def __init__(
        self, rules: Rules, count: int, seed: Seed = None, *, episode: str = "deal", record: bool = False
    ) -> None:
        if not isinstance(count, int | np.integer) or not 1 <= count <= MAX_TABLES:
            raise GolfError(f"tables: {count!r} is not a whole number from 1 to {MAX_TABLES:,}")
        if episode not in ("deal", "match"):
            raise GolfError(f"episode: {episode!r} is unknown; {suggestion(episode, ('deal', 'match'))}")
        self.rules, self.episode = rules, episode
        self.spec = spec_of(rules)
        self.rows = np.arange(count, dtype=np.int64)
        self.observation_size = observation_size(rules)
        self.actions = len(move_names(rules.slots))
        self.state: Records = np.zeros(count, TABLE)
        self.state["public"]["players"] = rules.players
        self.state["deals"] = 1 if episode == "deal" else rules.deals or MAX_DEALS
        self.histories: list[list[Move]] | None = [[] for _ in range(count)] if record else None
        self._rules_in_view = short_form(rules)
        self.seed(seed)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "spec"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, spec=spec_of(state["rules"]), state=state["state"].copy().view(TABLE))

    @property
    def public(self) -> Records:
        """What all know at each table: `mover`, `over`, `closer`, `legal` and the rest of a sight."""
        return self.state["public"]

    def seed(self, seed: Seed) -> None:
        """Restarts the cards' random streams. Tables with an equal `state["seed"]` get the same cards."""
        self.state["seed"] = streams(checked_seed(seed), len(self.state))

    def deal(self, rows: Ints, *, new_match: bool = True, deck: Sequence[str] | None = None) -> None:
        """Starts a match, or its next deal. `deck` lists the hands in order, then the stock from its top."""
        if deck is not None:
            cards = self._prepared(deck)
            self.state["stock"][rows, : len(cards)] = cards[::-1]
        kernels.deal_tables(self.spec, self.state, rows, new_match, deck is not None)
        if self.histories is not None:
            for row in rows:
                self.histories[row] = []

    def play(self, rows: Ints, actions: Ints) -> None:
        """Makes a move at each of those tables; or at none, if one of the moves is illegal."""
        if len(rows) != len(actions):
            raise GolfError(f"got {len(actions)} actions for {len(rows)} tables; give one for each")
        if self.histories is not None:
            public = self.public
            seats, tops = public["mover"][rows].tolist(), public["top"][rows].tolist()
        wrong = kernels.play_tables(self.spec, self.state, rows, actions)
        if wrong != NONE:
            raise illegal_move(self.rules.slots, int(actions[wrong]), int(self.public["legal"][rows[wrong]]))
        if self.histories is not None:
            for row, move in zip(rows.tolist(), map(Move, seats, actions.tolist(), tops), strict=True):
                self.histories[row].append(move)

    def movers(self, rows: Ints) -> Ints:
        return self.public["mover"][rows].astype(np.int64)

    def sights(self, rows: Ints, seats: Ints | None = None) -> Records:
        """What those seats know; by default, the movers."""
        sights = np.zeros(len(rows), SIGHT)
        kernels.look_tables(
            self.spec, self.state, rows, self.movers(rows) if seats is None else seats, sights
        )
        return sights

    def decisions(self, rows: Ints) -> Decisions:
        sights = self.sights(rows)
        return Decisions(sights, lambda index: self.view(int(rows[index]), int(sights["seat"][index])))

    def observe(self, rows: Ints, seats: Ints) -> tuple[Floats, Masks]:
        """Those seats' observations and action masks, in new arrays."""
        observations = np.empty((len(rows), self.observation_size), np.float32)
        masks = np.empty((len(rows), self.actions), np.int8)
        kernels.observe_tables(self.spec, self.state, rows, seats, observations, masks)
        return observations, masks

    def view(self, row: int, seat: int) -> View:
        if self.histories is None:
            raise RuntimeError("views need the moves' history: make the tables with record=True")
        table = self.state[row]
        sight = self.sights(self.rows[row : row + 1], np.array([seat], np.int64))[0]
        deals_left = int(table["deals"] - table["deal"]) - (not sight["over"])
        if sight["over"] and self.match_is_over(self.rows[row : row + 1])[0]:
            deals_left = 0
        return write_view(
            self.rules,
            self._rules_in_view,
            sight,
            pile=table["pile"][: table["pile_size"]].tolist(),
            totals=table["totals"][: sight["players"]].tolist(),
            deals_left=None if self.episode == "match" and self.rules.deals is None else deals_left,
            history=self.histories[row],
        )

    def match_is_over(self, rows: Ints) -> Flags:
        """Where the last deal has ended. A time limit is the caller's to keep."""
        finished = np.empty(len(rows), np.bool_)
        kernels.find_finished_matches(self.spec, self.state, rows, finished)
        return finished

    def rewards(self, rows: Ints, reward: Reward, last_deal: Flags) -> Floats:
        """By table and seat, the rewards for the deals that just ended there."""
        rewards = np.zeros((len(rows), self.public["players"].max()), np.float32)
        kernels.pay_tables(self.state, rows, int(reward), last_deal, rewards)
        return rewards

    def _prepared(self, deck: Sequence[str]) -> list[int]:
        ranks = self.rules.ranks
        cards = [ranks.index(read_rank(card, ranks)) for card in deck]
        given, wanted = Counter(cards), self.rules.copies(self.rules.players)
        wrong = [
            f"{given[i]} of {rank} (not {wanted[i]})" for i, rank in enumerate(ranks) if given[i] != wanted[i]
        ]
        if wrong:
            raise GolfError(
                f"deck: list all {sum(wanted)} cards of the rules' deck; it has {', '.join(wrong)}"
            )
        return cards


def checked_seed(seed: Seed) -> Seed:
    if seed is None or isinstance(seed, np.random.SeedSequence):
        return seed
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise GolfError(f"seed: {seed!r} is not a whole number from 0 up")
    return int(seed)


def reward_named(name: str) -> Reward:
    kinds = {kind.name.lower(): kind for kind in Reward}
    if name not in kinds:
        raise GolfError(f"reward: {name!r} is unknown; {suggestion(name, kinds)}")
    return kinds[name]


def places(totals: ArrayLike) -> NDArray[np.int64]:
    """The place of each total along the last axis. The lowest wins, and equal totals share (1, 1, 3)."""
    totals = np.asarray(totals)
    return np.asarray(1 + (totals[..., None, :] < totals[..., :, None]).sum(axis=-1), np.int64)
