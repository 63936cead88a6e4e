"""Keeps a sight's facts in step with each other, and gives one seat its look at the table."""

from golf_env.arrays import Records
from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import CACHE_LINE, clear_bytes, copy_bytes, lowest, prefetch
from golf_env.engine.structs import (
    HAND_BYTES,
    HANDS_OFFSET,
    NONE,
    PILE_OFFSET,
    STOCK_OFFSET,
    TABLE_HANDS_OFFSET,
    Hand,
    Phase,
    Sight,
    Spec,
    Table,
)
from golf_env.limits import MAX_RANKS, MAX_SLOTS


@compiled
def blank(spec: Spec, sight: Sight, players: int) -> None:
    """Makes `sight` that of a table at which no card is known yet."""
    clear_bytes(sight, HANDS_OFFSET + players * HAND_BYTES)
    sight.players = players
    sight.seat = sight.closer = sight.top = sight.drawn = NONE
    sight.power = sight.target = sight.given = NONE
    for rank in range(MAX_RANKS):
        sight.unseen[rank] = spec.copies[players, rank]
    for seat in range(players):
        hand = sight.hands[seat]
        hand.present, hand.lowest_declined = spec.all_slots, spec.highest_value
        for slot in range(MAX_SLOTS):
            hand.cards[slot] = NONE


@compiled
def note_card(spec: Spec, hand: Hand, slot: int, rank: int) -> None:
    """Enters the card of a slot that was unknown."""
    before = hand.holds[rank]
    hand.holds[rank] = before | 1 << slot
    hand.known_sum += spec.sums[hand.holds[rank], rank] - spec.sums[before, rank]
    hand.known |= 1 << slot
    hand.cards[slot] = rank


@compiled
def erase_card(spec: Spec, hand: Hand, slot: int) -> None:
    """Makes a known slot unknown."""
    rank = hand.cards[slot]
    before = hand.holds[rank]
    hand.holds[rank] = before & ~(1 << slot)
    hand.known_sum += spec.sums[hand.holds[rank], rank] - spec.sums[before, rank]
    hand.known &= ~(1 << slot)
    hand.cards[slot] = NONE


@compiled
def note_declined(spec: Spec, hand: Hand, rank: int) -> None:
    if rank != NONE:
        hand.declined |= 1 << rank
        hand.lowest_declined = min(hand.lowest_declined, int(spec.values[rank]))


@compiled
def seat_after(sight: Sight, seat: int) -> int:
    return seat + 1 if seat + 1 < sight.players else 0


@compiled
def everybody(sight: Sight) -> int:
    return int((1 << sight.players) - 1)


@compiled
def fetch_ahead(tables: Records, row: int) -> None:
    """Has a loop's next table fetched meanwhile, since a batch is larger than the processor's cache."""
    ahead = tables[min(row + 1, len(tables) - 1)]
    prefetch(ahead, 0, TABLE_HANDS_OFFSET + tables[row].public.players * HAND_BYTES + CACHE_LINE - 1)
    prefetch(ahead, STOCK_OFFSET, STOCK_OFFSET + 2 * CACHE_LINE)
    prefetch(ahead, PILE_OFFSET, PILE_OFFSET + CACHE_LINE)


@compiled
def look(spec: Spec, table: Table, seat: int, sight: Sight) -> None:
    """Fills `sight` with what all know, and the secrets that `seat` has seen.

    Every observation, view and bot gets its facts through this function.
    """
    copy_bytes(sight, table.public, HANDS_OFFSET + table.public.players * HAND_BYTES)
    sight.seat = seat
    # Only a power can show a seat the secrets of another hand.
    first, last = (0, sight.players - 1) if spec.has_powers else (seat, seat)
    for owner in range(first, last + 1):
        hand = sight.hands[owner]
        secrets = int(hand.secret)
        while secrets:
            slot = lowest(secrets)
            secrets &= secrets - 1
            if hand.seen_by[slot] >> seat & 1:
                rank = int(table.cards[owner, slot])
                note_card(spec, hand, slot, rank)
                sight.unseen[rank] -= 1
    if seat != sight.mover:
        sight.legal = 0
    elif sight.phase == Phase.DRAWN:
        sight.drawn = table.drawn
        sight.unseen[table.drawn] -= 1


@compiled
def forget(spec: Spec, sight: Sight) -> None:
    """Cuts a sight down to what the least view holds: the hands and the top discard. The match stays."""
    for rank in range(spec.ranks):
        buried = sight.discards[rank] - (rank == sight.top)
        sight.discards[rank] -= buried
        sight.unseen[rank] += buried
        sight.stock += buried
        sight.restocked[rank] = 0
    sight.round = NONE
    for seat in range(sight.players):
        hand = sight.hands[seat]
        hand.declined = hand.replaced = 0
        hand.lowest_declined = spec.highest_value
        if not spec.has_powers:  # Then no slot says who knows it, and only a history shows a drawn card.
            hand.secret &= hand.looked_at | hand.known
            for slot in range(spec.slots):
                hand.seen_by[slot] *= (hand.secret | hand.public) >> slot & 1
