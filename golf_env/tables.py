"""A set of tables, and the engine's functions over them. Every environment and the arena are built on it."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from golf_env.arrays import Flags, Ints, Records
from golf_env.engine import kernels
from golf_env.engine.chance import streams
from golf_env.engine.compiler import only_for
from golf_env.engine.events import MOST_AT_ONCE
from golf_env.engine.spec import spec_of
from golf_env.engine.structs import EVENT, NONE, SIGHT, SPEC, TABLE, Log, Phase, Reward
from golf_env.errors import GolfError, suggestion
from golf_env.events import Event, events_seen, new_logs
from golf_env.limits import MAX_DEALS, MAX_EVENTS, MAX_TABLES
from golf_env.moves import illegal_move, move_names
from golf_env.observers.history import histories
from golf_env.rules import Rules
from golf_env.rules.ranks import read_rank
from golf_env.views.writing import View, logged_facts, write_view

Seed = int | np.random.SeedSequence | None


@dataclass(frozen=True)
class Decisions:
    """What a bot is given: for each decision, all that the seat to move knows, and nothing else."""

    sights: Records
    view: Callable[[int], View]
    """One of the decisions as a view. At tables, it needs `record=True`."""
    history: Callable[[int], Ints]
    """The raw observation's history of that length, for all the decisions."""

    def __len__(self) -> int:
        return len(self.sights)


class Tables:
    """Tables that play the same rules. `rows` arguments are int64 arrays of table numbers.

    Nothing happens by itself: after a deal is over, its table waits until it is dealt again. With `record`
    the log keeps every event of a deal, and otherwise only those that a history of `history_length` needs.
    """

    def __init__(
        self,
        rules: Rules,
        count: int,
        seed: Seed = None,
        *,
        episode: str = "deal",
        record: bool = False,
        history_length: int = 0,
    ) -> None:
        if not isinstance(count, int | np.integer) or not 1 <= count <= MAX_TABLES:
            raise GolfError(f"tables: {count!r} is not a whole number from 1 to {MAX_TABLES:,}")
        if episode not in ("deal", "match"):
            raise GolfError(f"episode: {episode!r} is unknown; {suggestion(episode, ('deal', 'match'))}")
        if int(count) * history_length > MAX_EVENTS:
            raise GolfError(f"tables times history_length is over the limit of {MAX_EVENTS:,}; lower one")
        self.rules, self.record, self.history_length = rules, record, history_length
        self.spec = spec_of(rules)
        self.specs: Records = self.spec.base
        self.rows = np.arange(count, dtype=np.int64)
        self.actions = len(move_names(rules))
        self.state: Records = np.zeros(count, TABLE)
        self.public["players"] = rules.players
        self.match["deals"] = 1 if episode == "deal" else rules.deals or MAX_DEALS
        dealt = rules.player_counts[-1] * rules.slots
        self.logs = new_logs(count, MOST_AT_ONCE if record else history_length and history_length + dealt)
        self.seed(seed)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("spec", "specs")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, spec=spec_of(state["rules"]))
        self.specs = self.spec.base
        self.state, self.logs = self.state.copy().view(TABLE), self.logs.copy().view(EVENT)

    @property
    def public(self) -> Records:
        """What all know at each table: `mover`, `over`, `closer`, `legal` and the rest of a sight."""
        return self.state["public"]

    @property
    def match(self) -> Records:
        """How each table's match stands: `totals`, `deal`, `deals` and `over`."""
        return self.state["public"]["match"]

    @property
    def seats(self) -> int:
        """Of the largest table."""
        players = self.public["players"]
        return int(players[players.argmax()])  # For one table, `max` takes several times as long.

    @property
    def in_opening(self) -> Flags:
        return np.asarray(self.public["phase"] == Phase.OPENING)

    def seed(self, seed: Seed) -> None:
        """Restarts the cards' random streams."""
        if seed is None:  # An unseeded environment does this at every reset, so it is kept quick.
            self.set_streams(np.frombuffer(os.urandom(8 * len(self.rows)), np.uint64))
        else:
            self.set_streams(streams(checked_seed(seed), len(self.rows)))

    def set_streams(self, seeds: ArrayLike, rows: Ints | None = None) -> None:
        """Tables with an equal 64-bit seed get the same cards in every later deal."""
        self.state["seed"][self.rows if rows is None else rows] = seeds

    def hold(self, states: Records) -> None:
        """Becomes the tables that stand in those states, with no events. It plays on in `states` itself."""
        self.state, self.rows, self.logs = states, np.arange(len(states)), new_logs(len(states), 0)

    def deal(self, rows: Ints, *, new_match: bool = True, deck: Sequence[str] | None = None) -> None:
        """Starts a match, or its next deal. `deck` lists the hands in order, then the stock from its top."""
        cards = np.array([] if deck is None else self._prepared(deck), np.int64)
        if new_match:
            self.match["over"][rows] = True
        kernels.deal_tables(self.specs, self.state, self.logs, rows, cards)
        self.make_room(self.rules.player_counts[-1] * self.rules.slots + 1)

    def play(self, rows: Ints, actions: ArrayLike) -> None:
        """Makes a move at each of those tables; or at none, if one of the moves is illegal."""
        try:
            given = np.asarray(actions)
        except ValueError:
            raise GolfError(f"actions: give {len(rows)} integers, not lists of different lengths") from None
        if given.shape != rows.shape or (given.size and given.dtype.kind not in "iu"):
            raise GolfError(f"actions: give {len(rows)} integers, not {given.dtype} of shape {given.shape}")
        moves = np.ascontiguousarray(given, np.int64)
        wrong, events = kernels.play_tables(self.specs, self.state, self.logs, rows, moves)
        if wrong != NONE:
            raise illegal_move(self.rules, int(moves[wrong]), int(self.public["legal"][rows[wrong]]))
        self.make_room(events)

    def play_one(self, row: int, action: int) -> tuple[int, bool]:
        """A quick `play` for one table. Gives the next mover, and whether the deal is over."""
        mover, over, events = _play_one()(self.specs, self.state, self.logs, row, action)
        if mover == NONE:
            raise illegal_move(self.rules, action, int(self.public["legal"][row]))
        self.make_room(events)
        return mover, over

    def make_room(self, events: int) -> None:
        """Lengthens whole logs, so that one with that many events can take another move."""
        if self.record and events + MOST_AT_ONCE > self.logs.shape[1]:
            old, self.logs = self.logs, new_logs(len(self.logs), events + MOST_AT_ONCE)
            self.logs.reshape(len(old), -1, old.shape[1])[:] = old[:, None]  # A log is a ring.

    def margins(self) -> NDArray[np.float64]:
        """By table and seat, the opponents' mean score minus its own, where the deal is over."""
        margins = np.zeros((len(self.rows), self.seats))
        kernels.pay_tables(self.state, self.rows, int(Reward.MARGIN), margins)
        return margins

    def movers(self, rows: Ints) -> Ints:
        return self.public["mover"][rows].astype(np.int64)

    def sights(self, rows: Ints, seats: Ints | None = None, *, least: Flags | None = None) -> Records:
        """What those seats know; by default, the movers. Where `least`, only what a least view holds."""
        sights = np.zeros(len(rows), SIGHT)
        kernels.look_tables(
            self.specs, self.state, rows, self.movers(rows) if seats is None else seats, sights
        )
        if least is not None:
            kernels.forget_sights(self.spec, sights, least)
        return sights

    def decisions(self, rows: Ints) -> Decisions:
        seats = self.movers(rows)
        return Decisions(
            self.sights(rows, seats),
            lambda index: self.view(int(rows[index]), int(seats[index])),
            lambda length: self.histories(rows, seats, length),
        )

    def histories(self, rows: Ints, seats: Ints, length: int, out: Ints | None = None) -> Ints:
        """The latest events as those seats saw them, as the raw observation has them."""
        if not self.record and length > self.history_length:
            raise GolfError(
                f"a history of {length} is needed, and {self.history_length} events kept; give record=True"
            )
        return histories(self.state, self.logs, rows, seats, length, out)

    def log(self, row: int) -> Log:
        """Every event of a table's deal, with its secrets."""
        if not self.record:
            raise GolfError("a view needs every event of the deal; give record=True")
        return np.asarray(self.logs[row, : self.state["events"][row]])

    def events(self, row: int, seat: int) -> list[Event]:
        return events_seen(self.rules, self.log(row), seat)

    def view(self, row: int, seat: int) -> View:
        table = self.state[row]
        sight = self.sights(self.rows[row : row + 1], np.array([seat], np.int64))[0]
        pile = table["pile"][: table["pile_size"]].tolist()
        return write_view(self.rules, sight, pile, *logged_facts(self.rules, self.log(row)))

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The tables as plain arrays by name, so that a checkpoint outlives changes to their layout."""
        return {name: array.copy() for name, array in self._fields()}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """The reverse of `arrays`. A field that is newer than the checkpoint stays as a fresh deal has it."""
        if "tables.cards" not in arrays:
            raise KeyError("tables")
        if "logs.kind" in arrays:
            self.logs = new_logs(len(self.logs), arrays["logs.kind"].shape[1])
        for name, array in self._fields():
            if name in arrays:
                array[...] = arrays[name]

    def _fields(self) -> Iterator[tuple[str, NDArray[Any]]]:
        yield from named_fields("tables", self.state)
        yield from named_fields("logs", self.logs) if self.logs.size else ()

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


@cache
def _play_one() -> Callable[..., tuple[int, bool, int]]:
    return only_for(kernels.play_table, np.zeros(0, SPEC), np.zeros(0, TABLE), new_logs(0, 0), 0, 0)


def named_fields(name: str, records: Records) -> Iterator[tuple[str, NDArray[Any]]]:
    """Each plain field of some records, at any depth, as a view. Torch has little use for uint64."""
    if records.dtype.names is None:
        yield name, records.view(np.int64) if records.dtype == np.uint64 else records
    for field in records.dtype.names or ():
        yield from named_fields(f"{name}.{field}", records[field])


def checked_seed(seed: Seed) -> Seed:
    if seed is None or isinstance(seed, np.random.SeedSequence):
        return seed
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise GolfError(f"seed: {seed!r} is not a whole number from 0 up")
    return int(seed)
