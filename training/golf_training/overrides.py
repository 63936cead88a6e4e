"""Changes to a config's content: paths made absolute, and values set from elsewhere."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from golf_env import Rules
from golf_env.documents import read_document
from golf_env.documents.spelling import find_name
from golf_env.rules import VARIANTS

BOT_NAMES = ("random", "heuristic", "search", "champion")

_OTHER_BUDGET = {"seconds": "steps", "steps": "seconds"}


def nested(key: str, value: Any) -> dict[str, Any]:
    """`ppo.width` and 64 as `{"ppo": {"width": 64}}`."""
    *sections, last = key.strip().split(".", 4)
    content = {last: value}
    for section in reversed(sections):
        content = {section: content}
    return content


def changed(content: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A config's content with some changes. A budget replaces the other kind of budget."""
    replaced = {_OTHER_BUDGET.get(key) for key, value in changes.items() if value is not None}
    kept = {key: value for key, value in content.items() if key not in replaced}
    if isinstance(rules := kept.get("rules"), str) and isinstance(changes.get("rules"), Mapping):
        kept["rules"] = read_document(Path(rules)) if looks_like_path(rules) else {"base": rules}
    return _merged(kept, changes)


def anchored(content: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The content with its paths taken from `folder`."""
    result = dict(content)
    for key, value in content.items():
        if key == "rules":
            result[key] = value.as_file() if isinstance(value, Rules) else _anchor(value, folder, VARIANTS)
        elif key in ("start_from", "opponent", "opponents"):
            result[key] = _anchor(value, folder, BOT_NAMES)
        elif key == "sb3" and isinstance(value, Mapping):
            result[key] = anchored(value, folder)
    return result


def looks_like_path(text: str) -> bool:
    return any(mark in text for mark in "./\\")


def _merged(content: Mapping[Any, Any], changes: Mapping[Any, Any]) -> dict[Any, Any]:
    merged = dict(content)
    for key, new in changes.items():
        old = merged.pop(find_name(key, content) or key, None)
        merged[key] = _merged(old, new) if isinstance(old, Mapping) and isinstance(new, Mapping) else new
    return merged


def _anchor(value: Any, folder: Path, names: Sequence[str]) -> Any:
    """One of `names` is no path. Nor is a bare word that names no file: it gets the nearest name later."""
    if isinstance(value, list | tuple):
        return [_anchor(item, folder, names) for item in value]
    if isinstance(value, os.PathLike):
        return str(folder / value)
    if not isinstance(value, str) or not value.strip() or value.lower().startswith("cmd:"):
        return value
    if name := find_name(value, names):
        return name
    path = folder / os.path.expanduser(value)  # noqa: PTH111 (pathlib's raises for an unknown user)
    return str(path) if looks_like_path(value) or any(map(os.path.exists, (str(path), value))) else value
