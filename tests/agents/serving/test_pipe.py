"""`golf serve --stdio`, and the command's options."""

import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from frontends import CASES, CLASSIC6, small_bot_file
from golf_agents import load
from golf_agents.bots.heuristic import HeuristicBot
from golf_agents.cli import build
from golf_agents.serving.pipe import MAX_LINE_BYTES
from golf_env import GolfError

LINE = json.dumps(CLASSIC6).encode()


def serve(lines, *arguments):
    lines = [line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines]
    result = CliRunner().invoke(
        build(), ["serve", "--stdio", *map(str, arguments)], input=b"\n".join(lines), catch_exceptions=False
    )
    assert result.exit_code == 0
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_every_line_gets_one_line_and_no_error_ends_the_loop():
    wrong = {
        b"": "not JSON",
        b"{": "not JSON",
        b"\xc3\x28 and more": "not UTF-8",
        b"[" * 200_000: "nested too deeply",
        b"9" * 5000: "not JSON",
        b"null": "should be an object",
        b" " * (2 * MAX_LINE_BYTES + 5): "over the limit",
        LINE.replace(b'"Q"', b'"\\ud800"'): "is not a rank",
    }
    lines = [line for bad in wrong for line in (bad, LINE)]
    replies = serve(lines, "heuristic", "--rules", "classic6")
    assert [reply["move"] for reply in replies[1::2]] == ["take 0"] * len(wrong)
    for reply, cause in zip(replies[::2], wrong.values(), strict=True):
        assert cause in reply["error"]


def test_it_refuses_the_views_that_python_refuses(tmp_path):
    cases = [
        case for case in CASES if case.error and case.variant == "classic6" and "strict" not in case.view
    ]
    replies = serve([case.view for case in cases], small_bot_file(tmp_path, "classic6"))
    for case, reply in zip(cases, replies, strict=True):
        assert reply["error"].startswith(case.error)


def test_a_byte_order_mark_and_windows_line_ends_are_read():
    replies = serve([b"\xef\xbb\xbf" + LINE + b"\r", LINE], "heuristic", "--rules", "classic6")
    assert replies == [load("heuristic", "classic6").answer(CLASSIC6).as_json()] * 2


def test_a_fault_in_a_bot_is_one_error_and_its_prints_stay_out_of_the_answers(monkeypatch):
    def fail(*_arguments):
        print("thinking")
        raise ZeroDivisionError

    monkeypatch.setattr(HeuristicBot, "choose", fail)
    replies = serve([LINE, LINE], "heuristic", "--rules", "classic6")
    assert ["ZeroDivisionError" in reply["error"] for reply in replies] == [True, True]


def test_the_champion_is_the_default_and_follows_each_views_rules():
    expected = load("champion:classic6").answer(CLASSIC6).as_json()
    with_rules, without_rules = serve([{**CLASSIC6, "rules": "classic6"}, CLASSIC6])
    assert with_rules == expected
    assert without_rules["error"].startswith("rules: missing")


def test_a_request_picks_among_the_bots_named_at_start_and_nothing_else(tmp_path):
    path = small_bot_file(tmp_path, "classic6")
    names = [None, "plain", "classic6", "heuristic", str(path), "cmd:python"]
    replies = serve(
        [{**CLASSIC6, "bot": name} for name in names], "plain=heuristic", path, "--rules", "classic6"
    )
    assert [reply["margin"] is None for reply in replies[:3]] == [True, True, False]
    assert all(reply["error"].startswith("bot: ") for reply in replies[3:])


def test_a_requests_difficulty_wins_over_the_option():
    views = [{**CLASSIC6, "discards": [rank]} for rank in range(1, 14)]
    levels = ("easy", "hard", 0.4)
    wanted = [
        [load("champion", "classic6", difficulty=level, seed=1).answer(view).probabilities for view in views]
        for level in levels
    ]
    lines = [view | sent for sent in ({}, {"difficulty": "hard"}, {"difficulty": 0.4}) for view in views]
    replies = serve(lines, "champion", "--rules", "classic6", "--difficulty", 0.25, "--seed", 1)
    assert wanted[0] != wanted[1] != wanted[2] != wanted[0]
    assert [reply["probabilities"] for reply in replies] == [*wanted[0], *wanted[1], *wanted[2]]


def test_a_requests_own_fields_are_read_in_any_case_and_never_ignored_when_misspelt():
    extras = [
        {"Bot": "Second", "DIFFICULTY": "Easy", "strict": True},
        {"bot": "second", "difficulty": "easy"},
        {"dificulty": "easy"},
        {"botName": "second"},
        {"dificulty": "hard"},
        {"is_bot": True, "bottom": 3},
    ]
    view = {**CLASSIC6, "legal": ["take 0", "take 1", "draw"]}
    cased, plain, misspelt, longer, harmless, own = serve(
        [view | extra for extra in extras], "heuristic", "second=champion", "--rules", "classic6"
    )
    assert cased["probabilities"] == plain["probabilities"] and plain["margin"] is not None
    assert misspelt["error"].endswith("did you mean 'difficulty'?")
    assert longer["error"].endswith("did you mean 'bot'?")
    assert harmless["warnings"] == ["'dificulty' is not a field; did you mean 'difficulty'?"]
    assert own == load("heuristic", "classic6").answer(view).as_json()


def test_sampling_repeats_with_a_seed(tmp_path):
    arguments = (small_bot_file(tmp_path, "classic6"), "--sample", "--seed", 3)
    replies = serve([LINE] * 30, *arguments)
    assert len({reply["move"] for reply in replies}) > 1
    assert serve([LINE] * 30, *arguments) == replies


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["random", "random"], "two bots would be called 'random'"),
        (["--port", 80], "--stdio uses no port"),
        (["--difficulty", "hrad"], "did you mean 'hard'"),
    ],
)
def test_wrong_options_are_refused(arguments, message):
    with pytest.raises(GolfError, match=message):
        serve([], *arguments)


def test_answers_are_flushed_at_once_and_notices_go_to_stderr():
    command = [sys.executable, "-c", "from golf_agents.cli import main; main()", "serve", "--stdio"]
    command.append("champion:classic6")
    house = {**CLASSIC6, "rules": {"base": "classic6", "max_rounds": 9}}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8") as server:
        print(json.dumps(house), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["verb"] == "take"
        rest, notices = server.communicate()
    assert (rest, server.returncode) == ("", 0)
    assert "trained for other rules" in notices
