"""The names of cards, slots and moves as people say them."""

import re
from collections.abc import Callable, Sequence

from golf_env import Rules
from golf_env.rules.words import card_name, position
from golf_env.views.writing import View

YOU = "You"

Names = Callable[[int], str]
"""Names a seat."""

_DEEDS = {
    "flip": "turn up",
    "peek": "look at",
    "spy": "look at",
    "give": "give",
    "get": "get",
    "mark": "mark",
}
_SKIPS = {"turn": "skip the turn", "call": "end the turn without knocking"}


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


def a_card(rank: str | None) -> str:
    name = "card" if rank is None else card_name(rank)
    return f"an {name}" if re.fullmatch(r"ace|8\d*|11|18", name) else f"a {name}"


def the_card(rank: str | None) -> str:
    return "the drawn card" if rank is None else f"the {card_name(rank)}"


def card_at(rules: Rules, slot: int, owner: str = YOU) -> str:
    """Such as "your top left card"."""
    whose, where = "your" if owner == YOU else f"{owner}'s", position(rules, slot)
    return f"{whose} card in {where}" if where.startswith("row") else f"{whose} {where} card"


def move_in_words(rules: Rules, move: str, view: View, name: Names = "seat {}".format) -> str:
    """What a move of the view's seat does, to follow "you can". `name` names another seat."""
    verb, number = parts(move)
    if number is None:
        wording = {"draw": "draw from the stock", "discard": f"discard {the_card(view['drawn'])}"}
        wording["skip"] = _SKIPS.get(view["phase"], "skip")
        return wording.get(verb, verb)
    match verb:
        case "take":
            return f"take {the_card(view['discards'][-1])} in place of {card_at(rules, number)}"
        case "place":
            return f"keep {the_card(view['drawn'])} in place of {card_at(rules, number)}"
        case "target":
            other = name((view["seat"] + number) % len(view["hands"]))
            return f"spy on {other}" if view["power"] == "spy" else f"swap with {other}"
        case "spy" | "get":
            return f"{_DEEDS[verb]} {card_at(rules, number, name(view['target']))}"
        case _:
            return f"{_DEEDS[verb]} {card_at(rules, number)}"


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the names further on as they are."""
    return text[:1].upper() + text[1:]


def in_sentence(name: str) -> str:
    return "you" if name == YOU else name
