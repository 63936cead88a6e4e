"""A tournament's report."""

from golf_agents.arena.figures import game_name
from golf_agents.reports.page import page, picture, table
from golf_agents.tournament import plots
from golf_agents.tournament.standings import Standings
from golf_agents.tournament.text import cross_rows, extent, rating_rows


def report(standings: Standings) -> str:
    return page(
        f"Golf tournament: {game_name(standings.rules)}",
        f"""<p>{len(standings.ratings)} bots played {extent(standings)} in each pairing,
all on the same decks (seed {standings.seed}). Figures are points a deal, with 95% intervals.</p>
{_ratings(standings)}{_cross_table(standings)}{_matches(standings)}{_learning(standings)}""",
        partial=standings.partial,
    )


def _ratings(standings: Standings) -> str:
    return f"""<h2>Ratings</h2>
<p>A rating is the margin over an average bot of this tournament. A bot whose distance from the leader is
within its interval may be as strong as the leader.</p>
{table(rating_rows(standings))}
{picture(plots.ratings_plot(standings), "The ratings with their intervals")}
"""


def _cross_table(standings: Standings) -> str:
    bold = ", and a bold figure is beyond its interval" if plots.has_figures(standings) else ""
    return f"""<h2>Cross table</h2>
<p>The margin of the row's bot in one seat, against copies of the column's in the rest. Blue is a win for the
row{bold}.</p>
{picture(plots.cross_table_plot(standings), "The cross table in colours")}
<details><summary>The figures with their intervals</summary>
{table(cross_rows(standings))}
</details>
"""


def _matches(standings: Standings) -> str:
    if not standings.real_matches:
        return ""
    return f"""<h2>Matches won</h2>
<p>The share that the row's bot won, against copies of the column's. Level is
{1 / standings.rules.players:.1%}.</p>
{table(cross_rows(standings, matches=True))}
"""


def _learning(standings: Standings) -> str:
    parts = []
    if any(standings.curves.values()):
        parts += [
            "<h2>Learning curve</h2><p>The evaluations that were made during training.</p>",
            picture(plots.learning_curve_plot(standings), "The margin over heuristic by training steps"),
        ]
    if any(rating.steps is not None for rating in standings.ratings):
        parts += [
            "<h2>Checkpoints</h2><p>Their ratings in this tournament. A fall shows that later training lost"
            " ground to earlier checkpoints, which a curve against one opponent can hide.</p>",
            picture(plots.checkpoints_plot(standings), "The checkpoints' ratings by training steps"),
        ]
    return "\n".join(parts)
