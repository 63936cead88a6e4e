"""From a variant's name, a rules file or a dict to `Rules`."""

import json
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from golf_env.documents import read_document, tidy, validate
from golf_env.documents.reading import check_size
from golf_env.documents.spelling import find_name, plain, read_name, shown
from golf_env.errors import GolfError, RulesError, suggestion
from golf_env.rules.checks import faults
from golf_env.rules.merging import override
from golf_env.rules.model import Rules
from golf_env.rules.options import CHOSEN_OR_FIXED
from golf_env.rules.variants import VARIANTS, variant_file

RulesLike = str | os.PathLike[str] | Mapping[str, Any] | Rules

_COUPLED = (("deck", "double_deck_from"), *CHOSEN_OR_FIXED)
"""Setting one option of such a pair can reset the other."""

_REMEMBERED, _LONGEST_REMEMBERED = 256, 8192
_loaded: dict[str, Rules] = {}
"""By the JSON of what was asked for. A server gets the same rules with every request."""


def load_rules(rules: RulesLike, /, **options: Any) -> Rules:
    """Reads and checks rules: a variant's name, a file's path or a dict. Keywords override its options."""
    try:
        start, source = _open(rules)
        if isinstance(start, Rules) and not options:
            return start
        check_size([start, options], source)
        key = _key(start, options)
        if (loaded := _loaded.get(key)) is None:
            loaded = _build(start, options, source)
            _remember(key, loaded)
    except GolfError as error:
        raise RulesError(str(error)) from None
    return loaded


def short_form(rules: Rules) -> str | dict[str, Any]:
    """The rules as a view states them: a variant's name if only `players` differs, else a file's content."""
    base, content = _variant(rules.base).as_file(), rules.as_file()
    changed = {key for key in content if content[key] != base[key]}
    if changed <= {"players"}:
        return rules.base
    for pair in _COUPLED:
        if changed.intersection(pair):
            changed.update(key for key in pair if content[key])
    return {key: value for key, value in content.items() if key == "base" or key in changed}


@cache
def _variant(name: str) -> Rules:
    return validate(Rules, variant_file(name), name)


def _open(rules: object) -> tuple[Rules | Mapping[str, Any], str]:
    """What the rules start from, and their name in an error."""
    if isinstance(rules, Rules | Mapping):
        return rules, "rules"
    if not isinstance(rules, str | os.PathLike):
        raise RulesError(f"rules: {shown(rules)} is not a variant's name, a rules file's path or a map")
    if isinstance(rules, str) and (name := rules if rules in VARIANTS else find_name(rules, VARIANTS)):
        return _variant(name), name
    path = os.path.expanduser(rules)  # noqa: PTH111 (pathlib's raises for an unknown user)
    if path and os.path.exists(path):  # noqa: PTH110 (pathlib's raises for a name that is too long)
        return read_document(Path(path)), path
    if path in VARIANTS:
        return _variant(path), path
    if Path(path).suffix or Path(path).name != path:
        raise RulesError(f"{path[:1000]}: there is no such rules file")
    raise RulesError(f"{shown(path)} is neither a variant nor a file; {suggestion(plain(path), VARIANTS)}")


def _build(start: Rules | Mapping[str, Any], options: Mapping[str, Any], source: str) -> Rules:
    rules = start if isinstance(start, Rules) else override(_base(start, source), start, source)
    if any(find_name(key, ["base"]) for key in options) and _base(options, source).base != rules.base:
        raise RulesError(f"{source}: base: a keyword cannot change it; name that variant as the rules")
    if options:
        rules = override(rules, options, source)
    if fault := next(faults(rules), None):
        raise RulesError(f"{source}: {fault}")
    return _canonical(rules)


def _base(content: Mapping[str, Any], source: str) -> Rules:
    for key, name in content.items():
        if find_name(key, ["base"]):
            try:
                return _variant(read_name(name, VARIANTS))
            except GolfError as error:
                raise RulesError(f"{source}: base: {error}") from None
    tidy(Rules, content, source)  # A misspelt `base` gets its own message.
    raise RulesError(f"{source}: base: this key is missing; name one of {', '.join(VARIANTS)}")


def _canonical(rules: Rules) -> Rules:
    """Of the absent ranks, keeps only the base's, at the base's values. Then equal games are equal."""
    base = _variant(rules.base)
    deck = {rank: copies for rank, copies in rules.deck.items() if copies or rank in base.deck}
    values = {rank: (rules if copies else base).values[rank] for rank, copies in deck.items()}
    return rules.model_copy(update={"deck": deck, "values": values})


def _key(start: Rules | Mapping[str, Any], options: Mapping[str, Any]) -> str:
    """Empty where the input is not plain data."""
    try:
        return (
            start.fingerprint + json.dumps(options)
            if isinstance(start, Rules)
            else json.dumps([start, options])
        )
    except TypeError:
        return ""


def _remember(key: str, rules: Rules) -> None:
    if len(_loaded) >= _REMEMBERED:
        _loaded.clear()
    if 0 < len(key) <= _LONGEST_REMEMBERED:
        _loaded[key] = rules
