"""A table as rows of text, its header first."""

from rich.table import Table

Rows = list[list[str]]


def terminal_table(rows: Rows) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(rows[0][0], overflow="fold")
    for title in rows[0][1:]:
        table.add_column(title, justify="right", no_wrap=True)
    for row in rows[1:]:
        table.add_row(*row)
    return table
