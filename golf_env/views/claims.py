"""What a view says of one hand. Sets of slots are masks, as in the engine."""

from collections.abc import Sequence
from typing import NamedTuple

from golf_env.errors import ViewError
from golf_env.rules import Rules
from golf_env.views.forms import Slot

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


def _check_gone(field: str, present: int, rules: Rules) -> None:
    gone = [slot for slot in range(rules.slots) if not present >> slot & 1]
    if rules.clear_columns:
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
