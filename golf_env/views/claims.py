"""What a view says of one hand. Sets of slots are masks, as in the engine."""

from collections.abc import Sequence
from typing import NamedTuple

from golf_env.errors import ViewError
from golf_env.rules import Rules
from golf_env.views.forms import Slot
from golf_env.views.slots import Doubts

ALL = -1


class Flag(NamedTuple):
    """The slots for which a view says true, and those for which it says false."""

    yes: int
    no: int


class Claims:
    """What a view says of a hand. `offered` are the slots that `legal` would let it replace."""

    def __init__(self, field: str, slots: Sequence[Slot], rules: Rules, offered: int) -> None:
        if len(slots) != rules.slots:
            raise ViewError(
                f"{field}: has {len(slots)} slots, but these rules have {rules.slots}"
                f" ({rules.rows} by {rules.columns}); list them row by row, with null for an unknown card"
            )
        for index, slot in enumerate(slots):
            if refusal := _contradiction(slot) or _doubt(slot, rules):
                raise ViewError(f"{field}[{index}]: {refusal}")
        self.present, self.marked = (1 << rules.slots) - 1 & ~_flag(slots, "gone").yes, _flag(slots, "marked")
        if self.present.bit_count() < rules.slots:
            _check_gone(field, self.present, rules)
            slots = [slot if self.present >> index & 1 else {} for index, slot in enumerate(slots)]
        self.field, self.cards = field, [slot.get("card") for slot in slots]
        self.seen_by = [slot.get("seen_by") for slot in slots]
        self.ranked = sum(1 << index for index, card in enumerate(self.cards) if card is not None)
        self.face_up, self.public = _flag(slots, "face_up"), _flag(slots, "public")
        self.looked_at, self.locked = _flag(slots, "looked_at"), _flag(slots, "locked")
        self.unlocked = self.locked.no | offered

    @property
    def is_silent(self) -> bool:
        """Nothing says who has seen its cards."""
        return not self.public.yes and all(seats is None for seats in self.seen_by)

    @property
    def is_laid_bare(self) -> bool:
        """Every card has a rank and is said to lie face down, and no more."""
        return self.is_silent and self.ranked & self.face_up.no == self.present

    def unseen_by(self, seat: int) -> int:
        """The slots whose `seen_by` lacks that seat."""
        return sum(
            1 << slot for slot, seats in enumerate(self.seen_by) if seats is not None and seat not in seats
        )

    def private(self, players: int) -> int:
        """The slots that are said not to be known to all."""
        some = (seats is not None and len(set(seats)) < players for seats in self.seen_by)
        return self.public.no | sum(is_private << slot for slot, is_private in enumerate(some))

    def lying_face_up(self, by_default: int) -> int:
        return self.face_up.yes | self.ranked & by_default & ~self.face_up.no & ~self.public.no

    def played(self, rules: Rules) -> int:
        """The slots that some move must have touched."""
        if rules.new_cards == "face_up":
            return self.lying_face_up(ALL)
        taken = self.public.yes & self.ranked
        if rules.replace_once:
            taken = taken & ~(self.unlocked & self.looked_at.no) | self.locked.yes
        return self.face_up.yes | taken


def has_secrets(rules: Rules) -> bool:
    """Whether a seat can know a card that lies face down."""
    return bool(rules.new_cards == "face_down" or rules.opening_peeks or rules.peek_slots)


def _contradiction(slot: Slot) -> str | None:
    if slot.get("face_up") and slot.get("public") in (False, 0) and not slot.get("gone"):
        return "'face_up' and 'public' contradict each other"
    return None


def _doubt(slot: Slot, rules: Rules) -> str | None:
    """Why the app's own fields keep the slot from being read under these rules."""
    doubts: Doubts | None = slot.get("doubts")
    if doubts is None:
        return None
    says = {name for name, value in slot.items() if value is not None}
    says_gone = "gone" in says or not (rules.clear_columns or rules.exchange_sets)
    says_seen = "card" not in says or (
        "face_up" in says and (slot["face_up"] or not has_secrets(rules) or says & {"public", "seen_by"})
    )
    is_stated = slot.get("gone") or (says_gone and says_seen)
    return (
        doubts.always
        or (has_secrets(rules) and doubts.if_secret)
        or (None if is_stated else doubts.unless_stated)
    )


def _check_gone(field: str, present: int, rules: Rules) -> None:
    gone = [slot for slot in range(rules.slots) if not present >> slot & 1]
    if rules.clear_rows:
        left = [divmod(slot, rules.columns) for slot in range(rules.slots) if present >> slot & 1]
        if len(left) != len({row for row, _ in left}) * len({column for _, column in left}):
            raise ViewError(
                f"{field}: only whole rows and columns can be gone, and the gone slots are {gone}"
            )
    elif rules.clear_columns:
        if len(gone) != len({slot % rules.columns for slot in gone}) * rules.rows:
            raise ViewError(f"{field}: only whole columns can be gone, and the gone slots are {gone}")
    elif not rules.exchange_sets:
        raise ViewError(
            f"{field}[{gone[0]}]: gone, but these rules take no slot away; send null for an unknown card"
        )
    elif not present:
        raise ViewError(f"{field}: every slot is gone, but an exchange always leaves one")


def _flag(slots: Sequence[Slot], name: str) -> Flag:
    yes, no, bit = 0, 0, 1
    for slot in slots:
        if value := slot.get(name):
            yes |= bit
        elif value is not None:
            no |= bit
        bit <<= 1
    return Flag(yes, no)
