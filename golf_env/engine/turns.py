"""The course of a deal: dealing, the opening, turns and last turns."""

from golf_env.arrays import Floats
from golf_env.engine import cards
from golf_env.engine.chance import STRIDE, scramble
from golf_env.engine.compiler import compiled
from golf_env.engine.events import write
from golf_env.engine.intrinsics import copy_bytes, count, scratch
from golf_env.engine.legal import face_down, legal_moves
from golf_env.engine.match import add_scores, next_deal, pay
from golf_env.engine.outcome import score_deal
from golf_env.engine.powers import start_power, use_power
from golf_env.engine.sight import blank, everybody, note_declined, seat_after
from golf_env.engine.structs import (
    MATCH,
    MATCH_BYTES,
    NONE,
    AfterDiscard,
    Incident,
    Log,
    Phase,
    Sight,
    Spec,
    Starter,
    Table,
    Verb,
)


@compiled
def gather_cards(spec: Spec, table: Table) -> None:
    """Clears the table for a deal, with the whole deck in the stock. The match stays."""
    public, match = table.public, scratch(MATCH)
    copy_bytes(match, public.match, MATCH_BYTES)
    blank(spec, public, int(public.players))
    copy_bytes(public.match, match, MATCH_BYTES)
    public.stock = spec.deck_size[public.players]
    for position in range(public.stock):
        table.stock[position] = spec.deck[position]
    table.seed += STRIDE
    table.shuffle = scramble(table.seed)
    table.stacked = table.hit_limit = False
    table.pile_size = table.turns = table.events = 0


@compiled
def deal(spec: Spec, table: Table, log: Log) -> None:
    """Deals the gathered cards."""
    public = table.public
    for seat in range(public.players):
        public.hands[seat].looked_at, public.hands[seat].face_up = spec.peek_slots, spec.flip_slots
        for slot in range(spec.slots):
            seen_by = (
                everybody(public) if spec.flip_slots >> slot & 1 else (spec.peek_slots >> slot & 1) << seat
            )
            write(table, log, Incident.DEALT.value, seat, slot)
            cards.draw(table, log, seen_by)
            cards.lay(spec, table, log, seat, slot, int(table.drawn), int(table.drawn_origin), seen_by)
    if spec.start_pile:
        write(table, log, Incident.TURNED.value, NONE, NONE)
        cards.draw(table, log, 0)
        cards.discard_drawn(table, log)
    public.starter = public.mover = public.match.starter if spec.starter == Starter.ROTATE else 0
    if not spec.opening_moves:
        end_opening(spec, public)
    public.legal = legal_moves(spec, public)


@compiled
def play(spec: Spec, table: Table, log: Log, action: int) -> None:
    """Makes the mover's move, which must be legal."""
    public = table.public
    if move(spec, table, log, action):
        table.hit_limit = public.closer == NONE and public.round >= spec.max_rounds
        closed = public.closer != NONE and (public.mover == public.closer or not spec.last_turn)
        if closed or table.hit_limit:
            end_deal(spec, table, log)
    public.legal = 0 if public.over else legal_moves(spec, public)


@compiled
def play_on(
    spec: Spec, table: Table, log: Log, action: int, reward: int, rewards: Floats
) -> tuple[bool, bool]:
    """Makes the move; if that ends the deal, pays for it and deals the next.

    Says whether it ended the match, and whether it ended the deal at the round limit.
    """
    play(spec, table, log, action)
    ended, hit_limit = table.public.match.over, table.hit_limit
    for seat in range(len(rewards)):
        rewards[seat] = 0
    if table.public.over:
        pay(table, reward, rewards)
        next_deal(spec, table)
        gather_cards(spec, table)
        deal(spec, table, log)
    return ended, hit_limit


@compiled
def move(spec: Spec, table: Table, log: Log, action: int) -> bool:
    """What a move does, short of ending the deal. Says whether it ended a turn."""
    public = table.public
    verb, slot = int(spec.verb[action]), int(spec.slot[action])
    if public.stock == 0 and uses_stock(verb):
        cards.restock(table, log)
    write(table, log, verb, int(public.mover), slot)
    seat, phase = int(public.mover), int(public.phase)
    stalls = spec.stall_guard and verb == Verb.TAKE and public.hands[seat].looked_at >> slot & 1 == 1
    if phase == Phase.OPENING and verb == Verb.PEEK:
        public.hands[seat].looked_at |= 1 << slot
        cards.show(spec, table, log, seat, slot, 1 << seat)
    elif not play_turn(spec, table, log, verb, slot):
        return False
    if spec.clear_columns and verb <= Verb.PLACE:
        cards.clear_lines(spec, table, log, seat, slot)
    if phase == Phase.OPENING:
        go_on_opening(spec, public)
        return False
    return end_turn(spec, table, verb, stalls)


@compiled
def uses_stock(verb: int) -> bool:
    return verb == Verb.DRAW or verb == Verb.PASS


@compiled
def go_on_opening(spec: Spec, public: Sight) -> None:
    seat = int(public.mover)
    hand = public.hands[seat]
    untouched = face_down(hand) & ~hand.looked_at | spec.peek_slots | spec.flip_slots
    if spec.slots - count(untouched) == spec.opening_moves:
        public.mover = seat_after(public, seat)
        if public.mover == public.starter:
            end_opening(spec, public)


@compiled
def end_opening(spec: Spec, public: Sight) -> None:
    starter = public.match.starter
    public.starter = public.mover = highest_showing(spec, public) if starter == NONE else starter
    public.phase = Phase.TURN


@compiled
def highest_showing(spec: Spec, public: Sight) -> int:
    """The first seat with the highest sum of face-up values."""
    best, highest = 0, -1e9
    for seat in range(public.players):
        hand, showing = public.hands[seat], 0.0
        for slot in range(spec.slots):
            showing += spec.values[hand.cards[slot]] * (hand.face_up >> slot & 1)
        if showing > highest:
            best, highest = seat, showing
    return best


@compiled
def play_turn(spec: Spec, table: Table, log: Log, verb: int, slot: int) -> bool:
    """Makes one move of a turn, and says whether that was its last, but for a call."""
    public = table.public
    seat = int(public.mover)
    hand = public.hands[seat]
    if verb == Verb.TAKE or verb == Verb.PLACE:
        exchange(spec, table, log, seat, slot, verb == Verb.TAKE)
    elif verb == Verb.FLIP:
        flip(spec, table, log, seat, slot)
    elif uses_stock(verb):
        note_declined(spec, hand, int(public.top))
        cards.draw(table, log, 1 << seat)
        if verb == Verb.DRAW:
            public.phase = Phase.DRAWN
            return False
        cards.discard_drawn(table, log)
    elif verb == Verb.DISCARD:
        cards.discard_drawn(table, log)
        if spec.power[table.drawn] != NONE:
            start_power(public, int(spec.power[table.drawn]))
        elif spec.after_discard != AfterDiscard.NOTHING and face_down(hand):
            public.phase = Phase.FLIP
        else:
            return True
        return False
    elif verb == Verb.MARK:
        public.marked |= 1 << slot
        return False
    elif verb != Verb.KNOCK and verb != Verb.SKIP:
        return use_power(spec, table, log, verb, slot)
    return True


@compiled
def flip(spec: Spec, table: Table, log: Log, seat: int, slot: int) -> None:
    hand = table.public.hands[seat]
    hand.face_up |= 1 << slot
    cards.show(spec, table, log, seat, slot, everybody(table.public))
    cards.lock_full_column(spec, hand, slot)


@compiled
def exchange(spec: Spec, table: Table, log: Log, seat: int, slot: int, from_pile: bool) -> None:
    """The top discard, or the drawn card, in place of the cards in `slot` and in the marked slots."""
    public = table.public
    marked = int(public.marked)
    if marked and not cards.are_equal(table.cards[seat], marked | 1 << slot):
        if not from_pile:
            cards.discard_drawn(table, log)
        cards.show_all(spec, table, log, seat, marked | 1 << slot)
        public.hands[seat].failed_sets += spec.failed_set_penalty != 0
        return
    rank, origin, seen_by = int(table.drawn), int(table.drawn_origin), everybody(public)
    if from_pile:
        rank, origin = cards.from_pile(table), NONE
    elif spec.new_cards_face_up:
        cards.note_drawn_shown(public, rank)
    else:
        seen_by = 1 << seat
    cards.replace(spec, table, log, seat, slot, rank, origin, seen_by)
    if marked:
        cards.remove(spec, table, log, seat, marked)
    cards.lock_full_column(spec, public.hands[seat], slot)


@compiled
def end_turn(spec: Spec, table: Table, verb: int, stalls: bool) -> bool:
    """After a turn's last move, or its call. Says False if the call is yet to come."""
    public = table.public
    seat, has_called = int(public.mover), public.phase == Phase.CALL
    if not has_called:
        public.stall = public.stall + 1 if stalls else 0
    finished = spec.ends_face_up and not face_down(public.hands[seat])
    if public.closer == NONE and (verb == Verb.KNOCK or finished):
        public.closer = seat
    public.phase, public.marked = Phase.TURN, 0
    public.power = public.target = public.given = NONE
    if spec.knock_after_turn and public.closer == NONE and not has_called:
        public.phase = Phase.CALL
        return False

    table.turns += 1
    public.mover = seat_after(public, seat)
    public.round += public.mover == public.starter
    return True


@compiled
def end_deal(spec: Spec, table: Table, log: Log) -> None:
    public = table.public
    for seat in range(public.players):
        hand = public.hands[seat]
        cards.show_all(spec, table, log, seat, int(hand.present & ~hand.public))
        hand.face_up = hand.present
    score_deal(spec, table)
    add_scores(spec, table)
    public.over = True
