"""A report's pictures, as SVG. This module needs matplotlib."""

import io
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

WIDTH = 8.0
LONGEST_NAME, LONGEST_IN_LEGEND = 32, 80

Curve = Sequence[tuple[float, ...]]
"""Points of steps, a value and half the width of its interval."""


def curves_plot(curves: Mapping[str, Curve], quantity: str, *, bands: bool = True) -> bytes:
    """A line for each name, with its intervals as a band or else as bars."""
    picture = io.BytesIO()
    with axes_in(picture, 3.6 + 0.25 * len(curves)) as axes:
        for curve in curves.values():
            steps, value, error = np.array([(at, value, drawable(ci95)) for at, value, ci95 in curve]).T
            (line,) = axes.plot(steps, value, marker="." if bands else "o")
            if bands:
                axes.fill_between(
                    steps, value - error, value + error, color=line.get_color(), alpha=0.2, lw=0
                )
            else:
                axes.vlines(steps, value - error, value + error, color=line.get_color())
        # A legend leaves out a name that begins with `_`.
        names = [f" {short(name, LONGEST_IN_LEGEND)}" for name in curves]
        axes.figure.legend(axes.get_lines(), names, loc="outside lower center", frameon=False)
        axes.set(xlabel="Training steps", ylabel=f"{quantity}, in points a deal")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(alpha=0.3)
    return picture.getvalue()


@contextmanager
def axes_in(picture: io.BytesIO, height: float) -> Iterator[Axes]:
    """Text stays text, never mathematics, and the browser's fonts draw it in any script."""
    style: dict[Any, Any] = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "golf"}
    with rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(WIDTH, height), layout="constrained")
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        yield axes
        figure.savefig(picture, format="svg", metadata={"Date": None})


def short(name: str, longest: int = LONGEST_NAME) -> str:
    name = "".join(letter if letter.isprintable() else "?" for letter in name)
    return name if len(name) <= longest else "…" + name[1 - longest :]


def drawable(ci95: float) -> float:
    return ci95 if math.isfinite(ci95) else 0.0
