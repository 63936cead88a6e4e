"""The training commands. They import torch only when they run."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from golf_agents import load
from golf_agents.bots.trained import TrainedBot
from golf_agents.cli._arena import OverwriteOption
from golf_agents.console import say
from golf_agents.names import parse_name
from golf_agents.reports.commands import typed
from golf_agents.stopping import reporting
from golf_env import GolfError
from golf_env.outputs import write_output
from golf_training.best_response import command as exploit
from golf_training.runs import training
from golf_training.runs.interrupts import Interrupted

LABELLED = "[LABEL=]py:MODULE:NAME"

Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Overrides a config key, such as ppo.width=256."),
]
OwnNetwork = Annotated[
    str | None,
    typer.Option("--network", metavar="py:MODULE:NAME", help="Your function from rules to a torch module."),
]
OwnLearner = Annotated[
    str | None,
    typer.Option(
        "--learner", metavar="py:MODULE:NAME", help="Your subclass of Learner, or an algorithm of ours."
    ),
]
Results = Annotated[
    Path | None,
    typer.Option(
        "--out", metavar="DIR", help="The folder for the results.", show_default="a new one in runs/"
    ),
]


def register(app: typer.Typer) -> None:
    """Adds the commands to `golf`."""
    app.command()(train)
    app.command()(export)
    app.command()(sweep)
    app.command()(experiment)
    exploit.register(app)


def train(
    config: Annotated[
        str, typer.Argument(help="A config file, a variant's name, or with --resume a run folder.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run folder.", show_default="a new one in runs/")
    ] = None,
    overrides: Overrides = None,
    network: OwnNetwork = None,
    learner: OwnLearner = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the last checkpoint.")] = False,
) -> None:
    """Train a bot. Its run folder is then a BOT for the other commands."""
    try:
        result = training.train(
            config, out, network=network, learner=learner, overrides=overrides or (), resume=resume
        )
    except Interrupted as stop:
        say(str(stop), err=True)
        raise typer.Exit(stop.exit_status) from None
    if abs(result.margin) <= result.margin_ci95:
        verdict = "is level with"
    else:
        verdict = "beats" if result.margin > 0 else "loses to"
    run = f"{'sample:' * result.config.samples}{result.path}"
    say(
        f"\nThe bot {verdict} {result.config.reference}: {result.margin:+.2f} +/- {result.margin_ci95:.2f}"
        f" points a deal (95% interval, {result.deals:,} deals). Next:"
    )
    for command in (
        ["golf", "eval", run],
        ["golf", "export", run, "--out", f"{result.path.absolute().name}.onnx"],
        ["golf", "play", "--vs", run],
        ["tensorboard", "--logdir", str(result.path)],
    ):
        say(f"  {typed(*command)}")


def export(
    bot: Annotated[
        str,
        typer.Argument(help="A run folder, a checkpoint, a bot file, champion, generalist or sample:BOT."),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE.onnx", help="The file to write.")],
    rules: Annotated[
        str | None, typer.Option(help="The rules that champion or generalist is to play.")
    ] = None,
    overwrite: OverwriteOption = False,
) -> None:
    """Write a trained bot as one self-contained ONNX file."""
    from golf_agents.bot_file.writing import file_of
    from golf_agents.bots.difficulty import calibration_of

    if out.suffix.lower() != ".onnx" or out.is_dir():
        raise GolfError(f"--out {out}: name a file that ends in .onnx")
    name = parse_name(bot)
    loaded = None if name.kind == "cmd" else load(bot, rules)
    if rules is None and name.kind in ("champion", "generalist") and not isinstance(loaded, TrainedBot):
        raise GolfError(f"{bot} depends on the rules; say which, as in --rules classic6")
    if not isinstance(loaded, TrainedBot):
        raise GolfError(f"{bot} is a program here, not a trained network, so it cannot be exported")
    write_output(out, content := file_of(loaded, calibration=calibration_of(loaded)), overwrite)
    say(f"Wrote {out} ({len(content) / 1000:,.0f} kB). To have it answer moves:")
    say(f"  {typed('golf', 'serve', out, '--stdio')}")


def sweep(
    config: Annotated[str, typer.Argument(help="A config file with a `sweep` section.")],
    out: Results = None,
    overrides: Overrides = None,
    network: OwnNetwork = None,
    learner: OwnLearner = None,
) -> None:
    """Search a config's settings at random, and write the best config."""
    from golf_training.experiments.sweep import search

    def show(best: Path) -> None:
        command = ["golf", "train", str(best), *(["--network", network] if network else [])]
        command += ["--learner", learner] if learner else []
        say(f"\nWrote the best config. Next:\n  {typed(*command)}")

    reporting(lambda: search(config, out, network=network, learner=learner, overrides=overrides or ()), show)


def experiment(
    config: Annotated[str, typer.Argument(help="A config file with an `experiment` section.")],
    out: Results = None,
    overrides: Overrides = None,
    networks: Annotated[
        list[str] | None,
        typer.Option("--network", metavar=LABELLED, help="A network to compare: your own, or `default`."),
    ] = None,
    learners: Annotated[
        list[str] | None,
        typer.Option("--learner", metavar=LABELLED, help="A learner to compare: your own, or such as ppo."),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Without --out, go on in this config's last folder in runs/.")
    ] = False,
    overwrite: OverwriteOption = False,
) -> None:
    """Train every setting with every seed, and compare them. With the same --out, it goes on."""
    from golf_training.experiments.experiment import run_experiment
    from golf_training.experiments.results import show_results

    folder = out or training.default_folder(config, existing=resume)
    compared = {"learners": learners or (), "networks": networks or ()}
    run = partial(run_experiment, config, folder, **compared, overrides=overrides or (), overwrite=overwrite)
    reporting(run, lambda found: show_results(*found), f"To go on, run it again with --out {typed(folder)}")
