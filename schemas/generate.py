"""Writes the files that follow from the options and from the config: `python schemas/generate.py`."""

import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from golf_env import VARIANTS, Rules
from golf_env.rules import writing
from golf_env.rules.declaring import Options
from golf_env.rules.options import Combinations
from golf_training import config

ROOT = Path(__file__).parents[1]
MANUAL = ROOT / "docs" / "house-rules.md"

Schema = dict[str, Any]


def generated() -> dict[Path, str]:
    """Each file's content."""
    files = {
        ROOT / "schemas" / name: json.dumps(schema, indent=2) + "\n" for name, schema in schemas().items()
    }
    return files | {MANUAL: manual(), ROOT / "js" / "src" / "options.ts": "\n".join(typescript()) + "\n"}


def schemas() -> dict[str, Schema]:
    """By file name."""
    rules, training = writing.json_schema(), config.json_schema()
    inline = {key: value for key, value in rules.items() if key != "$schema"}
    options = {"$schema": {"type": "string"}, **training["properties"]}
    options["rules"]["anyOf"] = [{"enum": list(VARIANTS)}, {"type": "string", "minLength": 1}, inline]
    heading = {"$schema": rules["$schema"], "title": "Golf training config"}
    return {"rules.json": rules, "config.json": training | heading | {"properties": options}}


def manual() -> str:
    """The page, with a new table after each comment that names a class of options."""
    sections = {section.__name__: section for section in (*Rules.__bases__, Combinations)}

    def table(comment: re.Match[str]) -> str:
        rows = [
            f"| `{key}` | {values(option)} | {' '.join(option['description'].split())} |\n"
            for key, option in properties(sections[comment[2]]).items()
        ]
        return "".join([comment[1], "| Option | Values | Meaning |\n|---|---|---|\n", *rows])

    return re.sub(r"(<!-- generated: (\w+) -->\n)(\|.*\n)*", table, MANUAL.read_text(encoding="utf-8"))


def properties(section: type[Options]) -> dict[str, Schema]:
    return dict(section.model_json_schema()["properties"])


def values(option: Schema) -> str:
    if "anyOf" in option:
        return ", or ".join(map(values, option["anyOf"]))
    if choices := _choices(option):
        return ", ".join(f"`{choice}`" for choice in choices)
    match option.get("type"):
        case "integer":
            return f"{option['minimum']:,} to {option['maximum']:,}"
        case "array":
            return "a list of slots"
        case "object" if "$ref" not in (entry := option["additionalProperties"]):
            return f"a map, each {values(entry)}"
    return {"boolean": "`true`, `false`", "null": "`null`", "string": "a name"}.get(
        option.get("type", ""), "a map"
    )


def typescript() -> Iterator[str]:
    yield "/** The options of a rules file. schemas/generate.py writes this from rules/options.py. */"
    for section in (Rules, Combinations):
        yield f"\nexport interface {section.__name__} {{"
        for key, option in properties(section).items():
            lines = textwrap.wrap(" ".join(option["description"].split()), 100)
            yield f"  /** {lines[0]} */" if len(lines) == 1 else "\n   * ".join(["  /**", *lines]) + "\n   */"
            yield f"  {key}{'?' * (key in section.added())}: {_type(option)};"
        yield "}"
    yield "\n/** What another value means to a bot, as in rules/declaring.py. Others make another game. */"
    yield "export const SCOPES = {"
    yield from (f"  {scope}: {json.dumps(Rules.of_scope(scope))}," for scope in ("match", "limit", "moves"))
    yield "};\n\n/** The options that an older file lacks, as it plays them. */\nexport const ADDED = {"
    yield from (f"  {key}: {json.dumps(Rules.model_fields[key].default)}," for key in Rules.added())
    yield "};"


def _type(option: Schema) -> str:
    if "anyOf" in option:
        return " | ".join(map(_type, option["anyOf"]))
    if choices := _choices(option):
        return " | ".join(map(json.dumps, choices))
    match option.get("type"):
        case None:
            return "Combinations" if option["$ref"].endswith("/Combinations") else "Record<string, unknown>"
        case "array":
            return f"{_type(option['items'])}[]"
        case "object":
            entry = option["additionalProperties"]  # A file names the powers that it removes, with null.
            return f"Record<string, {_type(entry)}{' | null' * ('enum' in entry)}>"
    return str(option["type"]).replace("integer", "number")


def _choices(option: Schema) -> list[Any]:
    return [option["const"]] if "const" in option else option.get("enum", [])


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
