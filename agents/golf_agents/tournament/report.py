"""A tournament as one HTML page that needs no other file, no script and no network."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from golf_agents.arena.figures import game_name
from golf_agents.tournament import plots
from golf_agents.tournament.standings import Standings
from golf_agents.tournament.text import Rows, cross_rows, rating_rows

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: white; }
main { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin: 2.5rem 0 0.25rem; }
img { width: 100%; margin: 0.5rem 0; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap; }
th, td { padding: 0.25rem 0.75rem; border-bottom: 1px solid #ddd; text-align: right; }
tr > :first-child { text-align: left; padding-left: 0; }
summary { cursor: pointer; }
"""


def report(standings: Standings) -> str:
    game = escape(game_name(standings.rules))
    sections = [_ratings(standings), _cross_table(standings), _learning(standings)]
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Golf tournament: {game}</title>
<style>{STYLE}</style>
<main>
<h1>Golf tournament: {game}</h1>
<p>{len(standings.ratings)} bots played {standings.deals:,} deals in each pairing, all on the same decks
(seed {standings.seed}). Figures are points a deal, with 95% intervals.</p>
{"".join(sections)}
</main>
</html>
"""


def _ratings(standings: Standings) -> str:
    return f"""<h2>Ratings</h2>
<p>A rating is the margin over an average bot of this tournament. A bot whose distance from the leader is
within its interval may be as strong as the leader.</p>
{_table(rating_rows(standings))}
{_picture(plots.ratings_plot(standings), "The ratings with their intervals")}
"""


def _cross_table(standings: Standings) -> str:
    return f"""<h2>Cross table</h2>
<p>The margin of the row's bot in one seat, against copies of the column's in the rest. Blue is a win for the
row, and a bold figure is beyond its interval.</p>
{_picture(plots.cross_table_plot(standings), "The cross table in colours")}
<details><summary>The figures with their intervals</summary>
{_table(cross_rows(standings))}
</details>
"""


def _learning(standings: Standings) -> str:
    parts = []
    if any(standings.curves.values()):
        parts += [
            "<h2>Learning curve</h2><p>The evaluations that were made during training.</p>",
            _picture(plots.learning_curve_plot(standings), "The margin over heuristic by training steps"),
        ]
    if any(rating.steps is not None for rating in standings.ratings):
        parts += [
            "<h2>Checkpoints</h2><p>Their ratings in this tournament. A fall shows that later training lost"
            " ground to earlier checkpoints, which a curve against one opponent can hide.</p>",
            _picture(plots.checkpoints_plot(standings), "The checkpoints' ratings by training steps"),
        ]
    return "\n".join(parts)


def _table(rows: Rows) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    body = "".join(line("td", row) for row in rows[1:])
    return f'<div class="wide"><table>\n{line("th", rows[0])}{body}</table></div>'


def _picture(svg: bytes, description: str) -> str:
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{b64encode(svg).decode()}">'
