"""Cards, slots and lists as people say them."""

from collections.abc import Iterable

from golf_env.rules.model import Rules

_RANKS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king", "X": "joker"}
_ROWS = {1: [""], 2: ["top", "bottom"], 3: ["top", "middle", "bottom"]}
_COLUMNS = {
    1: [""],
    2: ["left", "right"],
    3: ["left", "centre", "right"],
    4: ["left", "centre-left", "centre-right", "right"],
}


def card_name(rank: str) -> str:
    return _RANKS.get(rank, rank)


def position(rules: Rules, slot: int) -> str:
    """Such as "bottom left", or in a long grid "row 2, column 5"."""
    row, column = divmod(slot, rules.columns)
    if rules.rows in _ROWS and rules.columns in _COLUMNS:
        name = f"{_ROWS[rules.rows][row]} {_COLUMNS[rules.columns][column]}".strip()
        return "centre" if name in ("middle centre", "") else name
    return f"row {row + 1}, column {column + 1}"


def series(items: Iterable[str], conjunction: str = "and") -> str:
    """The items as in "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if abs(number) == 1 else f"{number} {noun}s"
