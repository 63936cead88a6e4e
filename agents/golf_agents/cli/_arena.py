"""The options and the progress bar that `golf eval`, `golf tournament` and `golf exploit` share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from rich.progress import Progress

from golf_agents.console import Console

RulesOption = Annotated[
    str | None, typer.Option("--rules", help="A variant or a rules file. A trained bot knows its own.")
]
PlayersOption = Annotated[int | None, typer.Option("--players", help="By default, as the rules say.")]
SeedOption = Annotated[int, typer.Option("--seed", help="Decides the cards and the bots' random choices.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object in place of tables.")]
OverwriteOption = Annotated[
    bool, typer.Option("--overwrite", help="Replace a file that could not be made again.")
]
TimeoutOption = Annotated[
    float | None, typer.Option("--timeout", help="Seconds for each answer of a cmd: bot.", show_default="10")
]
PlayoutsOption = Annotated[
    int | None,
    typer.Option("--playouts", help="The budget of `search` for a move. By default, by the rules."),
]


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float, float], None]]:
    """A function to tell how much is done, and of how much. The bar shows only on a terminal."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
