"""BOT names, and what `load` makes of them."""

import sys
from pathlib import Path

import pytest

from frontends import CLASSIC6
from golf_agents import BotError, evaluate, load
from golf_agents.names import BotName, parse_name

MINE = """
from golf_agents import load
from golf_agents.bots.heuristic import HeuristicBot as Plain

ready = load("champion", "classic6")
number = 3

def broken(rules):
    return {}["depth"]
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """The module `my_bots`, in the working folder."""
    (tmp_path / "my_bots.py").write_text(MINE)
    (tmp_path / "script.py").write_text("raise SystemExit(0)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield
    sys.modules.pop("my_bots", None)


@pytest.mark.parametrize(
    ("text", "name", "label"),
    [
        ("Heuristic ", BotName("heuristic"), "heuristic"),
        ("sample:champion:knock4", BotName("champion", "knock4", True), "sample:champion:knock4"),
        ("sample: CMD: /bin/bot --key x", BotName("cmd", "/bin/bot --key x", True), "sample:cmd"),
        ("py:a.b:c", BotName("py", "a.b:c"), "py:a.b:c"),
        ("sample:runs/x.onnx", BotName("path", "runs/x.onnx", True), "sample:x"),
        ("C:/bots/x.onnx", BotName("path", "C:/bots/x.onnx"), "x"),
    ],
)
def test_a_name_is_parsed_and_written_back(text, name, label):
    assert parse_name(text) == parse_name(str(name)) == name
    assert (name.label, name.runs_code) == (label, name.kind in ("cmd", "py"))


def test_a_path_object_is_never_a_command_or_a_built_in_bot():
    assert {parse_name(Path(text)).kind for text in ("cmd:x", "py:a:b", "random")} == {"path"}


def test_py_names_a_bot_or_what_makes_one(mine):
    assert evaluate("py:my_bots:Plain", "heuristic", "knock4", deals=20).margin == 0
    assert evaluate("py:my_bots:ready", "champion", deals=20).margin == 0
    assert load("py:my_bots:Plain").move({**CLASSIC6, "rules": "classic6"}) == "take 0"
    assert load("sample:py:my_bots:ready").samples
    assert not sys.modules["my_bots"].ready.samples


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("py:my_bots", "is not py:MODULE:NAME"),
        ("py:bots/mine.py:make", "is not py:MODULE:NAME"),
        ("py:absent:make", "No module named 'absent'$"),
        ("py:my_bots:redy", "did you mean 'ready'"),
        ("py:my_bots:number", "gives int; name a Bot"),
        ("py:my_bots:broken", r"raised KeyError: 'depth' \(.*my_bots.py, line 9\)"),
        ("py:script:make", "exits when imported"),
        ("sample:", "needs more after its colon"),
        ("sample:" * 2000 + "random", "given twice"),
        ("champion:knok4", "did you mean 'knock4'"),
    ],
    ids=range(10),
)
def test_a_wrong_name_is_refused_with_its_cause(mine, name, message):
    with pytest.raises(BotError, match=message):
        load(name, "classic6")


def test_a_variants_champion_knows_its_rules():
    assert evaluate("champion", "champion:knock4", deals=20).margin == 0


def test_sample_is_the_option_of_that_name():
    answers = load("sample:champion", "classic6", seed=1).answers([{**CLASSIC6, "discards": ["5"]}] * 50)
    bot = load("champion", "classic6", seed=1, sample=True)
    assert answers == bot.answers([{**CLASSIC6, "discards": ["5"]}] * 50)
    assert bot.samples


@pytest.mark.parametrize("own", ["hard", "easy"])
@pytest.mark.parametrize("option", [{"sample": True}, {"seed": 5}, {"difficulty": "easy"}])
def test_loading_a_bot_again_leaves_the_first_as_it_was(own, option):
    bot, untouched = (load("random", "classic6", seed=1, difficulty=own) for _ in range(2))
    assert bot.answers([CLASSIC6] * 5) == untouched.answers([CLASSIC6] * 5)
    load(bot, **option).answers([CLASSIC6] * 5)
    assert bot.answers([CLASSIC6] * 20) == untouched.answers([CLASSIC6] * 20)
    greedy = load("heuristic", "classic6")
    assert load(greedy, **option).samples == ("seed" not in option)
    assert not greedy.samples
