"""`golf rules`: lists the variants, and explains, prints or compares any rules."""

import json
import textwrap
from typing import Annotated

import typer
from rich.table import Table

from golf_agents.console import Console, say
from golf_env import VARIANTS, GolfError, Rules, load_rules
from golf_env.rules.compare import changes
from golf_env.rules.explain import ENDS_BY, explain
from golf_env.rules.writing import complete_file, json_schema


def register(app: typer.Typer) -> None:
    app.command("rules")(show_rules)


def show_rules(
    rules: Annotated[
        str | None, typer.Argument(metavar="[RULES]", help="A variant's name or a rules file.")
    ] = None,
    players: Annotated[int | None, typer.Option(help="The number of players.")] = None,
    as_yaml: Annotated[bool, typer.Option("--yaml", help="Print the complete rules file.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the complete rules file as JSON.")] = False,
    against: Annotated[
        str | None, typer.Option(metavar="RULES", help="List every option that differs from these rules.")
    ] = None,
    schema: Annotated[bool, typer.Option("--schema", help="Print the JSON Schema of rules files.")] = False,
) -> None:
    """List the variants, or check RULES and explain them in plain words."""
    outputs = {"--yaml": as_yaml, "--json": as_json, "--against": against is not None, "--schema": schema}
    chosen = [option for option, given in outputs.items() if given]
    if len(chosen) > 1:
        raise GolfError(f"{' and '.join(chosen)} print different things; give one of them")
    if schema and (rules is not None or players is not None):
        raise GolfError("--schema is the same for all rules; give it alone")
    if rules is None and (as_yaml or against is not None or players is not None):
        raise GolfError("name the rules: a variant or a rules file, as in `golf rules classic6 --yaml`")

    if schema:
        print(json.dumps(json_schema(), indent=2))
    elif rules is None and as_json:
        print(json.dumps({name: load_rules(name).as_file() for name in VARIANTS}))
    elif rules is None:
        _list_variants()
    else:
        loaded = load_rules(rules) if players is None else load_rules(rules, players=players)
        if as_yaml:
            print(complete_file(loaded), end="")
        elif as_json:
            print(json.dumps(loaded.as_file()))
        elif against is not None:
            say("\n".join(changes(load_rules(against), loaded)) or "Every option is the same under both.")
        else:
            _explain(loaded)


def _list_variants() -> None:
    table = Table("Variant", "Grid", "Players", "Cards", "New cards", "Ends by", "Who scores", box=None)
    for name in VARIANTS:
        rules = load_rules(name)
        table.add_row(
            name,
            f"{rules.rows}x{rules.columns}",
            f"{rules.player_counts[0]}-{rules.player_counts[-1]} ({rules.players})",
            str(sum(rules.copies(rules.players))),
            rules.new_cards.replace("_", " "),
            ENDS_BY[rules.ends_by],
            "the knocker" if rules.scoring == "knocker" else "everybody",
        )
    console = Console()
    console.print(table)
    console.print("\n`golf rules NAME` explains one. Add --yaml for a file to make your own from.")


def _explain(rules: Rules) -> None:
    console = Console()
    width = min(max(console.width, 20), 100)
    rows = (range(first, first + rules.columns) for first in range(0, rules.slots, rules.columns))
    numbers = " / ".join(" ".join(map(str, row)) for row in rows)
    sections = explain(rules) | {"In moves and views": [f"Slots are numbered row by row: {numbers}."]}
    for number, (heading, paragraphs) in enumerate(sections.items()):
        console.print("\n" * bool(number) + heading, style="bold")
        for paragraph in paragraphs:
            say(textwrap.fill(paragraph, width, initial_indent="  - ", subsequent_indent="    "))
