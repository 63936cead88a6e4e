"""The rest of a turn in which a drawn card with a power was discarded."""

from golf_env.engine.cards import lay, lift, show
from golf_env.engine.compiler import compiled
from golf_env.engine.events import origin_of
from golf_env.engine.structs import Log, Phase, Power, Sight, Spec, Table, Verb


@compiled
def start_power(public: Sight, power: int) -> None:
    public.power = power
    public.phase = Phase.PEEK if power == Power.PEEK else Phase.TARGET


@compiled
def use_power(spec: Spec, table: Table, log: Log, verb: int, slot: int) -> bool:
    """Makes one move of a power, and says whether the turn is complete."""
    public = table.public
    seat = int(public.mover)
    if verb == Verb.TARGET:
        public.target = (seat + slot + 1) % public.players
        public.phase = Phase.SPY if public.power == Power.SPY else Phase.GIVE
        return False
    if verb == Verb.GIVE:
        public.given, public.phase = slot, Phase.GET
        return False
    if verb == Verb.GET:
        swap(spec, table, log, seat, int(public.given), int(public.target), slot)
    else:
        show(spec, table, log, seat if verb == Verb.PEEK else int(public.target), slot, 1 << seat)
    return True


@compiled
def swap(spec: Spec, table: Table, log: Log, seat: int, slot: int, other: int, other_slot: int) -> None:
    """Two cards change places unseen. Whoever knew one still does."""
    hands = table.public.hands
    origin, other_origin = origin_of(table, log, seat, slot), origin_of(table, log, other, other_slot)
    seen_by, other_seen_by = int(hands[seat].seen_by[slot]), int(hands[other].seen_by[other_slot])
    rank, other_rank = lift(spec, table, seat, slot), lift(spec, table, other, other_slot)
    lay(spec, table, log, seat, slot, other_rank, other_origin, other_seen_by)
    lay(spec, table, log, other, other_slot, rank, origin, seen_by)
