"""`golf tournament`: many bots, each against each."""

from pathlib import Path
from typing import Annotated

import typer

from golf_agents.arena.figures import game_name
from golf_agents.arena.intervals import FEW_DECKS
from golf_agents.cli import _arena as shared
from golf_agents.console import Console, say
from golf_agents.reports.rows import Rows, terminal_table
from golf_agents.stopping import PARTIAL, reporting
from golf_agents.tournament.files import prepare_folder, standings_as_json, write_files
from golf_agents.tournament.standings import DEALS, Standings, play_tournament
from golf_agents.tournament.text import cross_rows, extent, rating_rows

CELL_WIDTH = 9


def register(app: typer.Typer) -> None:
    app.command()(tournament)


def tournament(
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT...", help="Two or more bots; or one run, for its checkpoints and heuristic."
        ),
    ],
    rules: shared.RulesOption = None,
    players: shared.PlayersOption = None,
    deals: Annotated[
        int | None, typer.Option(help="Deals in each pairing.", show_default=f"{DEALS:,}")
    ] = None,
    matches: Annotated[
        int | None, typer.Option(help="Real matches in each pairing, in which the bots see the totals.")
    ] = None,
    seed: shared.SeedOption = 0,
    checkpoints: Annotated[
        bool, typer.Option("--checkpoints", help="Enter every checkpoint of each run, not only its last.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder for the HTML report, the CSV and the JSON.")
    ] = None,
    overwrite: shared.OverwriteOption = False,
    workers: Annotated[int | None, typer.Option(help="Play this many pairings at once.")] = None,
    address: Annotated[str | None, typer.Option(help="The Ray cluster to play on.")] = None,
    timeout: shared.TimeoutOption = None,
    playouts: shared.PlayoutsOption = None,
    json: shared.JsonOption = False,
) -> None:
    """Rate several bots, or all checkpoints of a run, by playing each against each."""
    if out is not None:
        prepare_folder(out, overwrite)

    def play() -> Standings:
        with shared.progress_bar("Playing") as progress:
            return play_tournament(
                bots,
                rules,
                players=players,
                deals=deals,
                matches=matches,
                seed=seed,
                checkpoints=checkpoints,
                workers=workers,
                address=address,
                timeout=timeout,
                playouts=playouts,
                progress=progress,
            )

    def report(standings: Standings) -> None:
        if json:
            print(standings_as_json(standings))
        else:
            _show(standings)
        if out is not None:
            say(f"\nWrote {', '.join(map(str, write_files(standings, out, overwrite)))}", err=True)

    reporting(play, report)


def _show(standings: Standings) -> None:
    console = Console()
    if standings.partial:
        console.print(
            f"{PARTIAL} These bots had all met, on these decks.",
            style="bold yellow",
        )
    console.print(f"{game_name(standings.rules)}: {extent(standings)} in each pairing", style="bold")
    console.print(f"Points a deal with 95% intervals, seed {standings.seed}\n")
    console.print(terminal_table(rating_rows(standings)))
    console.print("\nThe row's margin against copies of the column; * is beyond its interval")
    _show_in_parts(console, cross_rows(standings, brief=True))
    if standings.real_matches:
        console.print("\nThe row's share of the matches; * is further from level than its interval")
        _show_in_parts(console, cross_rows(standings, brief=True, matches=True))
    if (standings.matches or standings.deals) < FEW_DECKS * standings.rules.players:
        console.print("\nThese are too few decks to trust the intervals; raise --deals or --matches.")


def _show_in_parts(console: Console, rows: Rows) -> None:
    fitting = max(console.width // CELL_WIDTH - 1, 1)
    for first in range(1, len(rows), fitting):
        console.print()
        console.print(terminal_table([[row[0], *row[first : first + fitting]] for row in rows]))
