"""The report's pictures, as SVG."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from golf_agents.tournament.standings import Standings

WIDTH = 8.0
LONGEST_NAME = 32
MOST_NUMBERED_CELLS = 16
"""Of a row. Beyond it the cross table has colours alone."""
INK = "#1f5fa8"


def ratings_plot(standings: Standings) -> bytes:
    ratings, picture = standings.ratings, io.BytesIO()
    with _axes(picture, 1 + 0.3 * len(ratings)) as axes:
        errors = [_drawable(rating.rating_ci95) for rating in ratings]
        rows = range(len(ratings))
        axes.errorbar([rating.rating for rating in ratings], rows, xerr=errors, fmt="o", color=INK, capsize=3)
        axes.set_yticks(rows, _labels(standings))
        axes.set(ylim=(len(ratings) - 0.5, -0.5), xlabel="Rating, in points a deal")
        axes.grid(alpha=0.3)
    return picture.getvalue()


def cross_table_plot(standings: Standings) -> bytes:
    margins, errors, picture = np.array(standings.margins), np.array(standings.margins_ci95), io.BytesIO()
    size, played = len(margins), ~np.eye(len(margins), dtype=np.bool_)
    # One very weak bot would otherwise leave all the other cells white.
    scale = max(min(np.abs(margins).max(), 3 * np.median(np.abs(margins[played]))), 0.01)
    with _axes(picture, min(1.2 + 0.4 * size, 9)) as axes:
        cells = axes.pcolormesh(np.ma.array(margins, mask=~played), cmap="RdBu", vmin=-scale, vmax=scale)
        axes.figure.colorbar(cells, extend="both", label="Margin")
        axes.set_xticks(np.arange(size) + 0.5, [str(place) for place in range(1, size + 1)])
        axes.set_yticks(np.arange(size) + 0.5, _labels(standings))
        axes.set(ylim=(size, 0), xlabel="Against copies of bot number", facecolor="#d8d8d8")
        axes.tick_params(length=0, labelsize=10 if size <= 2 * MOST_NUMBERED_CELLS else 6)
        for row, column in np.argwhere(played & (size <= MOST_NUMBERED_CELLS)):
            margin = margins[row, column]
            axes.text(
                column + 0.5,
                row + 0.5,
                f"{margin:+.2f}",
                ha="center",
                va="center",
                size=min(10, 80 / size),
                color="white" if abs(margin) > 0.55 * scale else "black",
                weight="bold" if abs(margin) > errors[row, column] else "normal",
            )
    return picture.getvalue()


def learning_curve_plot(standings: Standings) -> bytes:
    picture = io.BytesIO()
    with _axes(picture, 3.6) as axes:
        curves = {run: curve for run, curve in standings.curves.items() if curve}
        for curve in curves.values():
            steps, margin, error = np.array([(at.steps, at.margin, at.margin_ci95) for at in curve]).T
            (line,) = axes.plot(steps, margin, marker=".")
            axes.fill_between(steps, margin - error, margin + error, color=line.get_color(), alpha=0.2, lw=0)
        _finish_curves(axes, list(curves), "Margin over heuristic")
    return picture.getvalue()


def checkpoints_plot(standings: Standings) -> bytes:
    picture = io.BytesIO()
    with _axes(picture, 3.6) as axes:
        rated = [rating for rating in standings.ratings if rating.steps is not None]
        runs = list(dict.fromkeys(str(rating.run) for rating in rated))
        for run in runs:
            own = sorted((at.steps, at.rating, _drawable(at.rating_ci95)) for at in rated if at.run == run)
            steps, rating, error = np.array(own).T
            (line,) = axes.plot(steps, rating, marker="o")
            axes.vlines(steps, rating - error, rating + error, color=line.get_color())
        _finish_curves(axes, runs, "Rating")
    return picture.getvalue()


def _finish_curves(axes: Axes, runs: list[str], quantity: str) -> None:
    names = [f" {_short(run)}" for run in runs]  # A legend leaves out a name that begins with `_`.
    axes.legend(axes.get_lines(), names, loc="lower right")
    axes.set(xlabel="Training steps", ylabel=f"{quantity}, in points a deal")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.grid(alpha=0.3)


@contextmanager
def _axes(picture: io.BytesIO, height: float) -> Iterator[Axes]:
    """Text stays text, never mathematics, and the browser's fonts draw it in any script."""
    style: dict[Any, Any] = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "golf"}
    with rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(WIDTH, height), layout="constrained")
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        yield axes
        figure.savefig(picture, format="svg", metadata={"Date": None})


def _labels(standings: Standings) -> list[str]:
    return [f"{place}. {_short(rating.name)}" for place, rating in enumerate(standings.ratings, 1)]


def _short(name: str) -> str:
    name = "".join(letter if letter.isprintable() else "?" for letter in name)
    return name if len(name) <= LONGEST_NAME else "…" + name[1 - LONGEST_NAME :]


def _drawable(ci95: float) -> float:
    return ci95 if math.isfinite(ci95) else 0.0
