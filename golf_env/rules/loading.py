"""From a variant's name, a rules file or a dict to `Rules`."""

import os
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from golf_env.documents import read_document
from golf_env.errors import RulesError, suggestion
from golf_env.rules.model import Rules

VARIANTS = ("locked6", "knock4", "knock6", "knock9", "classic4", "classic6", "classic9", "eight")

RulesLike = str | os.PathLike[str] | Mapping[str, Any] | Rules


def load_rules(rules: RulesLike, /, **options: Any) -> Rules:
    """Reads and checks rules: a variant's name, a file's path or a dict. Keywords override its options."""
    if isinstance(rules, Rules):
        if not options:
            return rules
        content = rules.as_file()
    elif isinstance(rules, Mapping):
        content = dict(rules)
    elif rules in VARIANTS:
        content = {"base": rules}
    elif Path(rules).is_file():
        content = read_document(Path(rules))
    else:
        raise RulesError(f"{rules!r} is neither a variant nor a file; {suggestion(rules, VARIANTS)}")
    merged = _override(_override(_variant(content["base"]).as_file(), content), options)
    try:
        loaded = Rules(**merged)
    except ValidationError as error:
        raise RulesError(str(error)) from None
    if loaded.players not in loaded.player_counts:
        raise RulesError(f"players: these rules seat {loaded.min_players} to {loaded.player_counts[-1]}")
    return loaded


def short_form(rules: Rules) -> str | dict[str, Any]:
    """The rules as a view states them: a variant's name if only `players` differs, else a file's content."""
    base = _variant(rules.base).as_file()
    changed = {key: value for key, value in rules.as_file().items() if value != base[key]}
    if "deck" in changed and rules.double_deck_from is not None:
        changed["double_deck_from"] = rules.double_deck_from
    return rules.base if changed.keys() <= {"players"} else {"base": rules.base, **changed}


@cache
def _variant(name: str) -> Rules:
    text = (files("golf_env.rules") / "variants" / f"{name}.yaml").read_text(encoding="utf-8")
    return Rules(**yaml.safe_load(text))


def _override(base: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = {**base, **changes}
    for key in ("deck", "values", "combinations"):
        merged[key] = {**base[key], **{str(name): n for name, n in changes.get(key, {}).items()}}
    if "deck" in changes:
        merged["double_deck_from"] = changes.get("double_deck_from")
    return merged
