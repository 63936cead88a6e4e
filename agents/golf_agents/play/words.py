"""The names of cards, slots and moves as people say them."""

import re
from collections.abc import Sequence

from golf_env import Rules
from golf_env.views.writing import View

YOU = "You"

_RANKS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king", "X": "joker"}
_ROWS = {1: [""], 2: ["top", "bottom"], 3: ["top", "middle", "bottom"]}
_COLUMNS = {
    1: [""],
    2: ["left", "right"],
    3: ["left", "centre", "right"],
    4: ["left", "centre-left", "centre-right", "right"],
}


def parts(move: str) -> tuple[str, int | None]:
    """A move's verb and slot."""
    verb, _, slot = move.partition(" ")
    return verb, int(slot) if slot else None


def slots_by_verb(moves: Sequence[str]) -> dict[str, list[int]]:
    """The verbs among some moves, each with its slots (none, for a verb that takes none)."""
    grouped: dict[str, list[int]] = {}
    for verb, slot in map(parts, moves):
        grouped.setdefault(verb, []).extend([] if slot is None else [slot])
    return grouped


def card_name(rank: str) -> str:
    return _RANKS.get(rank, rank)


def a_card(rank: str | None) -> str:
    name = "card" if rank is None else card_name(rank)
    return f"an {name}" if re.fullmatch(r"ace|8\d*|11|18", name) else f"a {name}"


def the_card(rank: str | None) -> str:
    return "the drawn card" if rank is None else f"the {card_name(rank)}"


def position(rules: Rules, slot: int) -> str:
    row, column = divmod(slot, rules.columns)
    if rules.rows in _ROWS and rules.columns in _COLUMNS:
        name = f"{_ROWS[rules.rows][row]} {_COLUMNS[rules.columns][column]}".strip()
        return "centre" if name in ("middle centre", "") else name
    return f"row {row + 1}, column {column + 1}"


def action(verb: str, view: View) -> str:
    """What a verb does now, to follow "you can"."""
    match verb:
        case "take":
            return f"take {the_card(view['discards'][-1])}"
        case "place":
            return f"keep {the_card(view['drawn'])}"
        case "discard":
            return f"discard {the_card(view['drawn'])}"
        case "draw":
            return "draw from the stock"
        case "flip":
            return "turn up a card"
        case "peek":
            return "look at a card"
        case _:
            return verb


def move_in_words(rules: Rules, move: str, view: View) -> str:
    verb, slot = parts(move)
    return action(verb, view) + ("" if slot is None else f" ({position(rules, slot)})")


def series(items: Sequence[str], conjunction: str) -> str:
    """The items as in "a, b or c"."""
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if abs(number) == 1 else f"{number} {noun}s"
