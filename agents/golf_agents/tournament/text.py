"""The two tables as rows of text, each with its header first, for the terminal and the report."""

from golf_agents.arena.figures import with_interval
from golf_agents.reports.rows import Rows
from golf_agents.tournament.standings import Standings


def rating_rows(standings: Standings) -> Rows:
    rows = [["Bot", "Rating", "Behind the leader"]]
    for place, rating in enumerate(standings.ratings, 1):
        behind = with_interval(rating.behind, rating.behind_ci95, ".2f") if place > 1 else ""
        rows.append([f"{place}. {rating.name}", with_interval(rating.rating, rating.rating_ci95), behind])
    return rows


def cross_rows(standings: Standings, *, brief: bool = False) -> Rows:
    """`brief` gives numbers for names, and in place of each interval a star if the margin is beyond it."""

    def cell(margin: float, ci95: float) -> str:
        return f"{margin:+.2f}{'*' if abs(margin) > ci95 else ' '}" if brief else with_interval(margin, ci95)

    rows = [["Bot", *(f"vs {place}" for place in range(1, len(standings.ratings) + 1))]]
    for row, rating in enumerate(standings.ratings):
        cells = list(map(cell, standings.margins[row], standings.margins_ci95[row]))
        cells[row] = ""
        rows.append([f"{row + 1}." if brief else f"{row + 1}. {rating.name}", *cells])
    return rows
