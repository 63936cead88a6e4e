"""A table as text or as a picture, as one seat sees it or with every card shown."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from golf_env.errors import GolfError, suggestion
from golf_env.rendering.scene import scene_of
from golf_env.rendering.text import as_text
from golf_env.rules import Rules
from golf_env.tables import Tables

MODES = ("ansi", "rgb_array", "human")
RENDERING: dict[str, Any] = {"render_modes": list(MODES), "render_fps": 1}
"""For an environment's `metadata`."""

Frame = str | NDArray[np.uint8] | None


class Camera:
    """`view` is a seat, `"all"`, or None for the seat that each call names."""

    def __init__(self, rules: Rules, mode: str | None, view: int | str | None) -> None:
        if mode is not None and mode not in MODES:
            raise GolfError(f"render_mode: {mode!r} is unknown; {suggestion(mode, MODES)}")
        if view not in (None, "all", *range(rules.players)):
            raise GolfError(f"render_view: give a seat from 0 to {rules.players - 1} or 'all', not {view!r}")
        self._mode, self._view = mode, view

    def render(self, tables: Tables, row: int, seat: int) -> Frame:
        if self._mode is None:
            gymnasium.logger.warn(f"render() shows nothing without a render_mode: {', '.join(MODES)}")
            return None
        viewer = None if self._view == "all" else seat if self._view is None else int(self._view)
        scene = scene_of(tables, row, viewer)
        if self._mode == "rgb_array":
            from golf_env.rendering.picture import as_picture  # Spares the others Pillow's import.

            return np.array(as_picture(scene))
        if self._mode == "ansi":
            return as_text(scene)
        print(as_text(scene), flush=True)
        return None
