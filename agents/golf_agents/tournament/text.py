"""The tables as rows of text, each with its header first, for the terminal and the report."""

from golf_agents.arena.figures import with_interval
from golf_agents.reports.rows import Rows
from golf_agents.tournament.standings import Standings


def extent(standings: Standings) -> str:
    """What each pairing played."""
    return f"{standings.matches:,} real matches" if standings.real_matches else f"{standings.deals:,} deals"


def rating_rows(standings: Standings) -> Rows:
    rows = [["Bot", "Rating", "Behind the leader", *(["Matches won"] if standings.real_matches else [])]]
    for place, rating in enumerate(standings.ratings, 1):
        behind = with_interval(rating.behind, rating.behind_ci95, ".2f") if place > 1 else ""
        rows.append([f"{place}. {rating.name}", with_interval(rating.rating, rating.rating_ci95), behind])
        if rating.match_win_rate is not None and rating.match_win_rate_ci95 is not None:
            rows[-1].append(with_interval(rating.match_win_rate, rating.match_win_rate_ci95, ".1%"))
    return rows


def cross_rows(standings: Standings, *, brief: bool = False, matches: bool = False) -> Rows:
    """The margins, or else the shares of `matches` won.

    `brief` gives numbers for names, and in place of each interval a star if level lies outside it.
    """
    values, errors, style = standings.margins, standings.margins_ci95, "+.2f"
    if matches:
        values, errors, style = standings.match_win_rate, standings.match_win_rate_ci95, ".1%"
    level = values[0][0]

    def cell(value: float, ci95: float) -> str:
        star = "*" if abs(value - level) > ci95 else " "
        return f"{value:{style}}{star}" if brief else with_interval(value, ci95, style)

    rows = [["Bot", *(f"vs {place}" for place in range(1, len(standings.ratings) + 1))]]
    for row, rating in enumerate(standings.ratings):
        cells = list(map(cell, values[row], errors[row]))
        cells[row] = ""
        rows.append([f"{row + 1}." if brief else f"{row + 1}. {rating.name}", *cells])
    return rows
