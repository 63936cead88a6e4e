"""The training commands. They import torch only when they run."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import Annotated

import typer

from golf_agents import load
from golf_agents.bots.trained import TrainedBot
from golf_env import GolfError
from golf_env.files import write_atomically
from golf_training.best_response import command as exploit
from golf_training.runs import training
from golf_training.runs.interrupts import Interrupted

Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Overrides a config key, such as ppo.width=256."),
]


def register(app: typer.Typer) -> None:
    """Adds the commands to `golf`."""
    app.command()(train)
    app.command()(export)
    app.command()(sweep)
    exploit.register(app)


def train(
    config: Annotated[
        str, typer.Argument(help="A config file, a variant's name, or with --resume a run folder.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run folder.", show_default="a new one in runs/")
    ] = None,
    overrides: Overrides = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the last checkpoint.")] = False,
) -> None:
    """Train a bot. Its run folder is then a BOT for the other commands."""
    try:
        result = training.train(config, out, overrides=overrides or (), resume=resume)
    except Interrupted as stop:
        typer.echo(str(stop), err=True)
        raise typer.Exit(stop.exit_status) from None
    if abs(result.margin) <= result.margin_ci95:
        verdict = "is level with"
    else:
        verdict = "beats" if result.margin > 0 else "loses to"
    run = str(result.path)
    typer.echo(
        f"\nThe bot {verdict} heuristic: {result.margin:+.2f} +/- {result.margin_ci95:.2f} points a deal"
        f" (95% interval, {result.deals:,} deals). Next:"
    )
    for command in (
        ["golf", "eval", run],
        ["golf", "export", run, "--out", f"{result.path.absolute().name}.onnx"],
        ["golf", "play", "--vs", run],
        ["tensorboard", "--logdir", run],
    ):
        typer.echo(f"  {_typed(command)}")


def export(
    bot: Annotated[str, typer.Argument(help="A run folder, a checkpoint, an exported file or champion.")],
    out: Annotated[Path, typer.Option(metavar="FILE.onnx", help="The file to write.")],
    rules: Annotated[str | None, typer.Option(help="The rules whose champion is meant.")] = None,
) -> None:
    """Write a trained bot as one self-contained ONNX file."""
    if out.suffix.lower() != ".onnx" or out.is_dir():
        raise GolfError(f"--out {out}: name a file that ends in .onnx")
    untrained = GolfError(f"{bot} is a program, not a trained network, so it cannot be exported")
    if bot in ("random", "heuristic", "search") or bot.startswith("cmd:"):
        raise untrained
    loaded = load(bot, rules)
    if not isinstance(loaded, TrainedBot):
        raise untrained
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, loaded.model)
    typer.echo(f"Wrote {out} ({len(loaded.model) / 1000:,.0f} kB). To have it answer moves:")
    typer.echo(f"  {_typed(['golf', 'serve', str(out), '--stdio'])}")


def sweep(
    config: Annotated[str, typer.Argument(help="A config file with a `sweep` section.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder for the results.", show_default="a new one in runs/"),
    ] = None,
    overrides: Overrides = None,
) -> None:
    """Search a config's settings with Ray Tune, and write the best config."""
    from golf_training.experiments.sweep import search

    best = search(config, out, overrides=overrides or ())
    typer.echo(f"\nWrote the best config. Next:\n  {_typed(['golf', 'train', str(best)])}")


def _typed(command: list[str]) -> str:
    return subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)
