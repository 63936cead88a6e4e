"""Rules files for people and editors: the complete file, and the JSON Schema."""

import sys
from collections.abc import Iterator
from typing import Any, get_args

import yaml
from pydantic import BaseModel

from golf_env.rules.model import Rules
from golf_env.rules.options import Power
from golf_env.rules.variants import VARIANTS

_USUAL_RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K", "X")
_COMMENT_COLUMN = 38


def complete_file(rules: Rules) -> str:
    """YAML that states every option, with a comment on each that needs one."""
    return "".join(f"{line}\n" for line in _lines(rules, ""))


def json_schema() -> dict[str, Any]:
    """The JSON Schema of a rules file: only `base` is required, and the base gives the defaults."""
    schema = Rules.model_json_schema()
    options, sections = schema["properties"], schema.pop("$defs")
    combinations, of_a_rank = sections["Combinations"], sections["RankCombinations"]
    for section in (schema, combinations, of_a_rank):
        for option in section["properties"].values():
            option.pop("default", None)
    combinations["properties"]["by_rank"]["additionalProperties"] = of_a_rank
    options["base"]["enum"] = list(VARIANTS)
    options["combinations"] = combinations | {"description": options["combinations"]["description"]}
    for key, option in (options | combinations["properties"]).items():
        if option.get("type") in ("object", "array") and key not in schema["required"]:
            option["type"] = [option["type"], "null"]
    options["powers"]["additionalProperties"] = {"enum": [*get_args(Power), None]}
    for by_rank in (options["deck"], options["values"]):
        by_rank["properties"] = dict.fromkeys(_USUAL_RANKS, by_rank["additionalProperties"])
    return schema | {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Golf rules",
        "description": "A golf-env rules file: a variant under `base`, and the options that differ from it.",
        "required": ["base"],
        "properties": {"$schema": {"type": "string"}, **options},
    }


def _lines(section: BaseModel, indent: str) -> Iterator[str]:
    content = section.model_dump()
    for key, field in type(section).model_fields.items():
        if isinstance(inner := getattr(section, key), BaseModel):
            yield f"{key}:"
            yield from _lines(inner, "  ")
        else:
            line = f"{indent}{key}: {_flow(content[key])}"
            is_plain = field.title == key.replace("_", " ")
            yield line if is_plain else f"{line:{_COMMENT_COLUMN}} # {field.title}"


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(entry)}" for key, entry in value.items()) + "}"
    return yaml.safe_dump([value], default_flow_style=True, width=sys.maxsize).strip()[1:-1]
