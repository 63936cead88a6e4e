"""The `golf exploit` command. It imports torch only when it runs."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from golf_agents import Bot, exploitability
from golf_agents.arena.contestants import line_up
from golf_agents.arena.digests import digests_of
from golf_agents.arena.figures import as_json, game_name, with_interval
from golf_agents.cli import _arena as shared
from golf_agents.console import Console, say
from golf_agents.names import BOT_HELP
from golf_agents.stopping import PARTIAL, reporting
from golf_env import GolfError, Rules
from golf_env.outputs import keep_output, prepare_output
from golf_training.best_response.budget import SECONDS

if TYPE_CHECKING:
    from golf_training.best_response.response import Exploit

LEVEL = 0.1
"""An exploiter that trails by more points a deal, or beyond its interval, is worse than a copy of the bot."""


def register(app: typer.Typer) -> None:
    app.command("exploit")(run)


def run(
    bot: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)],
    rules: shared.RulesOption = None,
    players: shared.PlayersOption = None,
    seconds: Annotated[
        float | None, typer.Option(help="Training time, for all starts together.", show_default=str(SECONDS))
    ] = None,
    steps: Annotated[
        int | None, typer.Option(help="A budget in decisions instead, with which the result repeats.")
    ] = None,
    deals: Annotated[
        int | None,
        typer.Option(help="Fresh deals that measure the best start.", show_default="100,000; fewer if slow"),
    ] = None,
    seed: shared.SeedOption = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.onnx", help="Save the exploiter as a bot.")
    ] = None,
    overwrite: shared.OverwriteOption = False,
    device: Annotated[str, typer.Option(help="auto, cpu, cuda or mps.")] = "auto",
    timeout: shared.TimeoutOption = None,
    playouts: shared.PlayoutsOption = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Work the best response out instead. For small two-player games.")
    ] = False,
    json: shared.JsonOption = False,
) -> None:
    """Train a best response to a bot, and report what it wins: a lower bound on the bot's exploitability."""
    if device not in ("auto", "cpu", "cuda", "mps"):
        raise GolfError(f"--device {device}: choose from auto, cpu, cuda, mps")
    if exact and (seconds, steps, deals, out) != (None,) * 4:
        raise GolfError("--exact trains and plays nothing; leave out --seconds, --steps, --deals and --out")
    if out is not None:
        if out.suffix.lower() != ".onnx":
            raise GolfError(f"--out {out}: name a file that ends in .onnx")
        prepare_output(out, overwrite)
    with line_up([bot], rules, players=players, timeout=timeout, playouts=playouts) as (game, (target,)):
        if exact:
            _solve(target, game, bot, seed, json)
            return
        from golf_training.best_response.response import exploit
        from golf_training.export.model import to_onnx

        def train() -> "Exploit":
            with shared.progress_bar("Training") as progress:
                within = partial(exploit, seconds=seconds, steps=steps, deals=deals)
                return within(target, game, seed=seed, device=device, progress=progress)

        def report(found: "Exploit") -> None:
            if json:
                print(_as_json(found, target, bot, seed))
            else:
                _show(found, bot)
            if out is not None:
                say(f"Wrote {keep_output(out, to_onnx(found.best.network), overwrite)}", err=True)

        reporting(train, report)


def _solve(target: Bot, rules: Rules, bot: str, seed: int, json: bool) -> None:
    won = exploitability(target, rules)
    if json:
        print(as_json(rules, seed, {"exploitability": won, "bot": bot, "sha256": digests_of({bot: target})}))
    else:
        say(f"In {game_name(rules)}, a best response wins exactly {won:.3f} points a deal from {bot}.")


def _as_json(found: "Exploit", target: Bot, bot: str, seed: int) -> str:
    starts = [
        {"start": at.start, "steps": at.steps, "margin": at.trial.margin, "margin_ci95": at.trial.margin_ci95}
        for at in found.attempts
    ]
    summary = {"lower_bound": found.lower_bound, "start": found.best.start, "starts": starts, "bot": bot}
    summary |= {"conclusive": _drew_level(found), "verdict": _verdict(found, bot)}
    summary |= {"sha256": digests_of({bot: target})}
    return as_json(found.rules, seed, asdict(found.result) | summary)


def _show(found: "Exploit", bot: str) -> None:
    console, result = Console(), found.result
    if result.partial:
        console.print(PARTIAL, style="bold yellow")
    console.print(f"Best responses to {bot}: {game_name(found.rules)}\n", style="bold", soft_wrap=True)
    table = Table("Start", "Steps", f"Margin in {found.best.trial.deals:,} deals", box=None, pad_edge=False)
    for attempt in found.attempts:
        margin = with_interval(attempt.trial.margin, attempt.trial.margin_ci95)
        table.add_row(attempt.start, f"{attempt.steps:,}", margin)
    console.print(table)
    margin = with_interval(result.margin, result.margin_ci95)
    console.print(f"\nOn {result.deals:,} fresh deals, {found.best.start} has a margin of {margin}.")
    console.print(_verdict(found, bot), soft_wrap=True)


def _drew_level(found: "Exploit") -> bool:
    return found.margin >= -min(found.margin_ci95, LEVEL)


def _verdict(found: "Exploit", bot: str) -> str:
    if found.lower_bound > 0:
        return f"{bot} can be beaten by at least {found.lower_bound:.2f} points a deal."
    if _drew_level(found):
        return "No weakness was found. That does not prove that there is none; a larger budget may find one."
    return "This attempt shows nothing: the exploiter did not even draw level. Give it a larger budget."
