"""`golf eval`: one bot against copies of another."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from golf_agents.arena import Evaluation, evaluate
from golf_agents.arena.contestants import line_up
from golf_agents.arena.digests import digests_of
from golf_agents.arena.figures import as_json, game_name, with_interval
from golf_agents.arena.intervals import FEW_DECKS
from golf_agents.cli import _arena as shared
from golf_agents.console import Console
from golf_agents.names import BOT_HELP
from golf_agents.stopping import PARTIAL, reporting
from golf_env import Rules


def register(app: typer.Typer) -> None:
    app.command("eval")(run)


def run(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)],
    rules: shared.RulesOption = None,
    players: shared.PlayersOption = None,
    vs: Annotated[str, typer.Option(metavar="BOT", help="The bot in all other seats.")] = "heuristic",
    deals: Annotated[
        int | None,
        typer.Option(
            help="Deals to play, rounded up to whole sets of seatings. With --precision, the most to play.",
            show_default="10,000",
        ),
    ] = None,
    matches: Annotated[
        int | None, typer.Option(help="Play this many real matches, in which the bots see the totals.")
    ] = None,
    precision: Annotated[
        float | None, typer.Option(help="Play until the margin's 95% interval is ± this many points.")
    ] = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save every deal played, one a line, as in games.jsonl."),
    ] = None,
    overwrite: shared.OverwriteOption = False,
    seed: shared.SeedOption = 0,
    timeout: shared.TimeoutOption = None,
    playouts: shared.PlayoutsOption = None,
    json: shared.JsonOption = False,
) -> None:
    """Measure a bot against another, on the same cards in every seating."""
    with line_up([bot, vs], rules, players=players, timeout=timeout, playouts=playouts) as (game, bots):

        def play() -> Evaluation:
            with shared.progress_bar("Playing") as progress:
                return evaluate(
                    bots[0],
                    bots[1],
                    game,
                    deals=deals,
                    matches=matches,
                    seed=seed,
                    precision=precision,
                    progress=progress,
                    record=record,
                    overwrite=overwrite,
                )

        def report(result: Evaluation) -> None:
            if json:
                names = {"bot": bot, "vs": vs, "sha256": digests_of({bot: bots[0], vs: bots[1]})}
                print(as_json(game, seed, asdict(result) | names))
            else:
                _show(bot, vs, game, seed, result)

        reporting(play, report)


def _show(bot: str, vs: str, game: Rules, seed: int, result: Evaluation) -> None:
    console = Console()
    if result.partial:
        console.print(PARTIAL, style="bold yellow")
    console.print(f"{bot} against {vs}: {game_name(game)}", style="bold", soft_wrap=True)
    console.print(f"{_extent(result, game)}, seed {seed}\n")
    console.print(_table(result, game))
    console.print(f"\n{_verdict(result, game, bot)}", soft_wrap=True)


def _extent(result: Evaluation, rules: Rules) -> str:
    if result.real_matches:
        sets = f"{result.matches // rules.players:,} x {rules.players} seatings"
        return f"{result.matches:,} real matches ({sets}) of {result.deals:,} deals in all"
    return f"{result.deals:,} deals ({result.decks:,} x {rules.players} seatings)"


def _table(result: Evaluation, rules: Rules) -> Table:
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_row("Margin", with_interval(result.margin, result.margin_ci95), "points a deal", style="bold")
    table.add_row(
        "Points",
        with_interval(result.points, result.points_ci95, ".2f"),
        f"a deal; opponents {result.opponent_points:.2f}",
    )
    table.add_row(
        "Deals won",
        with_interval(result.deal_win_rate, result.deal_win_rate_ci95, ".1%"),
        f"level is {1 / rules.players:.1%}",
    )
    if result.match_win_rate is not None and result.match_win_rate_ci95 is not None:
        rate = with_interval(result.match_win_rate, result.match_win_rate_ci95, ".1%")
        table.add_row("Matches won", rate, f"of {result.matches:,}")
    table.add_row("Turns", f"{result.turns:.1f}", "a deal")
    right = (
        f"; {result.right_knocks / result.knocks:.1%} of those with the lowest sum" if result.knocks else ""
    )
    closing = {"knock": "Knocked", "all_face_up": "Finished first", "either": "Knocked or finished"}
    table.add_row(closing[rules.ends_by], f"{result.knocks / result.deals:.1%}", f"of deals{right}")
    table.add_row("Round limit", f"{result.deals_at_round_limit / result.deals:.1%}", "of deals")
    return table


def _verdict(result: Evaluation, rules: Rules, bot: str) -> str:
    if result.real_matches:
        return _match_verdict(result, rules, bot)
    if result.decks < FEW_DECKS:
        return "These are too few decks to trust the intervals; raise --deals."
    if abs(result.margin) > result.margin_ci95:
        return f"{bot} is {'stronger' if result.margin > 0 else 'weaker'}, beyond the 95% interval."
    if result.margin_ci95 == 0:
        return "The two were level on every deck."
    return "The 95% interval includes 0, so these deals do not tell the two apart."


def _match_verdict(result: Evaluation, rules: Rules, bot: str) -> str:
    assert result.match_win_rate is not None and result.match_win_rate_ci95 is not None
    if result.matches < FEW_DECKS * rules.players:
        return "These are too few matches to trust the intervals; raise --matches."
    if abs(lead := result.match_win_rate - 1 / rules.players) > result.match_win_rate_ci95:
        return f"{bot} wins {'more' if lead > 0 else 'fewer'} matches than is level, beyond the 95% interval."
    return "The 95% interval includes a level share, so these matches do not tell the two apart."
