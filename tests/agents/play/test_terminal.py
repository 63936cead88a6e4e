import io
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from golf_agents.cli import build
from golf_agents.play.entry import read_entry
from golf_agents.play.terminal import Terminal
from golf_env import VARIANTS, GolfError, IllegalMoveError

ALWAYS_THE_HINT = "auto\n" * 400
TURN = ["flip 1", "take 0", "take 11", "draw", "knock"]


def golf_play(*options, typed="", columns=80, charset="utf-8"):
    runner = CliRunner(charset=charset, env={"COLUMNS": str(columns)})
    arguments = ["play", "--vs", "heuristic", "--seed", "1", *options]
    result = runner.invoke(build(), arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("variant", VARIANTS)
def test_piped_input_plays_a_whole_match(variant):
    output = golf_play("--rules", variant, "--deals", "2", typed=ALWAYS_THE_HINT)
    assert "Deal 2 of 2" in output
    assert "the match with" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("take 0", "take 0"),
        ("  T11\r\n", "take 11"),
        ("f", "flip 1"),
        ("d", "draw"),
        ("h", "hint"),
        ("?", "help"),
        ("exit", "quit"),
    ],
)
def test_a_move_may_be_shortened(line, meaning):
    assert read_entry(line, TURN) == meaning


def test_a_slot_alone_is_enough_where_one_verb_takes_slots():
    assert read_entry("2", ["place 1", "place 2", "discard"]) == "place 2"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("tkae 0", "did you mean 'take'"),
        ("take 5", "slot 0 or 11"),
        ("take", "slot 0 or 11"),
        ("0", "flip 0 or take 0"),
        ("pass", "cannot pass now"),
        ("draw 2", "without a slot"),
        ("", "or help"),
        ("take " + "9" * 5000, "or help"),
    ],
    ids=lambda text: text[:12],
)
def test_a_typo_gets_advice(line, advice):
    with pytest.raises(IllegalMoveError, match=advice):
        read_entry(line, TURN)


def test_typos_and_commands_cost_no_move():
    typed = b"[/bold]\n\xff\xfe\nflip 9\nhelp\nrules\nscores\nhint\nflip 4\nquit\n"
    output = golf_play(typed=typed)
    assert "The bot would turn up your" in output
    assert output.count("You turned up") == 1
    assert "(bottom centre)" in output


def test_the_end_of_input_leaves_with_the_scorecard():
    ending = golf_play().partition("You left the match.")[2]
    assert "Total" in ending


def test_ctrl_c_leaves_with_the_scorecard(lineup, monkeypatch, capsys):
    class Interrupted(io.StringIO):
        def readline(self):
            raise KeyboardInterrupt

    monkeypatch.setattr(sys, "stdin", Interrupted())
    Terminal(lineup().start(), pace=0).run()
    assert "Total" in capsys.readouterr().out.partition("You left the match.")[2]


@pytest.mark.parametrize("columns", [20, 40])
def test_a_wide_grid_fits_a_narrow_window_without_unicode(tmp_path, columns):
    rules = tmp_path / "wide.yaml"
    rules.write_text("base: eight\nrows: 2\ncolumns: 6\ndeals: 1\n", encoding="utf-8")
    output = golf_play("--rules", str(rules), typed=ALWAYS_THE_HINT, columns=columns, charset="ascii")
    assert "?" not in output
    assert max(len(line) for line in output.splitlines() if ">" not in line) <= columns
    assert "Total" in output


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rules", "clasic6"], "classic6"),
        (["--players", "30"], "players"),
        (["--deals", "0"], "deals"),
        (["--difficulty", "hrad"], "hard"),
        (["--pace", "nan"], "pace"),
        (["--port", "9000"], "add --web"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(options, message):
    with pytest.raises(GolfError, match=message):
        golf_play(*options)


def test_the_terminal_needs_neither_torch_nor_a_web_server():
    program = (
        "import sys; sys.modules.update(torch=None, fastapi=None, uvicorn=None);"
        "from golf_agents.cli import main; main()"
    )
    played = subprocess.run(
        [sys.executable, "-c", program, "play", "--rules", "knock4", "--deals", "1"],
        input=ALWAYS_THE_HINT,
        capture_output=True,
        encoding="ascii",
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
    )
    assert played.returncode == 0, played.stderr
    assert "the match with" in played.stdout
