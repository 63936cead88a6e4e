"""Names, numbers and yes or no, in the ways that people type and paste them."""

import re
import reprlib
from collections.abc import Iterable, Sequence
from decimal import Decimal

from golf_env.errors import GolfError, suggestion

MAX_DIGITS = 40

_DASHES = "\N{MINUS SIGN}\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{FIGURE DASH}\N{EN DASH}\N{EM DASH}"
_SPACES = "\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_INVISIBLE = (
    "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}"
)
_CURLY_QUOTES = "\u2018\u2019\u201c\u201d\u201e"
_FULL_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}
_PLAIN = str.maketrans(
    dict.fromkeys(_DASHES, "-")
    | dict.fromkeys(_SPACES, " ")
    | dict.fromkeys(_INVISIBLE + _CURLY_QUOTES, "")
    | _FULL_WIDTH
)

# One comma may be a decimal one, so commas pass only where there are two or more.
_DIGITS = r"\d+(_\d+)*|\d{1,3}( \d{3})+|\d{1,3}(,\d{3}){2,}"
_NUMBER = re.compile(rf"[-+]?(({_DIGITS})(\.\d*)?|\.\d+)(e[-+]?\d{{1,3}})?")
_YES, _NO = ("true", "yes", "y", "on", "1"), ("false", "no", "n", "off", "0")
NOTHING = ("none", "null", "nothing", "no", "off", "false")
NUMBER_WORDS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen",
)  # fmt: skip

# What other libraries and other card games call the same things.
_COUNTS = {
    "players": ("players", "agents", "seats"),
    "deals": ("deals", "holes"),
    "rows": ("rows",),
    "columns": ("columns", "cols"),
    "tables": ("tables", "envs"),
    **{name: (name,) for name in ("workers", "threads", "epochs", "minibatches", "trials", "seeds")},
}
_SYNONYMS = {
    **{
        spelling: (name,)
        for name, nouns in _COUNTS.items()
        for noun in nouns
        for count in ("", "n", "nb", "num", "numberof", "gamenum")
        for spelling in (count + noun, f"{noun[:-1]}count")
    },
    **dict.fromkeys((*NOTHING, "noone"), ("nothing", "nobody")),
    "maxcycles": ("maxrounds",),
    "totaltimesteps": ("steps",),
    "lr": ("learningrate",),
}


def plain(value: object) -> str:
    """A value in lower case, without the typography that comes with pasting. Empty for a list or a map."""
    if isinstance(value, dict | list | tuple):
        return ""
    return str(value).translate(_PLAIN).strip().lower()


def shown(value: object) -> str:
    """A value as a message quotes it: as a file would spell it, and short."""
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, bool) else reprlib.repr(value)


def find_name(spelling: object, names: Iterable[str]) -> str | None:
    """The name that differs from `spelling` only in case, spaces, hyphens and underscores, or its synonym."""
    names = list(names)
    if isinstance(spelling, str) and spelling in names:
        return str(spelling)
    wanted, by_letters = _letters(spelling), {_letters(name): name for name in names}
    return next(
        (by_letters[each] for each in (wanted, *_SYNONYMS.get(wanted, ())) if each in by_letters), None
    )


def read_name(spelling: object, names: Iterable[str]) -> str:
    names = list(names)
    name = find_name(spelling, names)
    if name is None:
        raise GolfError(f"{shown(spelling)} is unknown; {suggestion(plain(spelling)[:100], names)}")
    return name


def read_choice(choices: Sequence[object], value: object) -> object:
    if all(isinstance(choice, int) for choice in choices):
        value = read_whole_number(value)
    by_name = {str(choice): choice for choice in choices}
    return by_name[read_name(value, by_name)]


def read_text(value: object) -> object:
    """A number or a flag as the text that it was written as. Anything else stays."""
    if isinstance(value, bool):
        return plain(value)
    return str(value) if isinstance(value, int | float) else value


def read_flag(value: object) -> bool:
    if plain(value) not in _YES + _NO:
        raise GolfError(f"{shown(value)} is neither true nor false")
    return plain(value) in _YES


def read_number(value: object) -> Decimal:
    text = plain(value)
    if text in NUMBER_WORDS:
        return Decimal(NUMBER_WORDS.index(text))
    if len(text) > 2 * MAX_DIGITS:
        raise GolfError(f"{shown(value)} is too long for a number")
    if not _NUMBER.fullmatch(text):
        hint = "; write 1500 or 1.5, without a comma" if re.fullmatch(r"[-+]?[\d.]+,[\d.]+", text) else ""
        raise GolfError(f"{shown(value)} is not a number{hint}")
    number = Decimal(re.sub("[ ,_]", "", text))
    if number and number.adjusted() >= MAX_DIGITS:
        raise GolfError(f"{shown(value)} is too large")
    return number


def read_whole_number(value: object) -> int:
    number = read_number(value)
    if number != int(number):
        raise GolfError(f"{shown(value)} is not a whole number")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}\.000", plain(value)):
        raise GolfError(f"{shown(value)} could be {int(number)} or {int(number) * 1000}; write one of those")
    return int(number)


def _letters(name: object) -> str:
    return re.sub(r"[-_\s]", "", plain(name))
