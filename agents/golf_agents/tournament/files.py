"""A tournament's results as files: JSON, two CSV tables and the report."""

import csv
import math
import tempfile
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from importlib.util import find_spec
from itertools import permutations
from pathlib import Path

from golf_agents.arena.figures import as_json
from golf_agents.tournament.standings import Standings
from golf_env import GolfError

JSON, RATINGS, CROSS_TABLE, REPORT = FILES = (
    "tournament.json",
    "ratings.csv",
    "cross_table.csv",
    "report.html",
)

Cell = str | float | None


def prepare_folder(folder: Path, overwrite: bool) -> None:
    """Finds out before any play whether the results can be kept."""
    if folder.exists() and not folder.is_dir():
        raise GolfError(f"--out {folder} is a file; name a folder")
    for name in FILES:
        if (folder / name).exists() and not overwrite:
            raise GolfError(f"{folder / name} exists; choose another --out, or add --overwrite")
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()


def write_files(standings: Standings, folder: Path) -> list[Path]:
    """Returns the files written. The report needs matplotlib."""
    ratings, names = standings.ratings, [rating.name for rating in standings.ratings]
    (folder / JSON).write_text(standings_as_json(standings) + "\n", encoding="utf-8")
    _write_csv(folder / RATINGS, list(asdict(ratings[0])), (asdict(rating).values() for rating in ratings))
    cells = (
        (names[i], names[j], standings.margins[i][j], standings.margins_ci95[i][j], standings.deals)
        for i, j in permutations(range(len(names)), 2)
    )
    _write_csv(folder / CROSS_TABLE, ["bot", "vs", "margin", "margin_ci95", "deals"], cells)
    if find_spec("matplotlib") is None:
        (folder / REPORT).unlink(missing_ok=True)  # It would be of an earlier tournament.
        warnings.warn(f"{REPORT} needs golf-env's `plots` extra: pip install '.[plots]'", stacklevel=2)
    else:
        from golf_agents.tournament.report import report

        (folder / REPORT).write_text(report(standings), encoding="utf-8", errors="replace")
    return [folder / name for name in FILES if (folder / name).exists()]


def standings_as_json(standings: Standings) -> str:
    content = {
        "deals": standings.deals,
        "ratings": [asdict(rating) for rating in standings.ratings],
        "margins": standings.margins,
        "margins_ci95": standings.margins_ci95,
        "curves": {run: [point.model_dump() for point in curve] for run, curve in standings.curves.items()},
    }
    return as_json(standings.rules, standings.seed, content)


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[Cell]]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows([header, *(map(_inert, row) for row in rows)])


def _inert(cell: Cell) -> Cell:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(cell, str):
        return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@")) or cell[:1] in ("\t", "\r") else cell
    if isinstance(cell, float):
        return round(cell, 4) if math.isfinite(cell) else None
    return cell
