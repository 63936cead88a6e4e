"""`golf vectors`: test vectors of a bot file."""

import json
from pathlib import Path
from typing import Annotated

import typer

from golf_agents.bot import read_difficulty
from golf_agents.bots.trained import TrainedBot
from golf_agents.cli._arena import OverwriteOption
from golf_agents.console import say
from golf_agents.loading import load
from golf_agents.names import parse_name
from golf_agents.vectors import vectors_of
from golf_env import GolfError
from golf_env.outputs import write_output


def register(app: typer.Typer) -> None:
    app.command()(vectors)


def vectors(
    file: Annotated[str, typer.Argument(metavar="BOT_FILE", help="A file that `golf export` made.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write, as in vectors.jsonl.")],
    seed: Annotated[int, typer.Option(min=0, help="Decides the positions, and what is forgotten.")] = 0,
    difficulty: Annotated[str, typer.Option(help="From 0 to 1, or easy, medium or hard.")] = "hard",
    overwrite: OverwriteOption = False,
) -> None:
    """Write views with a bot file's inputs and answers, to test an app in another language."""
    if out.suffix.lower() == ".onnx":
        raise GolfError(f"--out {out}: that is a bot file's name; choose one such as vectors.jsonl")
    level = read_difficulty(difficulty)
    bot = None if parse_name(file).runs_code else load(file)
    if not isinstance(bot, TrainedBot):
        raise GolfError(
            f"{file} is no bot file; make one, as in: golf export champion --rules classic6 --out bot.onnx"
        )
    lines = [json.dumps(vector, separators=(",", ":")) for vector in vectors_of(bot, seed, level)]
    write_output(out, "".join(f"{line}\n" for line in lines).encode(), overwrite)
    say(f"Wrote {len(lines):,} vectors to {out}")
