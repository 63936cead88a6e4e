"""What a view's `history` adds to its cards. The engine makes its moves, and this reads the table."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from golf_env.arrays import Records
from golf_env.engine.spec import spec_of
from golf_env.engine.structs import NONE, TABLE, Incident, Phase
from golf_env.errors import GolfError, ViewError
from golf_env.events import draws, most_events, moves_made, new_logs
from golf_env.limits import MAX_SLOTS
from golf_env.moves import move_names
from golf_env.rules import Rules, load_rules
from golf_env.state import State, tables_of
from golf_env.views.claims import Claims
from golf_env.views.entering import PAST_MOVE, follow
from golf_env.views.hands import Marks
from golf_env.views.schema import Cleared, ViewForm
from golf_env.views.spelling import Parts, moves_in_view, ranks_in
from golf_env.views.writing import Move


class History:
    """The deal as far as the view's moves tell it. They may be missing, or only the latest."""

    def __init__(self, view: ViewForm, rules: Rules, claims: Sequence[Claims], pile: Sequence[int]) -> None:
        self._view, self._rules, self._claims = view, rules, claims
        past, players = view.history or (), len(claims)
        self.top = pile[-1] if pile else NONE
        self._tops = [*ranks_in("history[{}].top", [move.get("top") for move in past], rules), self.top]
        self._seats = [move["seat"] for move in past]
        self._parts = moves_in_view("history[{}].move", [move["move"] for move in past], rules)
        if (last := max(self._seats, default=0)) >= players:
            raise ViewError(f"history[{self._seats.index(last)}].seat: there are only {players} hands")
        self.buried = ranks_in("buried[{}]", (rules.clear_columns and view.buried) or (), rules)
        self._cleared = {
            index: _cleared(f"history[{index}].cleared", cleared, rules)
            for index, move in enumerate(past)
            if rules.clear_rows and (cleared := move.get("cleared"))
        }

        tables, logs = np.zeros(1, TABLE), new_logs(1, players * rules.slots + most_events(len(past)) + 1)
        tables["public"]["players"] = players
        self._ranks = np.full(logs.shape[1], NONE, np.int64)
        followed = follow(spec_of(rules).base, tables, logs, self._past_moves(), self._ranks)
        self._table, self._log = tables[0], logs[0, : tables["events"][0]]

        public = self._table["public"]
        hands = public["hands"][:players]
        self.hands = [Marks(*masks) for masks in hands[list(Marks._fields)].tolist()]
        self.seen_by: list[list[int]] = hands["seen_by"].tolist()
        self.closer, self.stall = int(public["closer"]), int(public["stall"])
        self.round = int(self._table["turns"]) // players
        opening = players * (rules.opening_flips + rules.opening_peeks)
        has_turns = len(past) > opening or (len(past) == opening and rules.starter in ("closer", "highest"))
        self.starter: int = [*self._seats, view.seat][opening if has_turns else 0]
        """The seat that made the first opening move; after the opening, the one that had the first turn."""
        goes_on = bool(past) and followed == len(past) and public["mover"] == self._seats[-1] == view.seat
        self.phase = Phase(
            public["phase"] if goes_on else Phase.OPENING if len(past) < opening else Phase.TURN
        )
        self.target, self.given = (int(public[name]) if goes_on else NONE for name in ("target", "given"))
        self.marked = int(public["marked"]) if goes_on else 0
        self.is_whole = view.history is not None and followed == len(past) and self._explains_the_table(pile)
        """If not, it lacks moves, and a move that it does not have may still have been made."""

    @property
    def has_tops(self) -> bool:
        return all("top" in move for move in self._view.history or ())

    @property
    def moves(self) -> list[Move]:
        names = move_names(self._rules)
        return [
            Move(seat, names[parts.action], self._tops[index], self._cleared.get(index, {}))
            for index, (seat, parts) in enumerate(zip(self._seats, self._parts, strict=True))
        ]

    def restocked(self) -> Records | int:
        """By rank, the cards shuffled into the stock and not shown since."""
        if self.is_whole and (self._log["kind"] == Incident.RESTOCKED).any() and self.state:
            return np.asarray(tables_of([self.state]).public["restocked"][0])
        return 0

    @cached_property
    def state(self) -> State | None:
        """The deal that these moves make of the view's cards; None if the rules do not allow one."""
        rules, view, ranks, table = self._rules, self._view, self._ranks.copy(), self._table
        is_over = view.legal == [] and all(claims.face_up.yes == claims.present for claims in self._claims)
        try:
            for claims, seen_by, origins in zip(self._claims, self.seen_by, table["origins"], strict=False):
                cards = [
                    card if is_over or seats >> view.seat & 1 else None
                    for card, seats in zip(claims.cards, seen_by, strict=False)
                ]
                for origin, rank in zip(origins, ranks_in("hands[{}]", cards, rules), strict=False):
                    if NONE not in (origin, rank):
                        ranks[origin] = rank
            if self.phase == Phase.DRAWN:
                (ranks[table["drawn_origin"]],) = ranks_in("drawn", [view.drawn], rules)
            ranks[np.flatnonzero(self._log["kind"] == Incident.TURNED)] = self._tops[0]
            names = (*rules.ranks, None)
            return State.replay(
                load_rules(rules, players=len(self._claims)),
                [names[rank] for rank in ranks[draws(self._log)].tolist()],
                moves_made(self._log),
                starter=self._first_turn(),
            )
        except GolfError:
            return None

    def _first_turn(self) -> int | None:
        """None where the view does not show it: the rules then decide, as in a match's first deal."""
        rules, view = self._rules, self._view
        opening, seats = len(self._claims) * (rules.opening_flips + rules.opening_peeks), self._seats
        if view.legal != []:
            seats = [*seats, view.seat]
        if rules.starter == "rotate":
            return seats[0] if seats else int(view.seat == 0)
        return seats[opening] if rules.starter == "closer" and len(seats) > opening else None

    def _past_moves(self) -> Records:
        rules, rows = self._rules, np.zeros(len(self._parts), PAST_MOVE)
        rows["seat"], rows["action"] = self._seats, [parts.action for parts in self._parts]
        rows["top"], rows["next_top"] = self._tops[:-1], self._tops[1:]
        rows["discarded"], rows["gone"] = rows["next_top"], rows["next_top"][:, None]
        rows["stand_ins"], buried = np.arange(MAX_SLOTS), iter(self.buried)
        for index in sorted(self._cleared if rules.clear_rows else self._removing_moves()):
            made, cleared = rows[index], self._cleared.get(index, {})
            if rules.clear_columns and self._parts[index].verb != "flip":
                made["discarded"] = next(buried, NONE)
            if not rules.clear_rows:
                made["stand_ins"] = 0
            for slot, rank in cleared.items():
                made["gone"][slot] = rank
                made["stand_ins"][slot] = next(first for first in cleared if cleared[first] == rank)
        return rows

    def _removing_moves(self) -> set[int]:
        """A slot that is gone went with the last move that named it, or that completed its column."""
        rules, removing, exchange = self._rules, set(), NONE
        gone = [(1 << rules.slots) - 1 & ~claims.present for claims in self._claims]
        for index in reversed(range(len(self._parts) if any(gone) else 0)):
            seat, parts = self._seats[index], self._parts[index]
            if parts.verb in ("take", "place", "flip"):
                exchange = index
            if (
                parts.verb in (("mark",) if rules.exchange_sets else ("take", "place", "flip"))
                and gone[seat] & parts.slot
            ):
                removing.add(exchange)
                gone[seat] &= ~self._goes_with(parts)
        return removing

    def _goes_with(self, parts: Parts) -> int:
        column = spec_of(self._rules)["column"][parts.slot.bit_length() - 1]
        return int(column) if self._rules.clear_columns else parts.slot

    def _explains_the_table(self, pile: Sequence[int]) -> bool:
        is_over = self._view.legal == []
        return (
            len(pile) <= self._table["pile_size"]
            and (self._view.round or 0) <= self.round
            and all(
                claims.present == past.present
                and (is_over or not claims.played(self._rules) & ~(past.public | past.replaced))
                for claims, past in zip(self._claims, self.hands, strict=True)
            )
        )


def _cleared(field: str, cleared: Sequence[Cleared], rules: Rules) -> dict[int, int]:
    """The ranks by slot, in the order in which they went."""
    slots = [each["slot"] for each in cleared]
    ranks = ranks_in(field + "[{}].card", [each["card"] for each in cleared], rules)
    if max(slots) >= rules.slots or NONE in ranks:
        raise ViewError(f"{field}: give each card's rank, and its slot from 0 to {rules.slots - 1}")
    return dict(zip(slots, ranks, strict=True))
