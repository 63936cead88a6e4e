"""The match on disk."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from golf_agents import load
from golf_agents.play.match import Match
from golf_agents.play.scene import Stage
from golf_env import VARIANTS, load_rules, read_records
from playing import finish_deal, finish_match, let_bots_play

SAMPLE = Path(__file__).parents[2] / "released" / "v2" / "match.json"


def into_deal_two(seated):
    finish_deal(seated.match)
    seated.advance()
    let_bots_play(seated.match)
    seated.play(seated.match.hint().move)
    return seated


@pytest.fixture
def stored(sitting, lineup, state_folder):
    """The file of a match that was left in its second deal."""
    into_deal_two(sitting(lineup())).close()
    (path,) = state_folder.glob("*.json")
    return path


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_match_goes_on_as_if_it_had_never_stopped(sitting, lineup, variant):
    command = lineup(variant, seed=None, deals=3, points_limit=None, max_rounds=4)
    first = into_deal_two(sitting(command))
    first.close()
    second = sitting(command)
    assert (second.match.id, second.match.step) == (first.match.id, first.match.step)
    assert second.match.scene() == first.match.scene()
    assert finish_match(second.match) == finish_match(first.match)
    assert second.match.records == first.match.records


def test_the_stored_sample_goes_on(sitting, lineup, state_folder):
    state_folder.mkdir(parents=True)
    shutil.copy(SAMPLE, state_folder)
    scene = sitting(lineup(), any_game=True).match.scene()
    assert (scene.progress, [seat.total for seat in scene.seats]) == ("Deal 2, to 101 points", [0, 20])
    assert scene.prompt == "Choose which of Bot 1's cards you get."


def test_the_stored_sample_with_a_number_for_its_difficulty_goes_on(sitting, lineup, state_folder):
    state_folder.mkdir(parents=True)
    shutil.copy(SAMPLE.parents[1] / "v3" / "match.json", state_folder)
    seated = sitting(lineup(), any_game=True)
    assert (seated.resumed, seated.lineup.difficulty) == (True, 0.4)
    finish_deal(seated.match)


def test_a_levels_number_is_that_level(lineup):
    assert replace(lineup(), difficulty="0.25") == replace(lineup(), difficulty="Easy")
    assert replace(lineup(), difficulty=0.5).difficulty == "medium"


def test_only_the_time_at_the_table_counts_towards_a_time_limit():
    rules, now = load_rules("knock4", time_limit=100), [0]
    bot = load("heuristic", rules)
    first, second = (Match(rules, [bot], bot, seed=0, clock=lambda: now[0]) for _ in range(2))
    now[0] = 60
    finish_deal(first)
    progress, now[0] = first.progress(), 0
    second.catch_up(progress)
    second.advance()
    now[0] = 40
    assert finish_deal(second).stage == Stage.MATCH_OVER


def test_two_commands_never_share_a_match(sitting, lineup, stored, state_folder):
    first, second = sitting(lineup()), sitting(lineup())
    assert (first.resumed, second.resumed) == (True, False)
    before = stored.read_bytes()
    second.play("flip 0")
    assert stored.read_bytes() == before
    assert len(list(state_folder.glob("*.json"))) == 2


def test_other_options_start_another_match_and_lose_none(sitting, lineup, stored):
    assert not sitting(lineup("knock4")).resumed
    assert not sitting(lineup(), resume=False).resumed
    assert sitting(lineup("knock4"), any_game=True).match.id == stored.stem


def test_a_finished_match_leaves_its_record_and_is_not_offered_again(sitting, lineup, state_folder):
    seated = sitting(lineup("knock4", deals=2))
    finish_match(into_deal_two(seated).match)
    seated.save()
    assert list(state_folder.iterdir()) == [seated.record_path]
    assert list(read_records(seated.record_path)) == seated.match.records


def changed(part, **fields):
    def change(text):
        content = json.loads(text)
        content[part] |= fields
        return json.dumps(content)

    return change


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[: len(text) // 2],
        lambda text: "[" * 100_000,
        lambda text: text.replace('"draw"', '"knock"', 1),
        changed("progress", seed=2),
        changed("progress", seed=-1),
        changed("progress", seconds=float("nan")),
        changed("progress", deals=[]),
        changed("settings", rules={"base": "poker"}),
        changed("settings", opponents=[]),
        changed("settings", seat=9),
    ],
)
def test_a_damaged_file_is_set_aside_with_a_notice(sitting, lineup, stored, damage):
    stored.write_text(content := damage(stored.read_text()))
    with pytest.warns(UserWarning, match="is damaged"):
        seated = sitting(lineup())
    assert not seated.resumed
    assert "set aside" in seated.news[0]
    assert not stored.exists()
    assert stored.with_suffix(".damaged").read_text() == content


def test_a_newer_file_is_left_alone(sitting, lineup, stored):
    stored.write_text('{"version": 99}')
    with pytest.warns(UserWarning, match="newer golf-env"):
        assert not sitting(lineup()).resumed
    assert stored.exists()


@pytest.mark.filterwarnings("ignore:.*is damaged")
@pytest.mark.parametrize("name", ["cmd:bot", "py:bots:make", "sample:CMD:bot", "bot.onnx"])
@pytest.mark.parametrize("role", ["opponents", "coach"])
def test_a_file_never_decides_what_is_run(sitting, lineup, stored, monkeypatch, name, role):
    text = stored.read_text()
    for part in ("command", "settings"):
        text = changed(part, **{role: [name] if role == "opponents" else name})(text)
    stored.write_text(text)
    loaded = set()
    monkeypatch.setattr(
        "golf_agents.play.lineup.load", lambda bot, *args, **_: loaded.add(bot) or load("random", *args)
    )
    assert not sitting(lineup(), any_game=True).resumed
    assert loaded == {"heuristic"}


def test_a_game_chosen_later_goes_on_under_the_same_command(sitting, lineup):
    first = sitting(lineup())
    first.start(replace(lineup(deals=2), difficulty=0.4))
    first.save()
    first.close()
    assert sitting(lineup()).lineup == first.lineup


def test_play_goes_on_where_nothing_can_be_saved(sitting, lineup, state_folder):
    state_folder.parent.write_text("a file where the folder should be")
    seated = sitting(lineup())
    with pytest.warns(UserWarning, match="not being saved"):
        seated.play("flip 0")
    assert "cannot be saved" in seated.news[0]
    assert len(seated.match.scene().events) == 1
