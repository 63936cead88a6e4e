"""Reads what the player types in the terminal: a move or a command, in full or shortened."""

import re
from collections.abc import Sequence

from golf_agents.words import slots_by_verb
from golf_env import IllegalMoveError
from golf_env.errors import suggestion
from golf_env.events import KINDS
from golf_env.rules.words import series

COMMANDS = {
    "hint": "show what the bot would do",
    "auto": "make that move",
    "scores": "show the scorecard",
    "save": "write the finished deals to a file, as a record",
    "rules": "explain the rules",
    "help": "show this list",
    "quit": "leave; the match is kept",
}
_SYNONYMS = {"?": "help", "exit": "quit", "keep": "place", "look": "peek"}
_ENTRY = re.compile(r"([a-z?]*)\s*([0-9]{0,6})")


def read_entry(line: str, legal: Sequence[str]) -> str:
    """The legal move or the command that a line means.

    A word may be cut short, and a slot alone will do where only one verb takes slots.
    """
    offered = slots_by_verb(legal)
    entry = _ENTRY.fullmatch(line.strip().lower())
    if entry is None or not any(entry.groups()):
        raise IllegalMoveError("Type one of the moves, or help.")
    word, number = entry.groups()
    word = _whole_word(_SYNONYMS.get(word, word), offered) if word else _only_verb(offered, number)
    slots = offered.get(word)
    if not slots:
        if number:
            raise IllegalMoveError(f"Type {word} without a slot.")
        return word
    if not number and len(slots) == 1:
        return f"{word} {slots[0]}"
    if not number or int(number) not in slots:
        noun = "bot" if word == "target" else "slot"
        raise IllegalMoveError(f"Type {word} with {noun} {series([str(slot) for slot in slots], 'or')}.")
    return f"{word} {int(number)}"


def offer(legal: Sequence[str]) -> str:
    """The legal moves in one line, such as `take 0,2,3 | pass | knock`."""
    return " | ".join(
        f"{verb} {','.join(map(str, slots))}".strip() for verb, slots in slots_by_verb(legal).items()
    )


def _whole_word(start: str, offered: dict[str, list[int]]) -> str:
    words = [*offered, *COMMANDS]
    for word in words:
        if word.startswith(start):
            return word
    if start in KINDS:
        raise IllegalMoveError(f"You cannot {start} now.")
    raise IllegalMoveError(f"Not understood; {suggestion(start, words)}")


def _only_verb(offered: dict[str, list[int]], number: str) -> str:
    verbs = [verb for verb, slots in offered.items() if slots]
    if not verbs:
        raise IllegalMoveError("No move takes a slot now.")
    if len(verbs) > 1:
        raise IllegalMoveError(f"Type {series([f'{verb} {number}' for verb in verbs], 'or')}.")
    return verbs[0]
