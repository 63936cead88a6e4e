"""The view: all that one seat knows, as plain data for JSON."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from golf_env.engine.structs import NONE, Hand, Phase, Sight
from golf_env.moves import move_names, moves_in
from golf_env.rules import Rules

View = dict[str, Any]


class Move(NamedTuple):
    seat: int
    action: int
    top: int
    """The top discard just before the move."""


def write_view(
    rules: Rules,
    rules_in_view: str | dict[str, Any],
    sight: Sight,
    *,
    pile: Sequence[int],
    totals: list[int],
    deals_left: int | None,
    history: Sequence[Move],
) -> View:
    """A view of a sight. The other arguments are public facts that a sight does not hold."""
    names = (*rules.ranks, None)  # NONE is -1, so it finds the last of these.
    moves = move_names(rules.slots)
    return {
        "rules": deepcopy(rules_in_view),
        "seat": int(sight["seat"]),
        "phase": Phase(sight["phase"]).name.lower(),
        "hands": [_slots(hand, rules.slots, names) for hand in sight["hands"][: sight["players"]]],
        "discards": [names[rank] for rank in pile],
        "stock": int(sight["stock"]),
        "drawn": names[sight["drawn"]],
        "closer": None if sight["closer"] == NONE else int(sight["closer"]),
        "round": int(sight["round"]),
        "stall": int(sight["stall"]),
        "totals": totals,
        "deals_left": deals_left,
        "history": [
            {"seat": seat, "move": moves[action], "top": names[top]} for seat, action, top in history
        ],
        "legal": moves_in(rules.slots, int(sight["legal"])),
    }


def _slots(hand: Hand, slots: int, names: Sequence[str | None]) -> list[dict[str, Any]]:
    face_up, looked_at, locked, public = (
        int(hand[key]) for key in ("face_up", "looked_at", "locked", "public")
    )
    return [
        {
            "card": names[rank],
            "face_up": bool(face_up >> slot & 1),
            "looked_at": bool(looked_at >> slot & 1),
            "locked": bool(locked >> slot & 1),
            "public": bool(public >> slot & 1),
        }
        for slot, rank in enumerate(hand["cards"][:slots].tolist())
    ]
