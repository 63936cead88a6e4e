import io
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from golf_agents.cli import build
from golf_agents.play.entry import read_entry
from golf_agents.play.terminal import Terminal
from golf_env import VARIANTS, GolfError, IllegalMoveError, read_records
from playing import deal_prepared

ALWAYS_THE_HINT = "auto\n" * 400
TURN = ["flip 1", "take 0", "take 11", "draw", "knock"]


def golf_play(*options, typed="", columns=80, charset="utf-8"):
    runner = CliRunner(charset=charset, env={"COLUMNS": str(columns)})
    arguments = ["play", "--vs", "heuristic", "--seed", "1", "--no-review", *options]
    result = runner.invoke(build(), arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("variant", VARIANTS)
def test_piped_input_plays_a_whole_match(variant):
    output = golf_play("--rules", variant, "--deals", "2", "--players", "2", typed=ALWAYS_THE_HINT)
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
    assert "The coach would turn up your" in output
    assert output.count("You turned up") == 1
    assert "(bottom centre)" in output


def test_the_end_of_input_leaves_with_the_scorecard():
    ending = golf_play().partition("You left the match.")[2]
    assert "Total" in ending


def test_ctrl_c_leaves_with_the_scorecard(sitting, lineup, monkeypatch, capsys):
    class Interrupted(io.StringIO):
        def readline(self):
            raise KeyboardInterrupt

    monkeypatch.setattr(sys, "stdin", Interrupted())
    Terminal(sitting(lineup()), pace=0).run()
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
        [sys.executable, "-c", program, "play", "--rules", "knock4", "--deals", "1", "--no-review"],
        input=ALWAYS_THE_HINT,
        capture_output=True,
        encoding="ascii",
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
    )
    assert played.returncode == 0, played.stderr
    assert "the match with" in played.stdout


def played(sitting, typed, monkeypatch, capsys, **options):
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    Terminal(sitting, pace=0, **{"reviews": False} | options).run()
    return capsys.readouterr().out


@pytest.mark.parametrize("answer", ["y", "", " YES\r"])
def test_an_unfinished_match_is_offered_and_goes_on(answer):
    golf_play(typed="flip 4\nquit\n")
    output = golf_play(typed=f"{answer}\n")
    assert "You turned up" in output
    assert "Choose 1 card to turn up" in output


def test_declining_ends_the_unfinished_match(state_folder):
    golf_play(typed="flip 4\nquit\n")
    assert "Choose 2 cards to turn up" in golf_play(typed="n\n")
    assert not list(state_folder.iterdir())


def test_a_script_plays_the_same_whatever_match_is_kept(state_folder):
    assert golf_play(typed="flip 4\nquit\n") == golf_play(typed="flip 4\nquit\n")
    assert len(list(state_folder.glob("*.json"))) == 2


def test_save_writes_the_finished_deals_as_records(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    output = golf_play("--rules", "knock4", typed="save\nknock\nsave\n")
    assert "nothing to save until a deal is over" in output
    (record,) = read_records(output.partition("golf review ")[2].split()[0])
    assert (record.moves, record.bots) == (["knock"], ["person", "heuristic"])


def test_a_deal_ends_with_the_players_costliest_move(sitting, lineup, monkeypatch, capsys):
    seated = sitting(lineup("knock4"))
    deal_prepared(seated.match, "5 5 K K 2 2 3 3 A")
    output = " ".join(played(seated, "knock\n", monkeypatch, capsys, reviews=True).split())
    assert "In round 1 you chose to knock. To take the ace in place of your bottom" in output
    assert "You had ░░ ░░ | (K) (K); pile A" in output


def test_powers_and_sets_are_typed_and_drawn(sitting, lineup, monkeypatch, capsys):
    seated = sitting(lineup("cabo", players=2))
    deal_prepared(seated.match, "5 5 6 7 1 1 2 2 13 9 13")
    output = played(seated, "0\n1\ndraw\ndiscard\nt2\nt1\n3\nmark 0\ntake 1\n", monkeypatch, capsys)
    assert "Type target with bot 1." in output
    assert "You looked at Bot 1's right card: a 2." in output
    assert "in place of a set of 5s (left and centre-left)." in output
    for mark in ("─1┐", "!┐", "  ..  "):
        assert mark in output
