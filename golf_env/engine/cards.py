"""Cards moving between the stock, the pile and the hands, and who sees them on the way."""

from golf_env.engine.chance import STRIDE, below
from golf_env.engine.compiler import compiled
from golf_env.engine.sight import erase_card, note_card
from golf_env.engine.structs import Hand, Sight, Spec, Table


@compiled
def from_stock(table: Table) -> int:
    """Takes the stock's top card, which nobody sees yet. The shuffle happens here, a card at a time."""
    public = table.public
    if public.stock == 0:
        restock(table)
    position = public.stock - 1
    if not table.stacked:
        table.shuffle += STRIDE
        position = below(table.shuffle, int(public.stock))
    rank = table.stock[position]
    public.stock -= 1
    table.stock[position] = table.stock[public.stock]
    return int(rank)


@compiled
def restock(table: Table) -> None:
    """Shuffles the discards under the top one into a new stock."""
    public = table.public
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
def show_drawn(public: Sight, rank: int) -> None:
    """All see a card that came from the stock."""
    public.unseen[rank] -= 1
    public.restocked[rank] = max(public.restocked[rank] - 1, 0)


@compiled
def show_slot(spec: Spec, table: Table, seat: int, slot: int) -> None:
    """All see the card in a slot."""
    hand = table.public.hands[seat]
    if not hand.public >> slot & 1:
        rank = int(table.cards[seat, slot])
        hand.public |= 1 << slot
        table.public.unseen[rank] -= 1
        note_card(spec, hand, slot, rank)


@compiled
def onto_pile(table: Table, rank: int) -> None:
    table.pile[table.pile_size] = table.public.top = rank
    table.pile_size += 1
    table.public.discards[rank] += 1


@compiled
def from_pile(table: Table) -> int:
    """Takes the top discard. The card that it replaces becomes the top."""
    table.pile_size -= 1
    table.public.discards[table.public.top] -= 1
    return int(table.public.top)


@compiled
def flip(spec: Spec, table: Table, seat: int, slot: int) -> None:
    show_slot(spec, table, seat, slot)
    hand = table.public.hands[seat]
    hand.face_up |= 1 << slot
    lock_full_column(spec, hand, slot)


@compiled
def replace(spec: Spec, table: Table, seat: int, slot: int, rank: int, shown: bool) -> None:
    """Puts a card in a slot, and the old one on the pile. `shown`: all have seen the new card."""
    hand = table.public.hands[seat]
    old, bit = int(table.cards[seat, slot]), 1 << slot
    if hand.public & bit:
        erase_card(spec, hand, slot)
    else:
        table.public.unseen[old] -= 1
    onto_pile(table, old)

    table.cards[seat, slot] = rank
    hand.replaced |= bit
    hand.public = hand.public | bit if shown else hand.public & ~bit
    hand.face_up = hand.face_up | bit if spec.new_cards_face_up else hand.face_up & ~bit
    if shown:
        note_card(spec, hand, slot, rank)
    if spec.replace_once:
        hand.locked |= bit & ~hand.looked_at
    lock_full_column(spec, hand, slot)


@compiled
def lock_full_column(spec: Spec, hand: Hand, slot: int) -> None:
    column = spec.column[slot]
    if spec.column_locks and hand.face_up & column == column:
        hand.locked |= column
