import json
import os
import pickle
import shlex
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest

from golf_agents import Bot, BotError, evaluate
from golf_agents.bots import process as command
from golf_agents.bots.process import ProcessBot
from golf_env import load_rules

RULES = load_rules("knock4")
LAST_MOVE = 'print(json.dumps({"move": view["legal"][-1]}), flush=True)'


class LastMove(Bot):
    def choose(self, decisions):
        return np.array([legal.bit_length() - 1 for legal in decisions.sights["legal"].tolist()])


@pytest.fixture
def program(tmp_path):
    """Makes a command that runs some Python for each view."""

    def write(body, *arguments):
        path = tmp_path / "my bot.py"
        loop = (
            f"import json, os, sys, time\nfor line in sys.stdin:\n    view = json.loads(line)\n    {body}\n"
        )
        path.write_text(loop, encoding="utf-8")
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        return join([sys.executable, str(path), *arguments])

    return write


def failure_of(bot):
    with pytest.raises(BotError) as raised, bot:
        evaluate(bot, "heuristic", RULES, deals=4)
    message, _, view = str(raised.value).rpartition("\n")
    assert json.loads(view)["legal"]
    return message


def test_a_program_plays_as_the_same_bot_in_python_does(program):
    expected = evaluate("heuristic", LastMove("last", RULES), RULES, deals=60)
    result = evaluate("heuristic", f"cmd:{program(LAST_MOVE)}", RULES, deals=60)
    assert asdict(result) == pytest.approx(asdict(expected))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("raise KeyError('oops')", ["exited with status 1", "KeyError: 'oops'"]),
        ("sys.exit(0)", ["exited with status 0"]),
        ("print('thinking', flush=True)", ["'thinking'", "not JSON"]),
        ("os.write(1, b'\\xff\\xfe\\xfd\\n')", ["not JSON"]),
        ("print('[' * 100_000, flush=True)", ["not JSON"]),
        ("os.write(1, b'x' * 3_000_000)", ["not JSON"]),
        ("print('[1]', flush=True)", ["not a move"]),
        ("print(json.dumps({'error': 'no idea'}), flush=True)", ["no idea", "not a move"]),
        ("print(json.dumps({'move': 'draw'}), flush=True)", ["illegal move", "take 0"]),
        ("print(json.dumps({'move': 'take 99'}), flush=True)", ["illegal move", "take 99"]),
    ],
)
def test_a_fault_is_reported_with_the_view(program, body, words):
    message = failure_of(ProcessBot(program(body), RULES))
    assert all(word in message for word in words)
    assert len(message) < 6000


def test_a_program_that_hangs_is_reported_and_ended(program, monkeypatch):
    monkeypatch.setattr(command, "START_UP", 0)
    monkeypatch.setattr(command, "GRACE", 0.1)
    bot = ProcessBot(program("time.sleep(600)"), RULES, timeout=0.2)
    process = bot._running()._process
    assert "no answer in 0.2 seconds" in failure_of(bot)
    assert process.poll() is not None


def test_a_flood_on_stderr_blocks_nothing(program):
    noisy = program(f"sys.stderr.write('x' * 300_000); {LAST_MOVE}")
    assert evaluate(f"cmd:{noisy}", "heuristic", RULES, deals=4).deals == 4


def test_arguments_never_reach_a_shell(program):
    echo = program("print(sys.argv[1:], flush=True)", "$HOME;", "*")
    assert "['$HOME;', '*']" in failure_of(ProcessBot(echo, RULES))


@pytest.mark.parametrize("text", ["", "  ", "no-such-golf-bot", "no-such-golf-bot 'open"])
def test_a_command_that_cannot_start_is_refused(text):
    with pytest.raises(BotError, match="cmd:"):
        evaluate(f"cmd:{text}", "heuristic", RULES, deals=2)


def test_a_copy_starts_its_own_program(program):
    with ProcessBot(program(LAST_MOVE), RULES) as bot:
        expected = evaluate(bot, deals=4)
        with pickle.loads(pickle.dumps(bot)) as copy:
            assert evaluate(copy, deals=4) == expected
        assert evaluate(bot, deals=4) == expected
