"""What a seat knows, with no derived numbers: the inputs of a bot file, and the raw observation.

`FIELDS` defines both. A bot file takes each field as an array, with the seats as they are numbered. The raw
observation has them in one vector, with the seats counted from the observer's and 1 added wherever a field
may be NONE, so that 0 means nothing. The table observation is that vector without the cards that a seat
would have to remember. docs/observations.md explains each field.
"""

import numpy as np
from numpy.typing import NDArray

from golf_env.arrays import Floats, Records
from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import rows as records_in
from golf_env.engine.intrinsics import scratch
from golf_env.engine.lanes import Lanes, flags, lanes, store
from golf_env.engine.sight import seat_after
from golf_env.engine.structs import NONE, Phase, Power, Sight, Spec, record
from golf_env.limits import MAX_SLOTS
from golf_env.moves import legal_masks, move_names
from golf_env.observers.history import HISTORY_COLUMNS, seat_number
from golf_env.observers.layout import Blocks, names
from golf_env.observers.outlook import unsigned
from golf_env.rules import Rules

__all__ = [
    "FIELDS",
    "HISTORY_COLUMNS",
    "NONE",
    "PHASES",
    "POWERS",
    "field_sizes",
    "fields_of",
    "further_fields",
]

PHASES, POWERS = (tuple(member.name.lower() for member in kind) for kind in (Phase, Power))
"""The names of the values of `phase` and of `power`."""

FIELDS = {
    "cards": ("players", "slots"),
    "face_up": ("players", "slots"),
    "looked_at": ("players", "slots"),
    "locked": ("players", "slots"),
    "public": ("players", "slots"),
    "replaced": ("players", "slots"),
    "gone": ("players", "slots"),
    "seen_by": ("players", "slots", "players"),
    "marked": ("slots",),
    "declined": ("players", "ranks"),
    "discards": ("ranks",),
    "totals": ("players",),
    **dict.fromkeys(("top", "drawn", "seat", "closer", "phase", "round", "stall"), ()),
    **dict.fromkeys(("power", "target", "given", "deals_left"), ()),
    "legal": ("moves",),
}
"""Each field's shape, after a first axis of decisions."""

NUMBERS = record(
    **dict.fromkeys(["players", "mover", *(name for name, shape in FIELDS.items() if not shape)], np.float32)
)
NUMBERS_SIZE = len(names(NUMBERS))
SLOTS = record(slot=(np.float32, MAX_SLOTS))


def further_fields(rules: Rules) -> dict[str, tuple[str, ...]]:
    """Those that only some rules have, so that other rules' bot files need no more inputs than `FIELDS`."""
    return {"failed_sets": ("players",)} if rules.failed_set_penalty else {}


def slot_fields(rules: Rules) -> list[str]:
    """The fields with a number for each slot that the raw observation has under these rules."""
    fields = [name for name, shape in FIELDS.items() if shape == ("players", "slots")]
    if not (rules.clear_columns or rules.exchange_sets):
        fields.remove("gone")
    return fields + [f"seen_by_{seat}" for seat in range(rules.player_counts[-1]) if rules.powers]


def blocks(rules: Rules) -> Blocks:
    """The size is that of the largest table. `declined` is left to the history, and `legal` to the mask."""
    slots = range(rules.slots)
    return {
        "deal": (None, names(NUMBERS)),
        "discards": (None, rules.ranks),
        "marked": (None, tuple(map(str, slots)) if rules.exchange_sets else ()),
        "seats": (
            rules.player_counts[-1],
            ("total", *(f"{name}[{at}]" for name in slot_fields(rules) for at in slots)),
        ),
        **{name: (None, tuple(map(str, range(rules.player_counts[-1])))) for name in further_fields(rules)},
    }


def field_sizes(rules: Rules) -> dict[str, int]:
    """The lengths of the axes of `FIELDS`, but for `players`."""
    return {"slots": rules.slots, "ranks": len(rules.ranks), "moves": len(move_names(rules))}


def fields_of(rules: Rules, sights: Records) -> dict[str, NDArray[np.int32]]:
    """`FIELDS` and `further_fields` for sights that all have the same number of players."""
    players, match = int(sights["players"][0]), sights["match"]
    hands = sights["hands"][:, :players]
    slots, ranks = np.arange(rules.slots, dtype=np.int32), np.arange(len(rules.ranks), dtype=np.int32)
    fields = {
        "cards": hands["cards"][..., : len(slots)],
        "gone": ~hands["present"][..., None] >> slots & 1,
        "seen_by": hands["seen_by"][..., : len(slots), None] >> np.arange(players, dtype=np.int32) & 1,
        "marked": sights["marked"][:, None] >> slots & 1,
        "declined": hands["declined"][..., None] >> ranks & 1,
        "discards": sights["discards"][:, : len(ranks)],
        "totals": match["totals"][:, :players],
        "deals_left": match["deals"] - match["deal"] - 1,
        "legal": legal_masks(rules, sights["legal"]),
        **{name: hands[name] for name in further_fields(rules)},
    }
    for name, shape in FIELDS.items():
        if name not in fields:
            fields[name] = hands[name][..., None] >> slots & 1 if shape else sights[name]
    return {name: np.ascontiguousarray(array, np.int32) for name, array in fields.items()}


@compiled
def describe(spec: Spec, sight: Sight, out: Floats) -> None:
    write_numbers(spec, sight, out, True)


@compiled
def describe_table(spec: Spec, sight: Sight, out: Floats) -> None:
    write_numbers(spec, sight, out, False)


@compiled
def write_numbers(spec: Spec, sight: Sight, out: Floats, remembers: bool) -> None:
    deal = records_in(out, 0, 1, NUMBERS)[0]
    deal.players, deal.seat, deal.phase, deal.stall = sight.players, sight.seat, sight.phase, sight.stall
    deal.mover, deal.closer = counted(sight, int(sight.mover)), counted(sight, int(sight.closer))
    deal.top, deal.drawn, deal.round = sight.top + 1, sight.drawn + 1, sight.round + 1
    deal.power, deal.target, deal.given = sight.power + 1, counted(sight, int(sight.target)), sight.given + 1
    deal.deals_left = sight.match.deals - sight.match.deal - (not sight.over)
    for rank in range(spec.ranks):
        out[unsigned(NUMBERS_SIZE + rank)] = sight.discards[rank] * remembers
    start = NUMBERS_SIZE + spec.ranks
    if spec.exchange_sets:
        start = put(spec, flags(sight.marked), out, start)
    seat = int(sight.seat)
    for _ in range(sight.players):
        start = describe_seat(spec, sight, seat, out, start, remembers)
        seat = seat_after(sight, seat)
    out[start:] = 0
    for distance in range(sight.players if spec.failed_set_penalty else 0):
        out[len(out) - spec.most_players + distance] = sight.hands[seat].failed_sets
        seat = seat_after(sight, seat)


@compiled
def describe_seat(spec: Spec, sight: Sight, seat: int, out: Floats, start: int, remembers: bool) -> int:
    """Writes from `start` on, and says where it ended."""
    hand = sight.hands[seat]
    out[start] = sight.match.totals[seat]
    cards = lanes(hand.cards) + 1
    start = put(spec, cards if remembers else cards * flags(hand.face_up), out, start + 1)
    start = put(spec, flags(hand.face_up), out, start)
    start = put(spec, flags(hand.looked_at), out, start)
    start = put(spec, flags(hand.locked), out, start)
    start = put(spec, flags(hand.public), out, start)
    start = put(spec, flags(hand.replaced), out, start)
    if spec.clear_columns or spec.exchange_sets:
        start = put(spec, flags(~int(hand.present)), out, start)
    viewer = int(sight.seat)
    for distance in range(spec.most_players if spec.has_powers else 0):
        known = 0
        for slot in range(spec.slots if distance < sight.players else 0):
            known |= (hand.seen_by[slot] >> viewer & 1) << slot
        start, viewer = put(spec, flags(known), out, start), seat_after(sight, viewer)
    return start


@compiled
def put(spec: Spec, numbers: Lanes, out: Floats, start: int) -> int:
    """Writes a number for each slot. Spare lanes are written too, where later ones cover them."""
    if start + MAX_SLOTS <= len(out):
        store(records_in(out, start, 1, SLOTS)[0].slot, numbers)
    else:
        spare = scratch(SLOTS)
        store(spare.slot, numbers)
        for slot in range(spec.slots):
            out[unsigned(start + slot)] = spare.slot[slot]
    return int(start + spec.slots)


@compiled
def counted(sight: Sight, seat: int) -> int:
    return seat_number(int(sight.seat), seat, int(sight.players))
