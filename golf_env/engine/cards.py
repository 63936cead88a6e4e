"""Cards moving between the stock, the pile and the hands, and who sees them on the way.

A card between two places counts as unseen.
"""

from golf_env.arrays import Ints
from golf_env.engine.chance import STRIDE, below
from golf_env.engine.compiler import compiled
from golf_env.engine.events import origin_of, write, write_card, write_top
from golf_env.engine.intrinsics import lowest
from golf_env.engine.sight import erase_card, everybody, note_card
from golf_env.engine.structs import NONE, Hand, Incident, Log, Sight, Spec, Table


@compiled
def roll(table: Table, limit: int) -> int:
    """The next number of the deal's random stream, from 0 up to but not including `limit`."""
    table.shuffle += STRIDE
    return below(table.shuffle, limit)


@compiled
def from_stock(table: Table) -> int:
    """Takes the stock's top card, which nobody sees yet. The shuffle happens here, a card at a time."""
    public = table.public
    position = public.stock - 1 if table.stacked else roll(table, int(public.stock))
    rank = table.stock[position]
    public.stock -= 1
    table.stock[position] = table.stock[public.stock]
    return int(rank)


@compiled
def restock(table: Table, log: Log) -> None:
    """Shuffles the discards under the top one into a new stock."""
    public = table.public
    write(table, log, Incident.RESTOCKED.value, NONE, NONE)
    public.restocked[:] = 0
    public.stock = table.pile_size - 1
    for position in range(public.stock):
        rank = table.stock[position] = table.pile[position]
        public.discards[rank] -= 1
        public.unseen[rank] += 1
        public.restocked[rank] += 1
    table.pile[0] = public.top
    table.pile_size = 1
    table.stacked = False


@compiled
def draw(table: Table, log: Log, seen_by: int) -> None:
    """Holds the stock's top card, as the latest event's."""
    table.drawn, table.drawn_origin = from_stock(table), table.events - 1
    write_card(table, log, int(table.drawn), int(table.drawn_origin), seen_by)


@compiled
def discard_drawn(table: Table, log: Log) -> None:
    note_drawn_shown(table.public, int(table.drawn))
    write_card(table, log, int(table.drawn), int(table.drawn_origin), everybody(table.public))
    onto_pile(table, log, int(table.drawn), int(table.drawn_origin))


@compiled
def note_drawn_shown(public: Sight, rank: int) -> None:
    public.restocked[rank] = max(public.restocked[rank] - 1, 0)


@compiled
def onto_pile(table: Table, log: Log, rank: int, origin: int) -> None:
    table.pile[table.pile_size] = table.public.top = rank
    table.pile_size += 1
    table.public.discards[rank] += 1
    table.public.unseen[rank] -= 1
    write_top(table, log, origin)


@compiled
def from_pile(table: Table) -> int:
    """Takes the top discard. The card that it replaces becomes the top."""
    table.pile_size -= 1
    table.public.discards[table.public.top] -= 1
    table.public.unseen[table.public.top] += 1
    return int(table.public.top)


@compiled
def lay(
    spec: Spec, table: Table, log: Log, seat: int, slot: int, rank: int, origin: int, seen_by: int
) -> None:
    """Puts a card in an empty slot."""
    table.cards[seat, slot] = rank
    if len(log):
        table.origins[seat, slot] = origin
    if seen_by:
        tell(spec, table, seat, slot, seen_by)


@compiled
def lift(spec: Spec, table: Table, seat: int, slot: int) -> int:
    """Takes the card out of a slot."""
    hand, rank = table.public.hands[seat], int(table.cards[seat, slot])
    if hand.public >> slot & 1:
        erase_card(spec, hand, slot)
        table.public.unseen[rank] += 1
    hand.public &= ~(1 << slot)
    hand.secret &= ~(1 << slot)
    hand.seen_by[slot] = 0
    return rank


@compiled
def tell(spec: Spec, table: Table, seat: int, slot: int, seats: int) -> None:
    """From now on those seats know the card in a slot. Nothing else adds to what anybody knows of a hand."""
    hand, bit = table.public.hands[seat], 1 << slot
    hand.seen_by[slot] |= seats
    if hand.seen_by[slot] != everybody(table.public):
        hand.secret |= bit
    elif not hand.public & bit:
        hand.public |= bit
        hand.secret &= ~bit
        table.public.unseen[table.cards[seat, slot]] -= 1
        note_card(spec, hand, slot, int(table.cards[seat, slot]))


@compiled
def show(spec: Spec, table: Table, log: Log, seat: int, slot: int, seats: int) -> None:
    """Those seats see the card in a slot, as the latest event's."""
    tell(spec, table, seat, slot, seats)
    write_card(table, log, int(table.cards[seat, slot]), origin_of(table, log, seat, slot), seats)


@compiled
def show_all(spec: Spec, table: Table, log: Log, seat: int, slots: int) -> None:
    while slots:
        write(table, log, Incident.SHOWN.value, seat, lowest(slots))
        show(spec, table, log, seat, lowest(slots), everybody(table.public))
        slots &= slots - 1


@compiled
def replace(
    spec: Spec, table: Table, log: Log, seat: int, slot: int, rank: int, origin: int, seen_by: int
) -> None:
    """Puts a card in a slot, and the old one on the pile."""
    hand, bit = table.public.hands[seat], 1 << slot
    write_card(table, log, rank, origin, seen_by)
    onto_pile(table, log, lift(spec, table, seat, slot), origin_of(table, log, seat, slot))
    lay(spec, table, log, seat, slot, rank, origin, seen_by)
    hand.replaced |= bit
    hand.face_up = hand.face_up | bit if spec.new_cards_face_up else hand.face_up & ~bit
    if spec.replace_once:
        hand.locked |= bit & ~hand.looked_at


@compiled
def remove(spec: Spec, table: Table, log: Log, seat: int, slots: int) -> None:
    """The cards in those slots go onto the pile, and the slots are gone."""
    hand = table.public.hands[seat]
    hand.present &= ~slots
    hand.face_up &= ~slots
    hand.looked_at &= ~slots
    hand.replaced &= ~slots
    hand.locked &= ~slots
    while slots:
        slot = lowest(slots)
        slots &= slots - 1
        rank, origin = lift(spec, table, seat, slot), origin_of(table, log, seat, slot)
        write(table, log, Incident.GONE.value, seat, slot)
        write_card(table, log, rank, origin, everybody(table.public))
        onto_pile(table, log, rank, origin)


@compiled
def are_equal(cards: Ints, slots: int) -> bool:
    rank = cards[lowest(slots)]
    while slots and cards[lowest(slots)] == rank:
        slots &= slots - 1
    return not slots


@compiled
def lock_full_column(spec: Spec, hand: Hand, slot: int) -> None:
    column = spec.column[slot]
    if spec.column_locks and hand.face_up & column == column:
        hand.locked |= column


@compiled
def clear_lines(spec: Spec, table: Table, log: Log, seat: int, slot: int) -> None:
    """After a move in a slot. Where rows go too, one line that goes can complete another."""
    hand, column = table.public.hands[seat], int(spec.column[slot])
    if spec.clear_rows:
        line = equal_line(spec, int(hand.present), int(hand.face_up), table.cards[seat], 0)
        while line != NONE:
            remove(spec, table, log, seat, int(spec.lines[line] & hand.present))
            line = equal_line(spec, int(hand.present), int(hand.face_up), table.cards[seat], line)
    elif hand.face_up & column == column and are_equal(table.cards[seat], column):
        remove(spec, table, log, seat, column)


@compiled
def equal_line(spec: Spec, present: int, face_up: int, cards: Ints, first: int) -> int:
    """The next of `spec.lines` that can be cleared, going round from the `first`; or NONE."""
    lines = spec.columns + spec.rows
    for step in range(first, first + lines):
        line = step - lines * (step >= lines)
        slots = int(spec.lines[line] & present)
        if slots & slots - 1 and not slots & ~face_up and are_equal(cards, slots):
            return int(line)
    return NONE
