"""A tournament's results as files: JSON, two CSV tables and the report."""

from dataclasses import asdict
from itertools import permutations
from pathlib import Path

from golf_agents.arena.figures import as_json
from golf_agents.reports.files import as_csv, prepare_results, write_with_report
from golf_agents.tournament.standings import Rating, Standings

JSON, RATINGS, CROSS_TABLE = "tournament.json", "ratings.csv", "cross_table.csv"
DIGITS = 4


def prepare_folder(folder: Path, overwrite: bool) -> None:
    prepare_results(folder, (JSON, RATINGS, CROSS_TABLE), overwrite)


def write_files(standings: Standings, folder: Path, overwrite: bool = False) -> list[Path]:
    """Returns the files written."""
    ratings = [_rating(rating) for rating in standings.ratings]
    cells = [_cell(standings, *pair) for pair in permutations(range(len(ratings)), 2)]
    files = {JSON: f"{standings_as_json(standings)}\n".encode()}
    for name, rows in ((RATINGS, ratings), (CROSS_TABLE, cells)):
        files[name] = as_csv(rows[0], (row.values() for row in rows), DIGITS)
    return write_with_report(folder, files, lambda: _report(standings), overwrite, standings.partial)


def standings_as_json(standings: Standings) -> str:
    content = {
        "partial": standings.partial,
        "deals": standings.deals,
        "ratings": [_rating(rating) for rating in standings.ratings],
        "margins": standings.margins,
        "margins_ci95": standings.margins_ci95,
        "real_matches": standings.real_matches,
        "matches": standings.matches,
        "match_win_rate": standings.match_win_rate or None,
        "match_win_rate_ci95": standings.match_win_rate_ci95 or None,
        "curves": {run: [point.model_dump() for point in curve] for run, curve in standings.curves.items()},
        "sha256": standings.sha256,
    }
    return as_json(standings.rules, standings.seed, content)


def _cell(standings: Standings, row: int, column: int) -> dict[str, object]:
    cell: dict[str, object] = {
        "bot": standings.ratings[row].name,
        "vs": standings.ratings[column].name,
        "margin": standings.margins[row][column],
        "margin_ci95": standings.margins_ci95[row][column],
    }
    if not standings.real_matches:
        return cell | {"deals": standings.deals}
    return cell | {
        "match_win_rate": standings.match_win_rate[row][column],
        "match_win_rate_ci95": standings.match_win_rate_ci95[row][column],
        "matches": standings.matches,
    }


def _rating(rating: Rating) -> dict[str, object]:
    return {key: value for key, value in asdict(rating).items() if value is not None or "match" not in key}


def _report(standings: Standings) -> str:
    from golf_agents.tournament.report import report  # It imports matplotlib.

    return report(standings)
