"""Results as text and as JSON."""

import json
import math
from typing import Any

from golf_env import Rules, __version__
from golf_env.rules.loading import short_form


def with_interval(value: float, ci95: float, style: str = "+.2f") -> str:
    return f"{value:{style}} ± " + (f"{ci95:{style.lstrip('+')}}" if math.isfinite(ci95) else "?")


def game_name(rules: Rules) -> str:
    name = rules.base if isinstance(short_form(rules), str) else f"{rules.base} with house rules"
    return f"{name}, {rules.players} players"


def as_json(rules: Rules, seed: int, content: dict[str, Any]) -> str:
    """A result with what is needed to repeat it. JSON has no infinity, so an unknown interval is null."""
    setting = {"format": 1, "rules": short_form(rules), "players": rules.players, "seed": seed}
    return json.dumps(_finite(content | setting | {"version": __version__}), allow_nan=False)


def _finite(content: Any) -> Any:
    if isinstance(content, dict):
        return {key: _finite(value) for key, value in content.items()}
    if isinstance(content, list | tuple):
        return [_finite(value) for value in content]
    return None if isinstance(content, float) and not math.isfinite(content) else content
