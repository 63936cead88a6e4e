"""The course of a deal: dealing, the opening, turns and last turns."""

from golf_env.engine.cards import flip, from_pile, from_stock, onto_pile, replace, show_drawn
from golf_env.engine.chance import STRIDE, scramble
from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import count
from golf_env.engine.legal import face_down, legal_moves
from golf_env.engine.outcome import end_deal
from golf_env.engine.sight import blank, note_declined, seat_after
from golf_env.engine.structs import NONE, AfterDiscard, Phase, Spec, Table, Verb


@compiled
def start_match(table: Table) -> None:
    table.deal = 0
    table.totals[:] = 0


@compiled
def deal(spec: Spec, table: Table, stacked: bool) -> None:
    """Starts the match's next deal. `stacked`: the caller has laid the whole deck into the stock."""
    public = table.public
    players = int(public.players)
    blank(spec, public, players)
    public.stock = spec.deck_size[players]
    if not stacked:
        for position in range(public.stock):
            table.stock[position] = spec.deck[position]
    table.seed += STRIDE
    table.shuffle = scramble(table.seed)
    table.stacked, table.hit_limit = stacked, False
    table.pile_size = table.turns = 0

    for seat in range(players):
        public.hands[seat].looked_at = spec.peek_slots
        for slot in range(spec.slots):
            table.cards[seat, slot] = from_stock(table)
    if spec.start_pile:
        discard_from_stock(table, from_stock(table))
    public.starter = public.mover = table.deal % players if spec.rotates else 0
    public.phase = Phase.OPENING if spec.opening_moves else Phase.TURN
    public.legal = legal_moves(spec, public)


@compiled
def play(spec: Spec, table: Table, action: int) -> None:
    """Makes the mover's move, which must be legal."""
    public = table.public
    verb, slot = int(spec.verb[action]), int(spec.slot[action])
    if public.phase == Phase.OPENING:
        play_opening(spec, table, verb, slot)
    elif play_turn(spec, table, verb, slot):
        end_turn(spec, table, verb, slot)
    public.legal = 0 if public.over else legal_moves(spec, public)


@compiled
def play_opening(spec: Spec, table: Table, verb: int, slot: int) -> None:
    public = table.public
    seat = int(public.mover)
    hand = public.hands[seat]
    if verb == Verb.FLIP:
        flip(spec, table, seat, slot)
    else:
        hand.looked_at |= 1 << slot
    if count((hand.face_up | hand.looked_at) & ~spec.peek_slots) == spec.opening_moves:
        public.mover = seat_after(public, seat)
        if public.mover == public.starter:
            public.phase = Phase.TURN


@compiled
def play_turn(spec: Spec, table: Table, verb: int, slot: int) -> bool:
    """Makes one move of a turn, and says whether the turn is complete."""
    public = table.public
    seat = int(public.mover)
    hand = public.hands[seat]
    if verb == Verb.FLIP:
        flip(spec, table, seat, slot)
    elif verb == Verb.TAKE:
        replace(spec, table, seat, slot, from_pile(table), True)
    elif verb == Verb.PLACE:
        if spec.new_cards_face_up:
            show_drawn(public, int(table.drawn))
        replace(spec, table, seat, slot, int(table.drawn), spec.new_cards_face_up)
    elif verb == Verb.DRAW:
        note_declined(spec, hand, int(public.top))
        table.drawn = from_stock(table)
        public.phase = Phase.DRAWN
        return False
    elif verb == Verb.DISCARD:
        discard_from_stock(table, int(table.drawn))
        if spec.after_discard != AfterDiscard.NOTHING and face_down(spec, hand):
            public.phase = Phase.FLIP
            return False
    elif verb == Verb.PASS:
        note_declined(spec, hand, int(public.top))
        discard_from_stock(table, from_stock(table))
    return True


@compiled
def end_turn(spec: Spec, table: Table, verb: int, slot: int) -> None:
    public = table.public
    seat = int(public.mover)
    hand = public.hands[seat]
    stalls = spec.stall_guard and verb == Verb.TAKE and hand.looked_at >> slot & 1 == 1
    public.stall = public.stall + 1 if stalls else 0
    finished = spec.ends_face_up and not face_down(spec, hand)
    if public.closer == NONE and (verb == Verb.KNOCK or finished):
        public.closer = seat

    table.turns += 1
    public.phase = Phase.TURN
    public.mover = seat_after(public, seat)
    public.round += public.mover == public.starter
    table.hit_limit = public.closer == NONE and public.round >= spec.max_rounds
    closed = public.closer != NONE and (public.mover == public.closer or not spec.last_turn)
    if closed or table.hit_limit:
        end_deal(spec, table)


@compiled
def discard_from_stock(table: Table, rank: int) -> None:
    show_drawn(table.public, rank)
    onto_pile(table, rank)
