"""From a sight and a log to a view."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from golf_env.engine.structs import INCIDENTS, NONE, Hand, Incident, Log, Phase, Power, Sight, Verb
from golf_env.moves import moves_in, name_of
from golf_env.rules import Rules
from golf_env.rules.loading import short_form

View = dict[str, Any]

_FLAGS = ("face_up", "looked_at", "locked", "public")
_short_form = lru_cache(maxsize=64)(short_form)


class Move(NamedTuple):
    seat: int
    name: str
    top: int
    """The top discard just before the move."""
    cleared: Mapping[int, int]
    """Under `clear_rows`, the ranks that went with it, by slot and in order."""


def logged_facts(rules: Rules, log: Log) -> tuple[list[Move], list[int]]:
    """A deal's moves, and the discards that a cleared column covered at once."""
    kinds, made = log["kind"], np.flatnonzero(log["kind"] < INCIDENTS)
    names = map(name_of, kinds[made].tolist(), log["slot"][made].tolist())
    cleared: list[dict[int, int]] = [{} for _ in made]
    for index in np.flatnonzero(kinds == Incident.GONE) if rules.clear_rows else ():
        cleared[made.searchsorted(index) - 1][int(log["slot"][index])] = int(log["card"][index])
    moves = list(map(Move, log["seat"][made].tolist(), names, log["top"][made - 1].tolist(), cleared))
    if not rules.clear_columns:
        return moves, []
    covered = ((kinds[:-1] == Verb.TAKE) | (kinds[:-1] == Verb.PLACE)) & (kinds[1:] == Incident.GONE)
    return moves, log["top"][:-1][covered].tolist()


def write_view(
    rules: Rules, sight: Sight, pile: Sequence[int], history: Sequence[Move], buried: Sequence[int]
) -> View:
    """A view of a sight. The other arguments are public facts that a sight does not hold."""
    names, players = (*rules.ranks, None), int(sight["players"])  # NONE is -1, so it finds the last name.
    marked = [int(sight["marked"]) * (seat == sight["mover"]) for seat in range(players)]
    view: View = {
        "rules": deepcopy(_short_form(rules)),
        "seat": int(sight["seat"]),
        "phase": Phase(sight["phase"]).name.lower(),
        "hands": [_slots(rules, sight["hands"][seat], marked[seat], players) for seat in range(players)],
        "discards": [names[rank] for rank in pile],
        "stock": int(sight["stock"]),
        "drawn": names[sight["drawn"]],
        "closer": _number(sight["closer"]),
        "round": int(sight["round"]),
        "stall": int(sight["stall"]),
        "totals": sight["match"]["totals"][:players].tolist(),
        "deals_left": deals_left(rules, sight),
        "history": [{"seat": seat, "move": name, "top": names[top]} for seat, name, top, _ in history],
        "legal": moves_in(rules, int(sight["legal"])),
    }
    if rules.clear_columns:
        view["buried"] = [names[rank] for rank in buried]
    for written, made in zip(view["history"], history if rules.clear_rows else (), strict=False):
        if made.cleared:
            written["cleared"] = [{"slot": slot, "card": names[rank]} for slot, rank in made.cleared.items()]
    if rules.failed_set_penalty:
        view["failed_sets"] = sight["hands"]["failed_sets"][:players].tolist()
    if rules.powers:
        power = None if sight["power"] == NONE else Power(sight["power"]).name.lower()
        view |= {"power": power, "target": _number(sight["target"]), "given": _number(sight["given"])}
    return view


def deals_left(rules: Rules, sight: Sight) -> int | None:
    """The deals to come after this one; None where only points or time end the match."""
    match = sight["match"]
    if rules.deals is None and match["deals"] > 1:
        return None
    return 0 if match["over"] else int(match["deals"] - match["deal"]) - (not sight["over"])


def _number(field: int) -> int | None:
    return None if field == NONE else int(field)


def _slots(rules: Rules, hand: Hand, marked: int, players: int) -> list[dict[str, Any]]:
    masks = {flag: int(hand[flag]) for flag in _FLAGS}
    if rules.clear_columns or rules.exchange_sets:
        masks["gone"] = ~int(hand["present"])
    if rules.exchange_sets:
        masks["marked"] = int(marked)
    names = (*rules.ranks, None)
    slots: list[dict[str, Any]] = [
        {"card": names[rank], **{flag: mask >> slot & 1 == 1 for flag, mask in masks.items()}}
        for slot, rank in enumerate(hand["cards"][: rules.slots].tolist())
    ]
    if rules.powers:
        for slot, seen_by in zip(slots, hand["seen_by"].tolist(), strict=False):
            slot["seen_by"] = [seat for seat in range(players) if seen_by >> seat & 1]
    return slots
