"""What a bot makes of the views that apps send: spellings, rules, and views that cannot be."""

import re
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frontends import CASES, CLASSIC6, leaky, least, picked_up, positions, small_bot, small_bot_file
from golf_agents import Answer, BotError, load
from golf_env import VARIANTS, GolfError, ViewError

KINGS_COUNT = {"base": "classic6", "values": {"K": 10}}
OWN, OTHER = CLASSIC6["hands"]
KNOCK4 = {"rules": "knock4", "seat": 0, "hands": [[None, None, "9", "2"], [None] * 4], "discards": ["A"]}
KNOCK6 = {**KNOCK4, "rules": "knock6", "hands": [["3", "4", "5", None, None, None], [None] * 6]}


@pytest.fixture(scope="module")
def bots(tmp_path_factory):
    return cache(partial(small_bot, tmp_path_factory.mktemp("bots")))


@pytest.fixture
def trained(bots):
    return bots("classic6")


def test_an_answer_has_the_move_its_parts_every_legal_moves_probability_and_the_margin(trained):
    answer = trained.answer({**CLASSIC6, "legal": ["take 3", "TAKE  4"]})
    assert list(answer.probabilities) == ["take 3", "take 4"]
    assert sum(answer.probabilities.values()) == pytest.approx(1)
    assert (
        answer.move
        == f"{answer.verb} {answer.slot}"
        == max(answer.probabilities, key=answer.probabilities.get)
    )
    assert isinstance(answer.margin, float)


def test_the_heuristic_puts_a_king_in_place_of_a_queen():
    answer = load("heuristic", "classic6").answer(CLASSIC6)
    assert (answer.move, answer.verb, answer.slot, answer.margin) == ("take 0", "take", 0, None)


@pytest.mark.filterwarnings("ignore:.*trained for other rules")
@pytest.mark.parametrize("case", [case for case in CASES if not case.error])
def test_a_view_as_an_app_holds_it_gets_the_answer_of_the_plain_one(bots, case):
    bot = bots(case.variant)
    answer = bot.answer(case.view)
    assert replace(answer, warnings=[]) == replace(bot.answer(case.means), warnings=[])
    assert [text.startswith(case.warning) for text in answer.warnings] == ([True] if case.warning else [])
    assert ("warnings" in answer.as_json()) == bool(case.warning)


def test_numpys_numbers_and_tuples_are_taken(trained):
    hand = ("Q", None, None, {"card": np.int64(7), "face_up": 1}, None, None)
    assert trained.answer({**CLASSIC6, "seat": np.int64(0), "hands": (hand, OTHER)}) == trained.answer(
        CLASSIC6
    )


def test_the_answer_to_a_target_move_names_the_seat():
    hands = [[None] * 4, [None] * 4, [3, 12, None, None]]
    view = {"seat": 2, "hands": hands, "discards": [9], "legal": ["target 2"]}
    answer = load("random", "cabo").answer(view).as_json()
    assert (answer["move"], answer["slot"], answer["target"]) == ("target 2", None, 1)
    assert "target" not in load("random", "cabo").answer({**view, "legal": ["skip"]}).as_json()


def test_an_easy_bot_keeps_the_warning_of_other_rules(tmp_path):
    with pytest.warns(UserWarning, match="value of K"):
        bot = load(small_bot_file(tmp_path, "classic6"), KINGS_COUNT, difficulty="easy")
    assert "value of K" in bot.answer(CLASSIC6).warnings[0]
    with pytest.raises(ViewError, match=r"(?s)^rules: .*value of K"):
        bot.move({**CLASSIC6, "strict": True})


@pytest.mark.parametrize("difficulty", ["hard", "easy"])
def test_a_file_refuses_a_view_of_another_game_and_champion_plays_it(tmp_path, difficulty):
    view = {**CLASSIC6, "rules": KINGS_COUNT}
    for name in (small_bot_file(tmp_path, "classic6"), "champion:classic6"):
        with pytest.raises(BotError, match=r"(?s)^rules: .*value of K.*golf export champion --rules"):
            load(name, difficulty=difficulty).move(view)
    assert load("champion", "classic6", difficulty=difficulty).answer(view).warnings == []


@pytest.mark.parametrize("rules", VARIANTS)
def test_the_engines_own_views_pass_under_strict(rules):
    views = [{**position.view, "strict": True} for position in positions(rules, 120)][::3]
    assert [answer.warnings for answer in load("random").answers(views)] == [[]] * len(views)


def test_numbers_are_themselves_where_the_deck_has_them():
    view = {
        "rules": "eight",
        "seat": 0,
        "hands": [[12, 1, *[None] * 6], [0, "T", *[None] * 6]],
        "discards": [-5],
    }
    assert load("heuristic").move(view) == "take 0"


@pytest.mark.parametrize("rules", ["classic6", "classic4", "knock6"])
def test_unseen_ranks_never_change_an_answer(tmp_path, rules):
    bot, games = small_bot(tmp_path, rules), list(positions(rules, 40))
    assert bot.answers([leaky(p.view, p.cards) for p in games]) == bot.answers([p.view for p in games])


@pytest.mark.parametrize("name", ["random", "heuristic", "search"])
@pytest.mark.parametrize("rules", ["knock6", "eight"])
def test_the_answer_is_one_of_any_part_of_the_legal_moves(name, rules):
    bot, random = load(name, rules, difficulty="easy", seed=0), np.random.default_rng(0)
    for position in positions(rules, 12 if name == "search" else 100):
        legal = position.view["legal"]
        part = random.permutation(legal)[: random.integers(1, len(legal) + 1)].tolist()
        assert bot.move({**least(position.view), "legal": part}) in part


def test_a_picked_up_discard_is_placed_where_it_would_be_taken():
    view = {**KNOCK4, "legal": ["take 0", "take 1", "take 2", "take 3"]}
    bot = load("heuristic")
    assert (bot.move(view), bot.move(picked_up(view))) == ("take 2", "place 2")
    assert list(bot.answer(picked_up(view)).probabilities) == picked_up(view)["legal"]


def test_the_opening_is_inferred_from_the_cards():
    bot = load("heuristic")
    classic6 = {**CLASSIC6, "rules": "classic6", "hands": [["Q", *[None] * 5], OTHER]}
    knock6 = {**KNOCK6, "hands": [["Q", *[None] * 5], [None] * 6]}
    assert list(bot.answer(classic6).probabilities) == [f"flip {slot}" for slot in range(1, 6)]
    assert list(bot.answer(knock6).probabilities) == [f"peek {slot}" for slot in range(1, 6)]


def test_the_number_of_players_is_the_number_of_hands():
    eight_kings = [["K", "K", *[None] * 4]] * 4
    bot, view = load("heuristic", "classic6"), {**CLASSIC6, "discards": ["2"]}
    assert bot.move({**view, "hands": [*eight_kings, OTHER]}).startswith("take")
    with pytest.raises(ViewError, match="8 cards are K, but the deck has 4"):
        bot.move({**view, "hands": eight_kings})


def test_the_views_rules_win_over_the_bots():
    bot = load("heuristic", "classic6")
    assert bot.move({**KNOCK4, "stall": 0}) == "take 2"
    assert bot.move({**CLASSIC6, "rules": {"base": "classic6", "values": {"K": 20}}}) == "draw"
    assert bot.move(CLASSIC6) == "take 0"


def test_a_bot_without_rules_asks_for_them():
    with pytest.raises(BotError, match=r"^rules: missing"):
        load("heuristic").move(CLASSIC6)


def test_a_view_cannot_name_a_file(tmp_path):
    path = tmp_path / "house.yaml"
    path.write_text("base: classic6", encoding="utf-8")
    assert load("heuristic", path).move(CLASSIC6) == "take 0"
    for rules in (str(path), path, {"base": str(path)}):
        with pytest.raises(ViewError, match=r"^rules: "):
            load("heuristic", "classic6").move({**CLASSIC6, "rules": rules})


@pytest.mark.filterwarnings("ignore:.*trained for other rules")
@pytest.mark.parametrize("case", [case for case in CASES if case.error], ids=lambda case: case.error)
def test_an_impossible_or_open_view_gets_an_error_that_names_the_field(bots, case):
    kind = (ViewError, BotError) if case.error == "rules: " else ViewError
    with pytest.raises(kind, match=f"^{re.escape(case.error)}"):
        bots(case.variant).move(case.view)


SAMPLES = [
    p.view
    for rules in ("knock6", "classic4", "eight", "locked6", "skyjo", "cabo")
    for p in positions(rules, 40)
][::4]
ODD_VALUES = st.recursive(
    st.sampled_from(
        [None, True, False, 0, 1, 2, -1, 10**30, float("nan"), "", "K", "flip", "take 0", "\ud800"]
    ),
    lambda values: st.lists(values, max_size=4) | st.dictionaries(st.sampled_from(["card", "base"]), values),
    max_leaves=4,
)


def changed(content, data):
    """`content` with one part, at any depth, replaced or removed."""
    if not content or not isinstance(content, dict | list) or data.draw(st.integers(0, 5)) == 5:
        return data.draw(ODD_VALUES)
    content = content.copy()
    key = data.draw(st.sampled_from(list(content) if isinstance(content, dict) else range(len(content))))
    if data.draw(st.integers(0, 3)) == 3:
        del content[key]
    else:
        content[key] = changed(content[key], data)
    return content


@settings(max_examples=200)
@given(st.integers(0, len(SAMPLES) - 1), st.data())
def test_a_damaged_view_gets_an_answer_or_a_clear_error(index, data):
    (answer,) = load("heuristic").answers([changed(changed(SAMPLES[index], data), data)])
    assert isinstance(answer, GolfError) or (
        isinstance(answer, Answer) and answer.move in answer.probabilities
    )
