"""The pictures of a tournament's report, as SVG."""

import io

import numpy as np

from golf_agents.reports.plots import axes_in, curves_plot, drawable, short
from golf_agents.tournament.standings import Standings

MOST_NUMBERED_CELLS = 16
"""Of a row. Beyond it the cross table has colours alone."""
INK = "#1f5fa8"


def ratings_plot(standings: Standings) -> bytes:
    ratings, picture = standings.ratings, io.BytesIO()
    with axes_in(picture, 1 + 0.3 * len(ratings)) as axes:
        errors = [drawable(rating.rating_ci95) for rating in ratings]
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
    with axes_in(picture, min(1.2 + 0.4 * size, 9)) as axes:
        cells = axes.pcolormesh(np.ma.array(margins, mask=~played), cmap="RdBu", vmin=-scale, vmax=scale)
        axes.figure.colorbar(cells, extend="both", label="Margin")
        axes.set_xticks(np.arange(size) + 0.5, [str(place) for place in range(1, size + 1)])
        axes.set_yticks(np.arange(size) + 0.5, _labels(standings))
        axes.set(ylim=(size, 0), xlabel="Against copies of bot number", facecolor="#d8d8d8")
        axes.tick_params(length=0, labelsize=10 if size <= 2 * MOST_NUMBERED_CELLS else 6)
        for row, column in np.argwhere(played & has_figures(standings)):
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


def has_figures(standings: Standings) -> bool:
    """Whether the picture of the cross table does."""
    return len(standings.ratings) <= MOST_NUMBERED_CELLS


def learning_curve_plot(standings: Standings) -> bytes:
    curves = {
        run: [(point.steps, point.margin, point.margin_ci95) for point in curve]
        for run, curve in standings.curves.items()
        if curve
    }
    return curves_plot(curves, "Margin over heuristic")


def checkpoints_plot(standings: Standings) -> bytes:
    curves: dict[str, list[tuple[float, ...]]] = {}
    for rating in sorted(standings.ratings, key=lambda rating: rating.steps or 0):
        if rating.steps is not None:
            curves.setdefault(str(rating.run), []).append((rating.steps, rating.rating, rating.rating_ci95))
    return curves_plot(curves, "Rating", bands=False)


def _labels(standings: Standings) -> list[str]:
    return [f"{place}. {short(rating.name)}" for place, rating in enumerate(standings.ratings, 1)]
