"""The example frontends play a deal to its end."""

import os
import random
import runpy
import sys
import sysconfig
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[3] / "examples" / "frontends"


@pytest.mark.parametrize("script", ["with_python.py", "with_pipe.py"])
def test_a_frontend_plays_a_deal(script, monkeypatch, capsys):
    player = random.Random(0)
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setattr(sys, "argv", [script, "heuristic"])
    monkeypatch.setattr(random, "sample", player.sample)
    monkeypatch.setattr("builtins.input", lambda moves: player.choice(moves.rstrip("? ").split(", ")))
    runpy.run_path(str(EXAMPLES / script))
    printed = capsys.readouterr().out
    assert "Bot: flip" in printed
    assert "Bot: take" in printed or "Bot: place" in printed
    assert "You score" in printed
