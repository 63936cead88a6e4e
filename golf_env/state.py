"""One deal as a value, for search and analysis."""

import operator
import random
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from golf_env import moves
from golf_env.arrays import Ints, Records
from golf_env.engine import replaying
from golf_env.engine.structs import EVENT, NONE, TABLE
from golf_env.errors import GolfError, IllegalMoveError
from golf_env.events import Event, as_seen, draws, most_events, moves_made, new_logs
from golf_env.match import set_match
from golf_env.observers import observer_for
from golf_env.rules import Rules, RulesLike, load_rules
from golf_env.rules.ranks import read_rank
from golf_env.tables import Tables, checked_seed
from golf_env.views.writing import View, deals_left

_NO_CARDS = np.zeros(0, np.int64)
_ONE_ROW = np.zeros(1, np.int64)
_DRAWING = ("draw", "pass")


class State:
    """A deal with its secrets. `new_state`, `state_from_view`, `snapshot` and records make one."""

    __slots__ = ("_actions", "_future", "_past", "_tables")

    def __init__(self, tables: Tables, row: int = 0, *, past: str = "") -> None:
        """A copy of one of some recording tables. `past` stands for all that came before its log."""
        tables.log(row)
        self._tables = own = Tables.__new__(Tables)
        vars(own).update(vars(tables), rows=_ONE_ROW)
        own.state, own.logs = _copy(tables.state[row : row + 1]), _copy(tables.logs[row : row + 1])
        self._actions, self._future, self._past = _actions(tables.rules), _NO_CARDS, past

    @classmethod
    def replay(
        cls,
        rules: RulesLike,
        cards: Sequence[str | None],
        moves: Sequence[str] = (),
        *,
        starter: int | None = None,
        seed: int | None = 0,
    ) -> Self:
        """The deal in which `cards` leave the stock in that order and `moves` are made.

        `seed` decides a card that is None, and all after the last. `starter` has the first turn; by
        default, whoever has it in a match's first deal.
        """
        rules = load_rules(rules)
        tables, wanted = Tables(rules, 1, seed, record=True), _positions(rules, cards)
        tables.deal(tables.rows)
        if starter is not None:
            if starter not in range(rules.players):
                raise GolfError(f"starter: {starter!r} is not a seat from 0 to {rules.players - 1}")
            tables.match["starter"] = starter
        if not replaying.deal_cards(tables.specs, tables.state, tables.logs, wanted):
            raise GolfError("cards: they have more of a rank than the deck does")
        state = cls(tables)
        state._future = wanted[len(draws(tables.log(0))) :]
        if (made := state._play_all([state.action_of(move) for move in moves])) < len(moves):
            if state.move_of(state.action_of(moves[made])) in state.legal:
                raise GolfError(f"cards: the stock lacks those that are drawn from move {made + 1} on")
            raise IllegalMoveError(f"moves: move {made + 1}: {state._refusal(moves[made])}")
        return state

    @property
    def rules(self) -> Rules:
        return self._tables.rules

    @property
    def seat(self) -> int:
        """The seat to move."""
        return int(self._tables.public["mover"][0])

    @property
    def legal(self) -> list[str]:
        return moves.moves_in(self.rules, int(self._tables.public["legal"][0]))

    @property
    def is_over(self) -> bool:
        return bool(self._tables.public["over"][0])

    @property
    def scores(self) -> list[int] | None:
        """Each seat's points; None until the deal is over."""
        return self._tables.state["scores"][0, : self.rules.players].tolist() if self.is_over else None

    @property
    def margins(self) -> list[float] | None:
        """For each seat, its opponents' mean points minus its own; None until the deal is over."""
        return self._tables.margins()[0].tolist() if self.is_over else None

    @property
    def moves(self) -> list[str]:
        """Those made so far."""
        return moves_made(self._tables.log(0))

    @property
    def is_whole(self) -> bool:
        """Whether its deal has a start. One that was made from a view without its history has none."""
        return not self._past

    @property
    def cards(self) -> list[str]:
        """Every card that has left the stock, in order, seen or not: seat 0's slots come first."""
        if self._past:
            raise GolfError("this state was made from a view without its history, so its deal has no start")
        log = self._tables.log(0)
        return [self.rules.ranks[rank] for rank in log["card"][draws(log)].tolist()]

    @property
    def starter(self) -> int | None:
        """The seat that has the first turn; None if the highest face-up sum decides."""
        starter = int(self._tables.match["starter"][0])
        return None if starter == NONE else starter

    @property
    def match(self) -> tuple[list[int], int | None]:
        """The `totals` and `deals_left` of its views."""
        public = self._tables.public[0]
        return public["match"]["totals"][: self.rules.players].tolist(), deals_left(self.rules, public)

    @property
    def totals_before(self) -> list[int]:
        """The match's totals as this deal began."""
        table = self._tables.state[0]
        totals = table["public"]["match"]["totals"] - (table["scores"] + table["reset_by"]) * self.is_over
        return list(totals[: self.rules.players].tolist())

    @property
    def next_cards(self) -> dict[str, int]:
        """The cards that the next `draw` or `pass` may bring, as copies by rank. It tells secrets."""
        table = self._tables.state[0]
        cards = (
            table["stock"][:left]
            if (left := table["public"]["stock"])
            else table["pile"][: table["pile_size"] - 1]
        )
        return {self.rules.ranks[rank]: n for rank, n in enumerate(np.bincount(cards).tolist()) if n}

    def play(self, move: str | int, card: str | None = None) -> None:
        """Makes a move, given as text or as its action. `card` is the one that a `draw` or `pass` brings."""
        action = self._actions.get(move) if isinstance(move, str) else None
        if action is None:
            action = self._action(move)
        if card is not None:
            rank = read_rank(card, self.rules.ranks)
            if self.move_of(action) not in set(_DRAWING) & set(self.legal) or rank not in self.next_cards:
                raise IllegalMoveError(f"{move!r} cannot bring the card {rank} now")
            self._future = _positions(self.rules, [rank])
        if len(self._future) and self._play_all([action]):
            return
        try:
            self._tables.play_one(0, action)
        except IllegalMoveError:
            raise IllegalMoveError(self._refusal(self.move_of(action))) from None
        self._future = _NO_CARDS  # The deal has left its record, and the stock lacks the recorded cards.

    def action_of(self, move: str) -> int:
        return moves.action_of(self.rules, move)

    def move_of(self, action: int) -> str:
        return moves.move_of(self.rules, action)

    def view(self, seat: int) -> View:
        return self._tables.view(0, self._seat(seat))

    def events(self, seat: int) -> list[Event]:
        """All that has happened, as the seat saw it."""
        return self._tables.events(0, self._seat(seat))

    def observation(
        self, seat: int, observation: str = "features", history_length: int | None = None
    ) -> dict[str, NDArray[Any]]:
        """What an environment with these keywords gives the seat."""
        return observer_for(self.rules, observation, history_length).of_seat(
            self._tables, 0, self._seat(seat)
        )

    def key(self, seat: int) -> str:
        """Equal for two states just when the seat has seen the same in this deal, in the same order."""
        return f"{seat}:{self._past}{as_seen(self._tables.log(0), self._seat(seat)).tobytes().hex()}"

    def clone(self) -> Self:
        """A state with the same secrets and the same future."""
        return self._twin(_copy(self._tables.logs), self._future)

    def resample(self, seat: int, seed: int | None = None) -> Self:
        """A state with the same `key(seat)`, in which all that the seat has not seen is dealt anew."""
        if type(seed) is not int or not 0 <= seed < 1 << 63:
            seed = random.Random().getrandbits(63) if seed is None else _folded(seed)
        old = self._tables.logs
        state = self._twin(np.empty(old.shape, EVENT), _NO_CARDS)
        tables = state._tables
        replaying.resample(tables.specs, tables.state, tables.logs, old, self._seat(seat), seed)
        return state

    def in_match(self, totals: Sequence[int], to_come: int | None) -> Self:
        """A clone whose views show a match with those totals before this deal, and deals to come."""
        state = self.clone()
        tables = state._tables
        set_match(tables.match[0], totals, to_come)
        if scores := self.scores:
            before = tables.match["totals"][0, : len(scores)]
            after = np.array([*map(self.rules.total_after, before.tolist(), scores)])
            tables.state["reset_by"][0, : len(scores)] = after - before - scores
            tables.match["totals"][0, : len(scores)] = after
            tables.match["deal"] += 1
            tables.match["over"] = to_come == 0
        return state

    def __repr__(self) -> str:
        progress = f"scores {self.scores}" if self.is_over else f"seat {self.seat} to move"
        return f"<State of {self.rules.base} after {len(self.moves)} moves, {progress}>"

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, _memo: object) -> Self:
        return self.clone()

    def _twin(self, logs: Records, future: Ints) -> Self:
        state, old = object.__new__(type(self)), self._tables
        state._tables = tables = object.__new__(Tables)
        tables.__dict__ = old.__dict__.copy()
        tables.state, tables.logs = _copy(old.state), logs
        state._actions, state._future, state._past = self._actions, future, self._past
        return state

    def _play_all(self, actions: Sequence[int]) -> int:
        """Plays as many of the actions as it can with the prepared cards, and says how many."""
        tables = self._tables
        tables.make_room(int(tables.state["events"][0]) + most_events(len(actions)))
        made, drawn = replaying.play_moves(
            tables.specs, tables.state, tables.logs, np.array(actions, np.int64), self._future
        )
        self._future = self._future[drawn:]
        return made

    def _action(self, move: object) -> int:
        if isinstance(move, int | np.integer):
            return self.action_of(self.move_of(int(move)))
        return self.action_of(str(move))

    def _refusal(self, move: str) -> str:
        cause = "the deal is over" if self.is_over else f"the legal ones are: {', '.join(self.legal)}"
        return f"{move!r} is illegal; {cause}"

    def _seat(self, seat: int) -> int:
        if not isinstance(seat, int | np.integer) or not 0 <= seat < self._tables.rules.players:
            raise GolfError(f"seat: {seat!r} is not a whole number from 0 to {self.rules.players - 1}")
        return operator.index(seat)


def new_state(
    rules: RulesLike, seed: int | None = None, *, deck: Sequence[str] | None = None, **options: Any
) -> State:
    """The deal that an environment makes of this seed, or of a prepared `deck`. Keywords are options."""
    tables = Tables(load_rules(rules, **options), 1, seed, record=True)
    tables.deal(tables.rows, deck=deck)
    return State(tables)


def tables_of(states: Sequence[State]) -> Tables:
    """Copies of states with equal rules, as tables at which bots can play them on together."""
    tables = Tables(states[0].rules, len(states), 0, record=True)
    tables.logs = new_logs(len(states), max(state._tables.logs.shape[1] for state in states))
    for row, own in enumerate(state._tables for state in states):
        _bytes(tables.state)[row * TABLE.itemsize :][: TABLE.itemsize] = _bytes(own.state)
        _bytes(tables.logs)[row, : own.logs.nbytes] = _bytes(own.logs)
    return tables


def _bytes(records: Records) -> NDArray[np.uint8]:
    return records.view(np.uint8)


def _copy(records: Records) -> Records:
    """NumPy's own copy goes field by field, which takes many times as long."""
    base: object = records.base
    return np.ndarray(
        records.shape, records.dtype, bytearray(base if isinstance(base, bytearray) else records.tobytes())
    )


@lru_cache(maxsize=64)
def _actions(rules: Rules) -> dict[str, int]:
    return {move: action for action, move in enumerate(moves.move_names(rules))}


def _positions(rules: Rules, cards: Sequence[str | None]) -> Ints:
    ranks = rules.ranks
    return np.array(
        [NONE if card is None else ranks.index(read_rank(card, ranks)) for card in cards], np.int64
    )


def _folded(seed: Any) -> int:
    """Any seed as 63 bits. A small whole number is itself."""
    if isinstance(seed := checked_seed(seed), int) and seed < 1 << 63:
        return seed
    return int(np.random.default_rng(seed).integers(1 << 63))
