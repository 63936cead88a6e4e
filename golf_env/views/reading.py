"""Puts the parts of a view together into a sight, and refuses one that cannot be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from golf_env.arrays import Ints, Records
from golf_env.engine.spec import spec_of
from golf_env.engine.structs import NONE, SIGHT, Phase
from golf_env.errors import ViewError
from golf_env.limits import MAX_ROUNDS
from golf_env.match import set_match
from golf_env.moves import moves_in
from golf_env.observers.raw import HISTORY_COLUMNS
from golf_env.rules import Rules
from golf_env.tables import Decisions
from golf_env.views import powers, turn
from golf_env.views.claims import ALL, Claims
from golf_env.views.entering import enter_cards, find_legal
from golf_env.views.hands import Evidence, Hand, read_hand
from golf_env.views.history import History
from golf_env.views.knowledge import check_knowledge
from golf_env.views.schema import ViewForm
from golf_env.views.spelling import ranks_in
from golf_env.views.writing import View, write_view

_MOST_STALLS = int(np.iinfo(np.int16).max)
_NO_HISTORY = (
    "history: this bot reads it, and was shown none; send all this deal's moves, each with its `top`"
)


@dataclass(frozen=True)
class Reading:
    rules: Rules
    sights: Records
    """An array of one sight."""
    picked_up: bool
    """The frontend says `place` for the sight's `take` moves."""
    pile: list[int]
    past: History | None
    """The view's history, if it is whole."""
    totals: list[int]
    deals_left: int | None
    warnings: list[str]
    unseen: list[str]
    """The slots with a rank that the seat cannot have seen."""

    def view(self) -> View:
        """The view again, spelled as the engine does and without the ranks that were dropped."""
        past = self.past
        view = write_view(
            self.rules, self.sights[0], self.pile, *((past.moves, past.buried) if past else ((), ()))
        )
        view |= {"totals": self.totals, "deals_left": self.deals_left}
        if self.rules.deals is None and self.sights["match"]["deals"][0] == 1:
            view["deals_left"] = 0  # Under these rules, null would make a match of a lone deal.
        if past is None:
            del view["history"]
        if view["round"] == NONE:
            del view["round"]
        return view

    def history(self, length: int) -> Ints:
        """As the raw observation has it. Without a whole history it is all zeros, and the answer says so."""
        if self.past and self.past.has_tops and self.past.state:
            return self.past.state.observation(int(self.sights["seat"][0]), "raw", length)["history"]
        if _NO_HISTORY not in self.warnings:
            self.warnings.append(_NO_HISTORY)
        return np.zeros((length, len(HISTORY_COLUMNS)), np.int64)


def decisions_of(readings: Sequence[Reading]) -> Decisions:
    sights = np.zeros(len(readings), SIGHT)
    for row, reading in enumerate(readings):
        sights[row] = reading.sights[0]
    return Decisions(
        sights,
        lambda row: readings[row].view(),
        lambda length: np.stack([each.history(length) for each in readings]),
    )


def read_view(view: ViewForm, rules: Rules) -> Reading:
    """What the view leaves out is left unknown, just as `golf_env.engine.sight.forget` does in training."""
    return _Reader(view, rules).read()


def check_table(view: ViewForm, rules: Rules) -> None:
    counts, players = rules.player_counts, len(view.hands)
    if players not in counts:
        raise ViewError(f"hands: has {players}, but these rules seat {counts[0]} to {counts[-1]}")
    if view.seat >= players:
        raise ViewError(f"seat: {view.seat}, but there are only {players} hands, counted from 0")
    if view.notes.row_lengths - {rules.columns}:
        raise ViewError(f"hands: a row should have {rules.columns} slots under these rules")


def stated_match(view: ViewForm, rules: Rules) -> tuple[list[int], int | None]:
    """The totals and the deals left, if the view sends both; otherwise those of a lone deal."""
    is_open = rules.deals is None and "deals_left" in view.model_fields_set
    if (
        view.totals is None
        or len(view.totals) != len(view.hands)
        or (view.deals_left is None and not is_open)
    ):
        return [0] * len(view.hands), 0
    return view.totals, view.deals_left


class _Reader:
    def __init__(self, view: ViewForm, rules: Rules) -> None:
        self.view, self.rules, self.players = view, rules, len(view.hands)
        check_table(view, rules)
        self.offer = turn.read_offer(view, rules)
        self.claims = [
            Claims(f"hands[{seat}]", slots, rules, self.offer.replaceable if seat == view.seat else 0)
            for seat, slots in enumerate(view.hands)
        ]
        self.pile = ranks_in("discards[{}]", view.discards, rules)
        if NONE in self.pile:
            raise ViewError(f"discards[{self.pile.index(NONE)}]: null; list only the top cards that you know")
        (self.drawn,) = ranks_in("drawn", [view.drawn], rules)
        if self.offer.picked_up:
            self.pile, self.drawn = [*self.pile, self.drawn], NONE
        self.history = History(view, rules, self.claims, self.pile)

    def read(self) -> Reading:
        view, rules, history, whole = self.view, self.rules, self.history, self.history.is_whole
        phase = turn.stated_phase(view, self.offer, rules)
        if phase is None and rules.powers:
            phase = powers.phase_under_powers(view, self.offer, history, rules)
        if phase is None:
            phase = turn.infer_phase(view, self.offer, self._hand(view.seat, None), history, rules)
        hands = [self._hand(seat, phase) for seat in range(self.players)]
        turn.check_phase(phase, hands[view.seat], rules)
        check_knowledge(view, phase, self.claims, hands, history, rules)
        cards = [hand.cards for hand in hands]

        spec, sights = spec_of(rules), np.zeros(1, SIGHT)
        slots = np.array([(hand.cards, hand.seen_by) for hand in hands], np.int64)
        marks = np.array([hand.marks for hand in hands], np.int64)
        enter_cards(spec.base, sights, slots, marks, np.array(self.pile, np.int64), self.drawn)
        sight = sights[0]
        self._check_cards(sights, cards)
        sight["seat"] = sight["mover"] = view.seat
        sight["phase"], sight["closer"] = phase, turn.find_closer(view, phase, hands, history, rules)
        sight["starter"] = history.starter if whole else turn.find_starter(view.seat, phase, hands, rules)
        rounds = view.round if view.round is not None else history.round if whole else NONE
        sight["round"] = min(rounds, rules.max_rounds)
        sight["power"], sight["target"], sight["given"] = powers.find_picks(
            view, phase, hands[view.seat], history, rules
        )
        sight["marked"] = turn.find_marked(self.claims[view.seat], phase, history, rules)
        if rules.failed_set_penalty and len(view.failed_sets or ()) == self.players:
            sight["hands"]["failed_sets"][: self.players] = np.minimum(view.failed_sets or (), MAX_ROUNDS + 1)
        sight["restocked"] = history.restocked()
        set_match(sight["match"], *stated_match(view, rules))

        # The guard's count is entered after a view's own `legal` is checked: there the app is the judge.
        offered = self._offered(find_legal(spec.base, sights), phase)
        sight["stall"] = self._stall(hands[view.seat], phase, int(sight["closer"]))
        sight["legal"] = offered or self._own_moves(find_legal(spec.base, sights))
        totals = view.totals or [0] * self.players
        past = history if whole else None
        unseen = [
            f"{claims.field}[{slot}]"
            for claims, hand in zip(self.claims, hands, strict=True)
            if (dropped := claims.ranked & ~hand.known)
            for slot in range(rules.slots)
            if dropped >> slot & 1
        ]
        return Reading(
            rules,
            sights,
            self.offer.picked_up,
            self.pile,
            past,
            totals,
            view.deals_left,
            list(self._warnings()),
            unseen,
        )

    def _warnings(self) -> Iterator[str]:
        if self.view.history is not None and not self.history.is_whole:
            yield "history: it does not account for the table, so it is taken as partial"
        if self.view.totals is not None and len(self.view.totals) != self.players:
            yield "totals: there is not one for each hand, so they are ignored"
        counted = "failed_sets" in self.view.model_fields_set and self.rules.failed_set_penalty
        if counted and len(self.view.failed_sets or ()) != self.players:
            yield "failed_sets: there is not a count for each hand, so they are ignored"

    def _hand(self, seat: int, phase: Phase | None) -> Hand:
        own, offer = seat == self.view.seat, self.offer
        legal_shows_locks = offer.replaceable or offer.verbs & {"skip", "discard"}
        evidence = Evidence(
            seat=self.view.seat,
            owner=seat,
            players=self.players,
            past_seen_by=self.history.seen_by[seat],
            past=self.history.hands[seat],
            past_is_whole=self.history.is_whole,
            has_had_a_turn=phase != Phase.OPENING
            and not (own and self.view.round == 0 and phase != Phase.CALL),
            opening_is_over=phase not in (None, Phase.OPENING),
            lockable=ALL if own and legal_shows_locks and phase not in (Phase.FLIP, Phase.CALL) else 0,
        )
        return read_hand(self.claims[seat], evidence, self.rules)

    def _check_cards(self, sights: Records, cards: list[list[int]]) -> None:
        rules, sight = self.rules, sights[0]
        copies = rules.copies(self.players)
        for rank, unseen in enumerate(sight["unseen"].tolist()):
            if unseen < 0:
                places = {
                    "hands": sum(hand.count(rank) for hand in cards),
                    "discards": self.pile[: len(self.view.discards)].count(rank),
                }
                places["drawn"] = copies[rank] - unseen - sum(places.values())
                raise ViewError(
                    f"{' and '.join(field for field, count in places.items() if count)}:"
                    f" {copies[rank] - unseen} cards are {rules.ranks[rank]}, but the deck has {copies[rank]}"
                )
        undealt = sum(copies) - sum(claims.present.bit_count() for claims in self.claims)
        if sight["stock"] < 0:
            raise ViewError(f"discards: too many; only {undealt} cards are outside the hands")
        if (self.view.stock or 0) > undealt:
            raise ViewError(f"stock: {self.view.stock}, but only {undealt} cards are outside the hands")

    def _offered(self, possible: int, phase: Phase) -> int:
        """The view's own legal moves, if it has any."""
        may_take = "take" in self.offer.verbs or (self.rules.start_pile and not self.offer.verbs)
        if phase == Phase.TURN and may_take and not self.pile:
            raise ViewError("discards: empty; send at least the top card of the pile")
        if wrong := self.offer.actions & ~possible:
            refused, allowed = (", ".join(moves_in(self.rules, mask)) for mask in (wrong, possible))
            raise ViewError(
                f"legal: these rules do not allow {refused} here (phase {phase.name.lower()});"
                f" they allow {allowed}"
            )
        return self.offer.actions

    def _stall(self, hand: Hand, phase: Phase, closer: int) -> int:
        """The guard's count. Without `legal`, also insists on all that the legal moves depend on."""
        stall = self.history.stall if self.view.stall is None and self.history.is_whole else self.view.stall
        guarded = self.rules.stall_guard and phase == Phase.TURN and closer == NONE and bool(self.pile)
        if self.offer.actions:
            if stall is None and guarded and not self.offer.replaceable & hand.marks.looked_at:
                stall = self.players
        elif phase in (Phase.TURN, Phase.DRAWN):
            may_be_barred = guarded and (stall is None or stall >= self.players)
            missing = {
                "locked": hand.guessed_locks,
                "looked_at": hand.guessed_looks and may_be_barred,
                "stall": guarded and stall is None,
            }
            if fields := ", ".join(field for field, is_missing in missing.items() if is_missing):
                raise ViewError(f"{fields}: missing, so the legal moves are open; send that, or `legal`")
        return min(stall or 0, _MOST_STALLS) if self.rules.stall_guard else 0

    def _own_moves(self, legal: int) -> int:
        if self.offer.picked_up:
            legal &= turn.takes((1 << self.rules.slots) - 1, self.rules)
        if not legal:
            raise ViewError("hands: this seat has no slot for its move")
        return legal
