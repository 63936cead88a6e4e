"""`golf play`: a match against bots."""

from contextlib import closing
from typing import Annotated

import typer

from golf_agents.cli._arena import PlayersOption
from golf_agents.loading import load
from golf_agents.names import BOT_HELP
from golf_env import GolfError, Rules, load_rules

DEFAULT_RULES = "classic6"
LONGEST_PACE = 10
_PAGE = "The page"


def register(app: typer.Typer) -> None:
    app.command()(play)


def play(
    rules: Annotated[
        str | None,
        typer.Option(help="A variant or a rules file.", show_default=f"the bot's own, or {DEFAULT_RULES}"),
    ] = None,
    players: PlayersOption = None,
    vs: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help=f"{BOT_HELP} Repeat it for a mixed table.", show_default="champion"),
    ] = None,
    difficulty: Annotated[str, typer.Option(help="From 0 to 1, or easy, medium or hard.")] = "hard",
    coach: Annotated[
        str | None, typer.Option(metavar="BOT", help="Gives the hints.", show_default="the first opponent")
    ] = None,
    seat: Annotated[int, typer.Option(help="Your seat. Seat 0 starts the first deal.")] = 0,
    deals: Annotated[int | None, typer.Option(help="By default, as the rules say.")] = None,
    seed: Annotated[int | None, typer.Option(help="Repeats the cards and the bots' choices.")] = None,
    pace: Annotated[float, typer.Option(help="Seconds before each move of a bot.")] = 0.8,
    new: Annotated[
        bool, typer.Option("--new", help="Start a match, and leave an unfinished one be.")
    ] = False,
    review: Annotated[bool, typer.Option(help="Show your costliest moves after each deal.")] = True,
    web: Annotated[bool, typer.Option("--web", help="Play in a browser.", rich_help_panel=_PAGE)] = False,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="By default 8018, or a free one.", rich_help_panel=_PAGE),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(help="0.0.0.0 lets a phone join.", show_default="127.0.0.1", rich_help_panel=_PAGE),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.", rich_help_panel=_PAGE)] = True,
) -> None:
    """Play a match against bots, in the terminal or on a page."""
    from golf_agents.play.lineup import Lineup
    from golf_agents.play.sitting import Sitting

    if not 0 <= pace <= LONGEST_PACE:
        raise GolfError(f"pace: {pace} is not from 0 to {LONGEST_PACE} seconds")
    if not web and (port is not None or host is not None):
        raise GolfError("--port and --host are for the page; add --web")
    opponents = tuple(vs or ["champion"])
    lineup = Lineup(_rules_for(rules, opponents, players, deals), opponents, difficulty, coach, seat, seed)
    any_game = (rules, players, vs, coach, deals, seed, lineup.difficulty, seat) == (*[None] * 6, "hard", 0)
    with closing(Sitting(lineup, resume=not new, any_game=any_game)) as sitting:
        if web:
            from golf_agents.play.room import Room
            from golf_agents.play.web import serve

            serve(Room(sitting, pace, reviews=review), host or "127.0.0.1", port, open_browser=browser)
        else:
            from golf_agents.play.terminal import Terminal

            Terminal(sitting, pace, reviews=review).run()


def _rules_for(name: str | None, opponents: tuple[str, ...], players: int | None, deals: int | None) -> Rules:
    """Several opponents fill a table of their own size, and a trained one brings its rules."""
    if players is None and len(opponents) > 1:
        players = len(opponents) + 1
    options = {key: value for key, value in (("players", players), ("deals", deals)) if value is not None}
    if name is not None:
        return load_rules(name, **options)
    with load(opponents[0]) as first:
        return load_rules(first.own_rules or DEFAULT_RULES, **options)
