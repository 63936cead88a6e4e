"""No command replaces what it could not make again, and a stopped one gives what it has."""

import json
import signal
import sys
from dataclasses import asdict, replace

import pytest
from typer.testing import CliRunner

from golf_agents import evaluate, from_function, load
from golf_agents.arena import seatings
from golf_agents.cli import build
from golf_agents.cli import review as review_command
from golf_agents.tournament import files, play_tournament
from golf_env import GolfError, Record, load_rules, read_records
from golf_env.rules import model
from small_runs import GOLF, start, wait_until

EVAL = ("eval", "random", "--rules", "knock4")


def golf(*words):
    return CliRunner().invoke(build(), list(map(str, words)), catch_exceptions=False)


def stop_at(monkeypatch, owner, name, call):
    """Ctrl-C comes in that call of a function, counted from 1."""
    real, calls = getattr(owner, name), iter(range(1, 10**9))

    def stopping(*arguments, **options):
        if next(calls) == call:
            raise KeyboardInterrupt
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, stopping)


@pytest.fixture
def games(tmp_path):
    evaluate("random", "random", "knock4", deals=4, record=tmp_path / "games.jsonl")
    return tmp_path / "games.jsonl"


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(seatings, "TABLES_AT_ONCE", 8)


@pytest.mark.parametrize(
    "line",
    [
        lambda record: replace(record, bots=["person", "champion"], deck_id="0a1b2c3d4e5f6a7b-0").as_line(),
        lambda record: replace(record, bots=["cmd:python ask_me.py", "random"]).as_line(),
        lambda record: replace(record, bots=["runs/gone", "random"]).as_line(),
        lambda record: replace(record, deck_id="tuesday").as_line(),
        lambda record: record.as_line().replace("{", '{"note":"a fine knock",', 1),
        lambda record: "base: knock4\n",
    ],
)
@pytest.mark.parametrize("deals", [2, 8])
def test_a_recording_replaces_what_cannot_be_played_again_only_if_told_to(games, line, deals):
    games.write_bytes(precious := games.read_bytes() + line(next(read_records(games))).encode())
    with pytest.raises(GolfError, match="--overwrite"):
        golf(*EVAL, "--vs", "random", "--deals", deals, "--record", games)
    assert [path.read_bytes() for path in games.parent.iterdir()] == [precious]
    golf(*EVAL, "--deals", 2, "--record", games, "--overwrite")
    assert len(list(read_records(games))) == 2


def test_a_recording_replaces_deals_of_built_in_bots_and_deals_that_it_repeats(games):
    mine = from_function(lambda view: view["legal"][-1])
    for deals in (2, 2, 6):
        evaluate(mine, "heuristic", "knock4", deals=deals, record=games)
        assert len(list(read_records(games))) == deals


def test_a_file_that_appears_during_play_stays(tmp_path):
    path = tmp_path / "games.jsonl"
    with pytest.warns(UserWarning, match="games-2.jsonl"):
        evaluate(
            "random", "random", "knock4", deals=2, record=path, progress=lambda *_: path.write_bytes(b"mine")
        )
    assert (path.read_bytes(), len(list(read_records(tmp_path / "games-2.jsonl")))) == (b"mine", 2)
    (tmp_path / "ratings.csv").write_bytes(b"mine")
    files.write_files(play_tournament(["random"] * 2, "knock4", deals=2), tmp_path)
    assert (tmp_path / "ratings.csv").read_bytes() == b"mine" and (tmp_path / "newer/ratings.csv").exists()


def test_an_export_replaces_another_bot_only_if_told_to(tmp_path):
    out = tmp_path / "bot.onnx"
    for _ in range(2):
        golf("export", "champion", "--rules", "knock4", "--out", out)
    with pytest.raises(GolfError, match="--overwrite"):
        golf("export", "champion", "--rules", "classic4", "--out", out)
    assert load(out).rules.base == "knock4"
    golf("export", "champion", "--rules", "classic4", "--out", out, "--overwrite")
    assert load(out).rules.base == "classic4"


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize(("unit", "call"), [("deals", 20), ("matches", 300)])
def test_a_stopped_evaluation_is_that_of_its_whole_batches(tmp_path, monkeypatch, unit, call):
    expected = evaluate("random", "heuristic", "knock4", record=tmp_path / "whole", **{unit: 16})
    stop_at(monkeypatch, Record, "of", call)
    stopped = golf(*EVAL, f"--{unit}", 1000, "--record", tmp_path / "part", "--json")
    assert stopped.exit_code == 130
    assert (asdict(expected) | {"partial": True}).items() <= json.loads(stopped.stdout).items()
    assert (tmp_path / "part").read_bytes() == (tmp_path / "whole").read_bytes()


@pytest.mark.usefixtures("small_batches")
def test_a_stop_that_a_library_wraps_in_its_own_error_is_still_a_stop(tmp_path, monkeypatch):
    rules, real, calls = load_rules("knock4"), Record.as_line, iter(range(1, 10**9))

    def as_line(record):
        if next(calls) == 20:
            stop_at(monkeypatch, model, "variant_file", 1)
            rules.as_file()
        return real(record)

    monkeypatch.setattr(Record, "as_line", as_line)
    stopped = golf(*EVAL, "--deals", 1000, "--record", tmp_path / "part", "--json")
    assert (stopped.exit_code, json.loads(stopped.stdout)["deals"]) == (130, 16)
    assert len(list(read_records(tmp_path / "part"))) == 16


def test_a_stop_before_any_result_says_so_and_leaves_an_earlier_recording(games, monkeypatch):
    before = games.read_bytes()
    stop_at(monkeypatch, Record, "of", 2)
    stopped = golf(*EVAL, "--record", games)
    assert (stopped.exit_code, stopped.stdout, games.read_bytes()) == (130, "", before)
    assert "before there was any result" in stopped.stderr


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize(("call", "bots", "deals"), [(2, 2, 8), (3, 2, 8), (9, 3, 16)])
def test_a_stopped_tournament_is_a_smaller_whole_one(tmp_path, monkeypatch, call, bots, deals):
    words = ("tournament", "--rules", "knock4", "--json", "random", "heuristic", "random")
    expected = json.loads(golf(*words[: 4 + bots], "--deals", deals).stdout)
    stop_at(monkeypatch, seatings.Seatings, "play", call)
    stopped = golf(*words, "--deals", 1000, "--out", tmp_path)
    assert json.loads(stopped.stdout) == expected | {"partial": True}
    assert [path.name for path in tmp_path.iterdir()] == ["partial"]
    assert "Partial result" in (tmp_path / "partial" / "report.html").read_text(encoding="utf-8")


@pytest.mark.usefixtures("small_batches")
def test_pairings_that_take_turns_play_as_each_would_alone():
    standings = play_tournament(["heuristic", "random", "random"], "knock4", deals=40)
    alone = evaluate("heuristic", "random", "knock4", deals=40)
    assert standings.margins[0][1:] == pytest.approx([alone.margin] * 2)


def test_a_stopped_review_gives_the_deals_that_it_has_graded(games, monkeypatch):
    expected = json.loads(golf("review", games, "--deals", 1, "--json").stdout)
    stop_at(monkeypatch, review_command, "review_seats", 2)
    assert json.loads(golf("review", games, "--json").stdout) == expected | {"partial": True}
    stop_at(monkeypatch, review_command, "review_seats", 2)
    assert "the first 1 of 4 deals" in golf("review", games).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGTERM, pytest.param(signal.SIGINT, marks=pytest.mark.slow)])
def test_a_signal_gives_the_result_so_far(tmp_path, number):
    with start([*GOLF, *EVAL, "--deals", 10**9, "--record", tmp_path / "games.jsonl"]) as process:
        wait_until(lambda: any(path.read_bytes().count(b"\n") > 4096 for path in tmp_path.iterdir()), process)
        process.send_signal(number)
        output = process.communicate(timeout=60)[0]
    assert process.returncode == 128 + number
    deals = (tmp_path / "games.jsonl").read_bytes().count(b"\n")
    assert "Partial result" in output and f"{deals:,} deals" in output
