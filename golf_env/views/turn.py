"""Where in the deal a view stands: its phase, its closer, and the moves on offer."""

from collections.abc import Sequence
from dataclasses import dataclass

from golf_env.engine.structs import NONE, Phase, Verb
from golf_env.errors import ViewError
from golf_env.rules import Rules
from golf_env.views.claims import Claims
from golf_env.views.hands import Hand
from golf_env.views.history import History
from golf_env.views.schema import ViewForm
from golf_env.views.spelling import moves_in_view


@dataclass(frozen=True)
class Offer:
    """A view's `legal`. All its fields are empty if the view has none."""

    actions: int
    verbs: frozenset[str]
    replaceable: int
    """The slots of its `take` and `place` moves."""
    picked_up: bool
    """`drawn` is the top discard, on its way to a slot: the view's `place` moves are read as `take`."""


def read_offer(view: ViewForm, rules: Rules) -> Offer:
    if view.legal == []:
        raise ViewError("legal: empty, so this seat is not to move; send the view of the seat that is")
    moves = moves_in_view("legal[{}]", view.legal or (), rules)
    verbs = frozenset(verb for _, verb, _ in moves)
    actions = sum({1 << action for action, _, _ in moves})
    replaceable = sum({slot for _, verb, slot in moves if verb in ("take", "place")})
    if view.drawn is not None and _came_from_the_pile(view, verbs, rules):
        return Offer(takes(replaceable, rules), frozenset({"take"} if verbs else ()), replaceable, True)
    return Offer(actions, verbs, replaceable, False)


def takes(slots: int, rules: Rules) -> int:
    """The `take` actions for a mask of slots."""
    return slots << Verb.TAKE * rules.slots


def _came_from_the_pile(view: ViewForm, verbs: frozenset[str], rules: Rules) -> bool:
    if rules.stock == "pass":
        return verbs <= {"place"}
    if verbs != {"place"}:
        return False
    if view.history:
        made = (past["move"].strip().lower() for past in reversed(view.history))
        return next((move for move in made if not move.startswith("mark")), "") != "draw"
    return rules.discard_drawn and not any(slot.get("marked") for slot in view.hands[view.seat])


def stated_phase(view: ViewForm, offer: Offer, rules: Rules) -> Phase | None:
    """The phase, if the view gives it or has a card or a move that only one phase has."""
    if offer.picked_up:
        return Phase.TURN
    if view.drawn is not None:
        if rules.stock == "pass":
            raise ViewError("drawn: these rules have no draw; send a picked-up discard with only place moves")
        if view.phase not in (None, "drawn"):
            raise ViewError(f"phase: {view.phase!r}, but `drawn` holds a card; send 'drawn', or no card")
        return Phase.DRAWN
    if view.phase == "drawn" or (view.phase is None and offer.verbs & {"place", "discard"}):
        raise ViewError("drawn: missing; send the card that this seat holds")
    if view.phase is not None:
        return Phase[view.phase.upper()]
    if rules.knock_after_turn and "knock" in offer.verbs:
        return Phase.CALL
    if named := offer.verbs & {"target", "spy", "give", "get"}:
        return Phase[min(named).upper()]
    if "peek" in offer.verbs and not rules.powers:
        return Phase.OPENING
    return Phase.TURN if offer.verbs - {"flip", "peek", "skip"} else None


def infer_phase(view: ViewForm, offer: Offer, hand: Hand, history: History, rules: Rules) -> Phase:
    if not has_opened(hand, rules) and view.closer is None and not view.round:
        return Phase.OPENING
    if history.phase == Phase.CALL:
        return Phase.CALL
    owes_flip = history.phase == Phase.FLIP or offer.verbs
    if rules.after_discard != "nothing" and owes_flip and has_face_down(hand):
        return Phase.FLIP
    return Phase.TURN


def find_marked(claims: Claims, phase: Phase, history: History, rules: Rules) -> int:
    if not rules.exchange_sets:
        return 0
    marked = claims.marked.yes | history.marked & ~claims.marked.no & claims.present
    if marked and (phase not in (Phase.TURN, Phase.DRAWN) or marked == claims.present):
        raise ViewError(
            f"{claims.field}: these slots cannot be marked now; marks come before a take or a place"
        )
    return marked


def check_phase(phase: Phase, hand: Hand, rules: Rules) -> None:
    if phase == Phase.OPENING and has_opened(hand, rules):
        raise ViewError("phase: 'opening', but this seat has no opening move left to make")
    if phase == Phase.CALL and not rules.knock_after_turn:
        raise ViewError("phase: 'call', but these rules have no knock after a turn")
    if phase == Phase.FLIP and rules.after_discard == "nothing":
        raise ViewError("phase: 'flip', but these rules have no flip after a discard")
    if phase == Phase.FLIP and not has_face_down(hand):
        raise ViewError("phase: 'flip', but this seat has no card face down")


def has_opened(hand: Hand, rules: Rules) -> bool:
    """Whether the hand shows all its opening moves. Later moves only add to the slots that count here."""
    chosen = hand.marks.looked_at | hand.known | (1 << rules.slots) - 1 & ~hand.marks.present
    chosen &= ~sum(1 << slot for slot in (*rules.peek_slots, *rules.flip_slots))
    return chosen.bit_count() >= rules.opening_flips + rules.opening_peeks


def has_face_down(hand: Hand) -> bool:
    return hand.marks.face_up != hand.marks.present


def find_closer(view: ViewForm, phase: Phase, hands: Sequence[Hand], history: History, rules: Rules) -> int:
    closer = history.closer if view.closer is None else view.closer
    if closer >= len(hands):
        raise ViewError(f"closer: {closer}, but there are only {len(hands)} hands, counted from 0")
    if closer == view.seat:
        raise ViewError(f"closer: seat {closer} has closed the deal, so it has no move")
    field = "closer"
    if rules.ends_by != "knock" and rules.opening_flips < rules.slots:
        if not has_face_down(hands[view.seat]):
            raise ViewError(
                f"hands[{view.seat}]: every card is face up, so this seat has no move;"
                " send a face-down card as null"
            )
        # Seats after the closer may have finished too, so the closer is the one that moved longest ago.
        following = [(view.seat + distance) % len(hands) for distance in range(1, len(hands))]
        finished = [seat for seat in following if not has_face_down(hands[seat])]
        if closer == NONE and finished:
            closer, field = finished[0], f"hands[{finished[0]}]"
    if closer != NONE and phase == Phase.CALL:
        raise ViewError(f"{field}: seat {closer} has closed the deal, so no turn ends with a call")
    if closer != NONE and not rules.last_turn:
        raise ViewError(f"{field}: seat {closer} has closed the deal, and these rules give no last turn")
    return closer


def find_starter(seat: int, phase: Phase, hands: Sequence[Hand], rules: Rules) -> int:
    """Without a history, only the opening shows it."""
    if rules.starter == "fixed" and phase != Phase.OPENING:
        return 0
    starter = seat
    while phase == Phase.OPENING and has_opened(hands[starter - 1], rules):
        starter = (starter - 1) % len(hands)
    return starter
