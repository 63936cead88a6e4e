"""A tournament's results as files: JSON, two CSV tables and the report."""

import tempfile
from dataclasses import asdict
from itertools import permutations
from pathlib import Path

from golf_agents.arena.figures import as_json
from golf_agents.reports.files import REPORT, as_csv, write_with_report
from golf_agents.tournament.standings import Standings
from golf_env import GolfError

JSON, RATINGS, CROSS_TABLE = "tournament.json", "ratings.csv", "cross_table.csv"
DIGITS = 4


def prepare_folder(folder: Path, overwrite: bool) -> None:
    """Finds out before any play whether the results can be kept."""
    if folder.exists() and not folder.is_dir():
        raise GolfError(f"--out {folder} is a file; name a folder")
    for name in (JSON, RATINGS, CROSS_TABLE, REPORT):
        if (folder / name).exists() and not overwrite:
            raise GolfError(f"{folder / name} exists; choose another --out, or add --overwrite")
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()


def write_files(standings: Standings, folder: Path) -> list[Path]:
    """Returns the files written."""
    ratings, names = standings.ratings, [rating.name for rating in standings.ratings]
    cells = (
        (names[i], names[j], standings.margins[i][j], standings.margins_ci95[i][j], standings.deals)
        for i, j in permutations(range(len(names)), 2)
    )
    files = {
        JSON: f"{standings_as_json(standings)}\n".encode(),
        RATINGS: as_csv(asdict(ratings[0]), (asdict(rating).values() for rating in ratings), DIGITS),
        CROSS_TABLE: as_csv(["bot", "vs", "margin", "margin_ci95", "deals"], cells, DIGITS),
    }
    return write_with_report(folder, files, lambda: _report(standings))


def standings_as_json(standings: Standings) -> str:
    content = {
        "deals": standings.deals,
        "ratings": [asdict(rating) for rating in standings.ratings],
        "margins": standings.margins,
        "margins_ci95": standings.margins_ci95,
        "curves": {run: [point.model_dump() for point in curve] for run, curve in standings.curves.items()},
    }
    return as_json(standings.rules, standings.seed, content)


def _report(standings: Standings) -> str:
    from golf_agents.tournament.report import report  # It imports matplotlib.

    return report(standings)
