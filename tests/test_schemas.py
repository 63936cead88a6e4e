import json
import runpy
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from golf_env.rules.loading import short_form
from rulebook.house_rules import any_rules

ROOT = Path(__file__).parents[1]


def published(name):
    return json.loads((ROOT / "schemas" / name).read_text(encoding="utf-8"))


def errors(name, content):
    as_an_editor_reads_it = json.loads(json.dumps(content))
    return [
        error.message for error in Draft202012Validator(published(name)).iter_errors(as_an_editor_reads_it)
    ]


def test_the_schemas_the_manuals_tables_and_the_javascript_types_are_current():
    for path, text in runpy.run_path(str(ROOT / "schemas" / "generate.py"))["generated"]().items():
        assert path.read_text(encoding="utf-8") == text, "run `python schemas/generate.py`"
    for name in ("rules.json", "config.json"):
        Draft202012Validator.check_schema(published(name))


@pytest.mark.parametrize(("name", "folder"), [("rules.json", "configs/rules"), ("config.json", "configs")])
def test_the_shipped_files_satisfy_their_schema(name, folder):
    for path in (ROOT / folder).glob("*.yaml"):
        assert errors(name, yaml.safe_load(path.read_text(encoding="utf-8"))) == [], path


def test_any_rules_satisfy_the_schemas_complete_or_short():
    for rules in map(any_rules, range(10)):
        assert errors("rules.json", rules.as_file()) == []
        assert errors("config.json", {"rules": short_form(rules), "seconds": 60}) == []


@pytest.mark.parametrize(
    "content",
    [
        {"players": 3},
        {"base": "classic7"},
        {"base": "knock4", "stok": "draw"},
        {"base": "knock4", "stock": "take"},
        {"base": "knock4", "values": {"K": 5000}},
        {"base": "knock4", "combinations": {"colum": 0}},
    ],
)
def test_an_editor_marks_a_mistake_in_rules_wherever_they_stand(content):
    assert errors("rules.json", content)
    assert errors("config.json", {"rules": content})


def test_every_option_has_a_description():
    options = published("rules.json")["properties"]
    options |= options["combinations"]["properties"] | published("config.json")["properties"]
    assert [key for key, option in options.items() if "description" not in option] == ["$schema"]
