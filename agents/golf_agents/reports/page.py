"""A report is one HTML page that needs no other file, no script and no network."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from golf_agents.reports.rows import Rows
from golf_agents.stopping import PARTIAL

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: white; }
main { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin: 2.5rem 0 0.25rem; }
img { width: 100%; margin: 0.5rem 0; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap; }
th, td { padding: 0.25rem 0.75rem; border-bottom: 1px solid #ddd; text-align: right; }
tr > :first-child { text-align: left; padding-left: 0; white-space: normal; }
summary { cursor: pointer; }
"""


def page(title: str, body: str, *, partial: bool = False) -> str:
    """`title` is text, and `body` is HTML."""
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{STYLE}</style>
<main>
<h1>{escape(title)}</h1>
{f"<p><strong>{PARTIAL}</strong></p>" if partial else ""}{body}
</main>
</html>
"""


def table(rows: Rows) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    body = "".join(line("td", row) for row in rows[1:])
    return f'<div class="wide"><table>\n{line("th", rows[0])}{body}</table></div>'


def picture(svg: bytes, description: str) -> str:
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{b64encode(svg).decode()}">'
