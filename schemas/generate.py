"""Writes the JSON Schemas beside this file from the models: `python schemas/generate.py`."""

import json
from pathlib import Path
from typing import Any

from golf_env import VARIANTS
from golf_env.rules import writing
from golf_training import config


def schemas() -> dict[str, dict[str, Any]]:
    """By file name."""
    rules, training = writing.json_schema(), config.json_schema()
    inline = {key: value for key, value in rules.items() if key != "$schema"}
    options = {"$schema": {"type": "string"}, **training["properties"]}
    options["rules"]["anyOf"] = [{"enum": list(VARIANTS)}, {"type": "string", "minLength": 1}, inline]
    heading = {"$schema": rules["$schema"], "title": "Golf training config"}
    return {"rules.json": rules, "config.json": training | heading | {"properties": options}}


if __name__ == "__main__":
    for name, schema in schemas().items():
        text = json.dumps(schema, indent=2) + "\n"
        Path(__file__).with_name(name).write_text(text, encoding="utf-8", newline="\n")
