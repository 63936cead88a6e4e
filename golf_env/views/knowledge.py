"""Refuses a view that shows more cards than its seat can know so early in the deal."""

from collections.abc import Sequence

from golf_env.engine.structs import Phase
from golf_env.errors import ViewError
from golf_env.rules import Rules
from golf_env.views.claims import Claims
from golf_env.views.hands import Hand
from golf_env.views.history import History
from golf_env.views.schema import ViewForm


def check_knowledge(
    view: ViewForm,
    phase: Phase,
    claims: Sequence[Claims],
    hands: Sequence[Hand],
    history: History,
    rules: Rules,
) -> None:
    """A turn shows one card, or by a failed exchange the mover's whole hand.

    A whole table of face-down ranks, with no word on who saw them, is what an app sends that hides nothing.
    It is allowed no failed exchange, and without `round` no more turns than its pile shows.
    """
    players, seat = len(hands), view.seat
    if not history.is_whole:
        _check_face_up(claims, hands, rules)
    is_bare = [not history.is_whole and hand.is_laid_bare for hand in claims]
    others_are_bare = all(is_bare[:seat] + is_bare[seat + 1 :])
    if phase == Phase.OPENING:
        rounds, when = 0, "in the opening"
    elif view.round is not None:
        rounds, when = view.round, f"in round {view.round}"
    elif all(is_bare):
        rounds, when = len(view.discards) // players, "by these discards, without `round` or `history`"
    else:
        return

    rounds += phase == Phase.CALL  # The seat has had this round's turn.
    # Some apps let a seat flip its opening cards as part of its first turn.
    has_begun = phase != Phase.OPENING or rules.opening_flips > 0
    turns = [rounds + (has_begun and owner != seat) for owner in range(players)]
    a_turn = rules.slots if rules.exchange_sets and not others_are_bare else 1
    most = [rules.opening_flips + len(rules.flip_slots) + count * a_turn for count in turns]
    looks = rules.opening_peeks + len(rules.peek_slots)
    most[seat] += looks
    known = [hand.known.bit_count() for hand in hands]
    private = sum(
        (hand.known & each.private(players)).bit_count() for hand, each in zip(hands, claims, strict=True)
    )
    # Powers move knowledge between the hands, but none reaches a seat's own before its first turn.
    limited = range(players) if not rules.powers else [] if rounds else [seat]
    for field, shown, cards, limit in (
        ("hands", private, "cards that are not public", looks + rounds),
        ("hands", sum(known), "cards", sum(most)),
        *((f"hands[{owner}]", known[owner], "cards", most[owner]) for owner in limited),
    ):
        if shown > limit:
            raise ViewError(
                f"{field}: shows {shown} {cards}, but {when} this seat can know at most {limit};"
                " send null for a card that it has not seen"
            )


def _check_face_up(claims: Sequence[Claims], hands: Sequence[Hand], rules: Rules) -> None:
    """Where no card is ever turned up, an app that says so of some means that the rest are unseen."""
    turns_up = rules.opening_flips or rules.flip_slots or rules.flip_turn or rules.after_discard != "nothing"
    if turns_up or rules.new_cards == "face_up" or not any(each.face_up.yes for each in claims):
        return
    for each, hand in zip(claims, hands, strict=True):
        if hand.known & each.face_up.no and each.is_silent:
            raise ViewError(
                f"{each.field}: no card lies face up under these rules, so face_up may mean seen;"
                " send null for a card that this seat has not seen"
            )
