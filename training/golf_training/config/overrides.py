"""Changes to a config's content: paths made absolute, and values set from elsewhere."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from golf_agents.names import BUILT_IN, parse_name
from golf_env import GolfError, Rules
from golf_env.documents import read_document
from golf_env.documents.spelling import find_name, plain
from golf_env.rules import VARIANTS
from golf_training.config.model import ALGORITHMS, BOT_KEYS, COPIES

_IN_PLACE_OF = {
    f"{prefix}{unit}": f"{prefix}{other}"
    for prefix in ("", "evaluation_", "checkpoint_")
    for unit, other in (("seconds", "steps"), ("steps", "seconds"))
}


def nested(key: str, value: Any) -> dict[str, Any]:
    """`ppo.width` and 64 as `{"ppo": {"width": 64}}`."""
    depth = 2 if plain(key).startswith("experiment.") else 4  # The keys under `vary` keep their dots.
    *sections, last = key.strip().split(".", depth)
    content = {last: value}
    for section in reversed(sections):
        content = {section: content}
    return content


def changed(content: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A config's content with some changes. A key in steps replaces its twin in seconds, and the reverse."""
    replaced = {_IN_PLACE_OF.get(key) for key, value in changes.items() if value is not None}
    kept = {key: value for key, value in content.items() if key not in replaced}
    if isinstance(rules := kept.get("rules"), str) and isinstance(changes.get("rules"), Mapping):
        kept["rules"] = read_document(Path(rules)) if looks_like_path(rules) else {"base": rules}
    return _merged(kept, changes)


def anchored(content: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The content with its paths taken from `folder`."""
    result = dict(content)
    for key, value in content.items():
        if key == "rules":
            result[key] = value.as_file() if isinstance(value, Rules) else _anchored_rules(value, folder)
        elif key == "opponent" and isinstance(value, list):
            result[key] = [find_name(item, COPIES) or _anchored_bots(item, folder) for item in value]
        elif key in (*BOT_KEYS, "opponents"):
            result[key] = _anchored_bots(value, folder)
        elif key in ALGORITHMS and isinstance(value, Mapping):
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


def _anchored_rules(value: Any, folder: Path) -> Any:
    if not isinstance(value, str) or not value.strip():
        return str(folder / value) if isinstance(value, os.PathLike) else value
    return find_name(value, VARIANTS) or _anchored_path(value, folder)


def _anchored_bots(value: Any, folder: Path) -> Any:
    """What is no BOT is left as it is, for the config's checks."""
    if isinstance(value, list | tuple):
        return [_anchored_bots(item, folder) for item in value]
    if isinstance(value, os.PathLike):
        return str(folder / value)
    try:
        name = parse_name(find_name(value, BUILT_IN) or value)
    except GolfError:
        return value
    return str(name._replace(detail=_anchored_path(name.detail, folder)) if name.kind == "path" else name)


def _anchored_path(text: str, folder: Path) -> str:
    """A bare word that names no file is no path: it gets the nearest name later."""
    path = folder / os.path.expanduser(text)  # noqa: PTH111 (pathlib's raises for an unknown user)
    return str(path) if looks_like_path(text) or any(map(os.path.exists, (str(path), text))) else text
