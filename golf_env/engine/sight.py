"""Keeps a sight's facts in step with each other, and gives one seat its look at the table."""

from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import clear_bytes, copy_bytes, lowest
from golf_env.engine.structs import HAND_BYTES, HANDS_OFFSET, NONE, Hand, Phase, Sight, Spec, Table
from golf_env.limits import MAX_RANKS, MAX_SLOTS


@compiled
def blank(spec: Spec, sight: Sight, players: int) -> None:
    """Makes `sight` that of a table at which no card is known yet."""
    clear_bytes(sight, HANDS_OFFSET + players * HAND_BYTES)
    sight.players = players
    sight.seat = sight.closer = sight.top = sight.drawn = NONE
    for rank in range(MAX_RANKS):
        sight.unseen[rank] = spec.copies[players, rank]
    for seat in range(players):
        hand = sight.hands[seat]
        hand.lowest_declined = spec.highest_value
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
def look(spec: Spec, table: Table, seat: int, sight: Sight) -> None:
    """Fills `sight` with what all know, and the secrets that `seat` has seen.

    Every observation, view and bot gets its facts through this function.
    """
    copy_bytes(sight, table.public, HANDS_OFFSET + table.public.players * HAND_BYTES)
    sight.seat = seat
    hand = sight.hands[seat]
    secrets = (hand.looked_at | hand.replaced) & ~hand.public
    while secrets:
        slot = lowest(secrets)
        secrets &= secrets - 1
        rank = int(table.cards[seat, slot])
        note_card(spec, hand, slot, rank)
        sight.unseen[rank] -= 1
    if seat != sight.mover:
        sight.legal = 0
    elif sight.phase == Phase.DRAWN:
        sight.drawn = table.drawn
        sight.unseen[table.drawn] -= 1


@compiled
def forget(spec: Spec, sight: Sight) -> None:
    """Cuts a sight down to what the least view holds: the hands and the top discard."""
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
