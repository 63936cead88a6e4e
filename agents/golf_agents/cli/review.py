"""`golf review`: grades recorded deals."""

from dataclasses import asdict
from functools import partial
from itertools import islice
from json import dumps
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from golf_agents.arena.figures import with_interval
from golf_agents.cli import _arena as shared
from golf_agents.console import Console
from golf_agents.loading import load
from golf_agents.review.grades import review_seats
from golf_agents.review.summary import Figures, Mistake, Summary
from golf_agents.stopping import PARTIAL, giving, reporting
from golf_agents.words import move_in_words
from golf_env import GolfError, read_records
from golf_env.rendering.scene import scene_of
from golf_env.rendering.text import as_text
from golf_env.rules.words import counted
from golf_env.state import tables_of


def register(app: typer.Typer) -> None:
    app.command()(review)


def review(
    file: Annotated[Path, typer.Argument(help="Deals saved by `golf eval --record` or `golf play`.")],
    seat: Annotated[int | None, typer.Option(min=0, help="Grade only this seat, counted from 0.")] = None,
    deals: Annotated[int | None, typer.Option(min=1, help="Grade only the first so many.")] = None,
    json: shared.JsonOption = False,
) -> None:
    """Grade recorded deals against the champion's play: points lost, luck, and the worst mistakes."""
    records = list(islice(read_records(file), deals))  # So that a bad line is found before the work.
    if not records:
        raise GolfError(f"{file} has no deals; `golf eval --record` and `golf play` save them")
    players = min(record.rules.players for record in records)
    if seat is not None and seat >= players:
        raise GolfError(f"--seat: {file} has deals with only seats 0 to {players - 1}, not {seat}")

    def grade() -> Summary:
        summary = Summary()
        with (
            giving(lambda: summary if summary.deals else None),
            load("champion") as coach,
            shared.progress_bar("Reviewing") as progress,
        ):
            for record in records:
                seats = range(record.rules.players) if seat is None else [seat]
                summary.add(record, review_seats(record, seats, coach))
                progress(summary.deals, len(records))
        return summary

    reporting(grade, partial(_show_json if json else _show, len(records)))


def _show_json(asked: int, summary: Summary) -> None:
    content = {
        "format": 1,
        "partial": summary.deals < asked,
        "deals": summary.deals,
        "seats": [{"seat": seat, **asdict(figures)} for seat, figures in summary.by_seat().items()],
        "bots": [{"bot": bot, **asdict(figures)} for bot, figures in summary.by_bot().items()],
        "mistakes": [{"deal": mistake.deal, **asdict(mistake.grade)} for mistake in summary.worst],
    }
    print(dumps(content))


def _show(asked: int, summary: Summary) -> None:
    console = Console()
    if summary.deals < asked:
        console.print(
            f"{PARTIAL} It has the first {summary.deals:,} of {asked:,} deals.", style="bold yellow"
        )
    console.print(f"{counted(summary.deals, 'deal')}, graded against the champion. Means of a deal:\n")
    table = Table("", "Points lost", "Mistakes", "Margin", "Skill", "Luck", box=None, pad_edge=False)
    for seat, figures in summary.by_seat().items():
        table.add_row(f"Seat {seat}", *_cells(figures))
    for bot, figures in summary.by_bot().items():
        table.add_row(bot, *_cells(figures))
    console.print(table)
    console.print(
        "\nThe worst mistakes:" if summary.worst else "\nNo move was a clear mistake.", style="bold"
    )
    for mistake in summary.worst:
        console.print(f"\n{_in_words(mistake)}")


def _cells(figures: Figures) -> list[str]:
    return [
        with_interval(figures.points_lost, figures.points_lost_ci95, ".2f"),
        f"{figures.mistakes:.1f}",
        *("-" if part is None else f"{part:+.2f}" for part in (figures.margin, figures.skill, figures.luck)),
    ]


def _in_words(mistake: Mistake) -> str:
    deal, record, grade = mistake
    state = next(islice(record.states(), grade.index, None))
    position = as_text(scene_of(tables_of([state]), 0, grade.seat)).rstrip()
    made, best = (move_in_words(record.rules, move, grade.view) for move in (grade.move, grade.best))
    return (
        f"Deal {deal}, move {grade.index + 1}: seat {grade.seat} ({record.bots[grade.seat]}) lost"
        f" {with_interval(grade.loss, grade.loss_ci95, '.1f')} points.\n"
        f"Played: {made}.\nBetter: {best}.\n{position}"
    )
