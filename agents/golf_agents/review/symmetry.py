"""Which moves are the same but for an interchangeable slot.

Two slots of a hand are interchangeable if its cards can be rearranged so that one takes the other's place,
while the hand looks the same to the seat and every line that the rules care about stays such a line.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from golf_agents.words import parts
from golf_env import Rules
from golf_env.views.writing import View

_ON_THE_TARGET = ("spy", "get")

Line = tuple[Hashable, frozenset[int]]
"""What the rules make of some slots, and the slots."""


def is_same_move(rules: Rules, view: View, move: str, other: str) -> bool:
    (verb, slot), (other_verb, other_slot) = parts(move), parts(other)
    if verb != other_verb or verb == "target" or slot is None or other_slot is None or slot == other_slot:
        return move == other
    hand = view["hands"][view["target" if verb in _ON_THE_TARGET else "seat"]]
    looks, lines = [_look(rules, each) for each in hand], _lines(rules)
    colours = [(look, _neighbours(place, looks, lines)) for place, look in enumerate(looks)]
    return colours[slot] == colours[other_slot] and _can_complete({slot: other_slot}, colours, lines)


def _look(rules: Rules, slot: dict[str, Any]) -> str:
    """All that is known of a slot and can matter."""
    facts = dict(slot)
    if slot["card"] is not None:
        if not (rules.combinations.exist or rules.exchange_sets):
            facts["card"] = rules.values[slot["card"]]
        if not (rules.replace_once or rules.stall_guard):
            del facts["looked_at"]
    return repr(facts)


def _lines(rules: Rules) -> set[Line]:
    """Lines that only score, and score alike, can take each other's place."""
    scored = rules.combinations
    meanings: dict[str, Hashable] = {kind: getattr(scored, kind) for kind in rules.shapes}
    meanings |= {kind: kind for kind in rules.shapes if scored.by_rank and scored.scores(kind)}
    if rules.column_locks or rules.clear_columns or scored.column_bonus:
        meanings["column"] = "column"
    if rules.clear_rows:
        meanings["row"] = "row"
    return {
        (meanings[kind], frozenset(slots))
        for kind, lines in rules.shapes.items()
        if meanings[kind] is not None
        for slots in lines
    }


def _neighbours(slot: int, looks: Sequence[str], lines: set[Line]) -> Counter[Hashable]:
    """How the lines through a slot look."""
    return Counter(
        (meaning, *sorted(looks[each] for each in line)) for meaning, line in lines if slot in line
    )


def _can_complete(moved: dict[int, int], colours: Sequence[object], lines: set[Line]) -> bool:
    """Whether the other slots can be given places of their colour, so that each line lands on its like."""
    for meaning, line in lines:
        landed = {moved[slot] for slot in line if slot in moved}
        if not any(meaning == other and len(line) == len(to) and landed <= to for other, to in lines):
            return False
    if not (left := set(range(len(colours))) - moved.keys()):
        return True
    slot = max(left, key=lambda each: sum(len(line & moved.keys()) for _, line in lines if each in line))
    return any(
        colours[slot] == colour and _can_complete({**moved, slot: place}, colours, lines)
        for place, colour in enumerate(colours)
        if place not in moved.values()
    )
