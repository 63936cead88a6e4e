"""`golf serve`."""

import sys
import warnings
from contextlib import closing, redirect_stdout
from typing import Annotated

import typer

from golf_env import GolfError

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    bots: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BOT]...",
            help="One or more, each a BOT or NAME=BOT; a request picks one in its `bot` field.",
            show_default="champion",
        ),
    ] = None,
    rules: Annotated[
        str | None, typer.Option(help="A variant or a rules file, for views that state none.")
    ] = None,
    stdio: Annotated[bool, typer.Option("--stdio", help="A view a line in, an answer a line out.")] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="For POST /v1/move.", show_default=str(DEFAULT_PORT))
    ] = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on.", show_default=DEFAULT_HOST)
    ] = None,
    cors: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ORIGIN", help="Let this site's pages call the server; '*' for any. Repeatable."
        ),
    ] = None,
    difficulty: Annotated[
        str, typer.Option(help="From 0 to 1, or easy, medium or hard; for requests that name none.")
    ] = "hard",
    sample: Annotated[bool, typer.Option("--sample", help="Draw moves by their probabilities.")] = False,
    seed: Annotated[
        int | None, typer.Option(min=0, help="For random, search, --sample and easier bots.")
    ] = None,
) -> None:
    """Answer views with moves, over HTTP or a pipe."""
    from golf_agents.serving.pipe import serve_lines
    from golf_agents.serving.roster import Roster, load_bots

    if stdio and (port is not None or host or cors):
        raise GolfError("--stdio uses no port; leave it out, or else --port, --host and --cors")
    answers = sys.stdout.buffer
    with redirect_stdout(sys.stderr), warnings.catch_warnings():
        warnings.filterwarnings("always", category=UserWarning)  # Otherwise Python keeps each one for ever.
        loaded = load_bots(bots or ["champion"], rules, seed=seed, sample=sample)
        with closing(Roster(loaded, difficulty)) as roster:
            if stdio:
                serve_lines(roster, sys.stdin.buffer, answers)
            else:
                from golf_agents.serving.server import serve_http

                origins = [origin.rstrip("/") for origin in cors or ()]
                serve_http(roster, host or DEFAULT_HOST, DEFAULT_PORT if port is None else port, origins)
