"""One hand of a view: how its cards lie, and which of its ranks the seat can have seen.

Nothing here looks at a rank before it is kept.
"""

from typing import NamedTuple

from golf_env.errors import ViewError
from golf_env.rules import Rules
from golf_env.views.claims import ALL, Claims
from golf_env.views.spelling import ranks_in


class Marks(NamedTuple):
    """A hand's masks of slots, its mask of `declined` ranks, and a count. The names are the engine's."""

    present: int
    face_up: int
    public: int
    looked_at: int
    locked: int
    replaced: int
    declined: int
    failed_sets: int


class Evidence(NamedTuple):
    """What the rest of the view says of a hand."""

    seat: int
    """The view's."""
    owner: int
    players: int
    past_seen_by: list[int]
    past: Marks
    """From the history, which may be missing or partial."""
    past_is_whole: bool
    has_had_a_turn: bool
    opening_is_over: bool
    lockable: int
    """Face-up slots to take as locked, where slots are once-only and the view does not say."""

    @property
    def own(self) -> bool:
        return self.seat == self.owner


class Hand(NamedTuple):
    cards: list[int]
    seen_by: list[int]
    marks: Marks
    known: int
    guessed_locks: bool
    guessed_looks: bool


def read_hand(claims: Claims, evidence: Evidence, rules: Rules) -> Hand:
    past = evidence.past
    unseen = claims.unseen_by(evidence.seat)
    face_up = claims.lying_face_up(ALL if rules.new_cards == "face_up" else past.face_up)
    _check_flags(claims, face_up, unseen, rules)
    hidden = claims.ranked & ~face_up & ~unseen

    # A face-down rank came in by a replacement, or was seen in the opening, or is not the seat's to know.
    brought = hidden & _replaceable(claims, evidence, rules)
    needs_look = hidden & ~brought if evidence.own else 0
    if rules.replace_once:
        needs_look |= brought & claims.unlocked
    looked_at, unsaid, spare = _looks(claims, evidence, rules)
    if (found := needs_look & unsaid).bit_count() <= spare:
        looked_at, spare = looked_at | found, spare - found.bit_count()
    seen = brought & ~needs_look | needs_look & looked_at
    known = face_up | seen

    guessed_locks = 0
    if rules.replace_once and not evidence.past_is_whole:
        guessed_locks = known & ~looked_at & ~claims.locked.yes & ~claims.unlocked
    guessed_looks = 0
    if evidence.opening_is_over:
        guessed_looks = _lowest(unsaid & ~looked_at & (known if evidence.own else ~known), spare)
    looked_at |= guessed_looks

    from_pile = claims.public.yes | past.public & ~claims.public.no
    if not evidence.own:
        from_pile = ALL
    elif rules.stock == "pass":
        from_pile |= ~looked_at
    locked = 0
    if rules.replace_once:
        by_play = past.replaced & claims.present | guessed_locks & (seen | evidence.lockable)
        locked = claims.locked.yes | by_play & ~looked_at & ~claims.unlocked
    public = face_up | seen & brought & from_pile
    replaced, everybody = past.replaced & claims.present, (1 << evidence.players) - 1
    if rules.powers:
        seen_by = [_knowers(claims, evidence, looked_at, slot) for slot in range(rules.slots)]
        known = sum(1 << slot for slot, seats in enumerate(seen_by) if seats >> evidence.seat & 1)
        public = sum(1 << slot for slot, seats in enumerate(seen_by) if seats == everybody)
    else:
        owner_knows = known | (looked_at | replaced) * (not evidence.own)
        seen_by = [
            everybody if public >> slot & 1 else (owner_knows >> slot & 1) << evidence.owner
            for slot in range(rules.slots)
        ]
    marks = Marks(
        claims.present, face_up, public, looked_at, locked, replaced, past.declined, past.failed_sets
    )
    kept = [card if known >> slot & 1 else None for slot, card in enumerate(claims.cards)]
    cards = ranks_in(claims.field + "[{}]", kept, rules)
    return Hand(cards, seen_by, marks, known, bool(guessed_locks), bool(guessed_looks))


def _knowers(claims: Claims, evidence: Evidence, looked_at: int, slot: int) -> int:
    """The seats that know a slot's card, where powers move knowledge about. A rank not sent is not known."""
    viewer, is_sent = 1 << evidence.seat, claims.ranked >> slot & 1
    if not claims.present >> slot & 1:
        return 0
    if (stated := claims.seen_by[slot]) is not None:
        if max(stated, default=0) >= evidence.players:
            raise ViewError(
                f"{claims.field}[{slot}].seen_by: there are only {evidence.players} hands, counted from 0"
            )
        seats = sum({1 << seat for seat in stated})
        if evidence.past_is_whole and evidence.past.looked_at:  # Then the history begins with the deal.
            seats &= evidence.past_seen_by[slot] | ~viewer
    elif evidence.past_is_whole:
        seats = evidence.past_seen_by[slot]
    elif claims.public.yes >> slot & 1:
        seats = (1 << evidence.players) - 1
    else:
        seats = viewer | (looked_at >> slot & 1) << evidence.owner
    return seats if is_sent else seats & ~viewer


def _replaceable(claims: Claims, evidence: Evidence, rules: Rules) -> int:
    """The slots where a replacement can have laid a card face down that the seat saw."""
    if rules.new_cards == "face_up":
        return 0
    saw_draws = evidence.own and rules.stock == "draw"
    if evidence.past_is_whole:
        slots = evidence.past.public | (evidence.past.replaced if saw_draws else 0)
    else:
        slots = ALL if evidence.has_had_a_turn else claims.public.yes
    return slots if saw_draws else slots & ~claims.public.no


def _looks(claims: Claims, evidence: Evidence, rules: Rules) -> tuple[int, int, int]:
    """The slots certainly looked at, those that may have been, and how many more looks the rules give."""
    looked_at = evidence.past.looked_at & claims.present
    if not rules.opening_peeks:
        return looked_at, 0, 0
    looked_at |= claims.looked_at.yes
    allowed = rules.opening_peeks + len(rules.peek_slots)
    if looked_at.bit_count() > allowed:
        raise ViewError(
            f"{claims.field}: {looked_at.bit_count()} slots are looked_at; the rules allow {allowed}"
        )
    unsaid = claims.present & ~looked_at & ~claims.looked_at.no & ~claims.locked.yes
    return looked_at, 0 if evidence.past_is_whole else unsaid, allowed - looked_at.bit_count()


def _check_flags(claims: Claims, face_up: int, unseen: int, rules: Rules) -> None:
    if wrong := unseen & (face_up | claims.public.yes & claims.ranked):
        raise ViewError(
            f"{claims.field}[{wrong.bit_length() - 1}].seen_by: it lacks this seat, though the card is"
            " face up or public"
        )
    if wrong := face_up & ~claims.ranked:
        raise ViewError(f"{claims.field}[{wrong.bit_length() - 1}].card: missing, though it is face up")
    if not rules.replace_once and (wrong := claims.locked.yes & ~(face_up if rules.column_locks else 0)):
        raise ViewError(f"{claims.field}[{wrong.bit_length() - 1}].locked: these rules cannot lock this slot")


def _lowest(slots: int, count: int) -> int:
    """That many of the slots, or all if there are fewer."""
    rest = slots
    for _ in range(count):
        rest &= rest - 1
    return slots & ~rest
