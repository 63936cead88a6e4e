"""What a bot makes of the views that apps send: spellings, rules, and views that cannot be."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frontends import CLASSIC6, leaky, least, picked_up, positions, small_bot, without
from golf_agents import Answer, BotError, load
from golf_env import GolfError, ViewError

OWN, OTHER = CLASSIC6["hands"]
KNOCK4 = {"rules": "knock4", "seat": 0, "hands": [[None, None, "9", "2"], [None] * 4], "discards": ["A"]}
KNOCK6 = {**KNOCK4, "rules": "knock6", "hands": [["3", "4", "5", None, None, None], [None] * 6]}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return small_bot(tmp_path_factory.mktemp("bots"), "classic6")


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


@pytest.mark.parametrize(
    "hand",
    [
        ["q", None, None, 7, None, None],
        ["Q♠", None, None, "7h", None, None],
        [12, {}, {"card": None}, 7.0, None, None],
        [{"card": "QD", "id": 31}, None, None, {"card": np.int64(7), "face_up": 1}, None, None],
    ],
)
def test_the_spelling_of_ranks_and_slots_changes_nothing(trained, hand):
    assert trained.answer({**CLASSIC6, "hands": [hand, OTHER], "discards": [13]}) == trained.answer(CLASSIC6)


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


@pytest.mark.parametrize(
    ("view", "start"),
    [
        ([], "view: should be an object"),
        (without(CLASSIC6, "seat"), "seat: missing"),
        (without(CLASSIC6, "discards"), "discards: missing"),
        ({**CLASSIC6, "seat": 2}, "seat: 2, but"),
        ({**CLASSIC6, "seat": True}, "seat: should be a whole number"),
        ({**CLASSIC6, "hands": [OWN]}, "hands: has 1, but"),
        ({**CLASSIC6, "hands": [OWN, OTHER[:4]]}, "hands[1]: has 4 slots"),
        ({**CLASSIC6, "hands": [OWN, ["K"] * 4 + [None] * 2]}, "hands and discards: 5 cards are K"),
        ({**CLASSIC6, "hands": [OWN, ["X", *OTHER[1:]]]}, "hands[1][0]: 'X' is not a rank"),
        ({**CLASSIC6, "hands": [OWN, [["K"], *OTHER[1:]]]}, "hands[1][0]: should be a rank"),
        ({**CLASSIC6, "hands": [OWN, [{"face_up": True}, *OTHER[1:]]]}, "hands[1][0].card: missing"),
        ({**CLASSIC6, "hands": [OWN, [{"locked": True}, *OTHER[1:]]]}, "hands[1][0].locked: "),
        (
            {**CLASSIC6, "hands": [OWN, [{"card": 3, "faceUp": 0}, *OTHER[1:]]]},
            "hands[1][0]: 'faceUp' is not",
        ),
        ({**CLASSIC6, "hands": [OWN, [{"rank": 3}, *OTHER[1:]]]}, "hands[1][0]: give the rank"),
        ({**CLASSIC6, "hands": [[1, 2, 3, 4, 5, 6], OTHER]}, "hands[0]: every card is face up"),
        ({**CLASSIC6, "discards": []}, "discards: empty"),
        ({**CLASSIC6, "discards": [None]}, "discards[0]: null"),
        ({**CLASSIC6, "discards": "K"}, "discards: should be a valid list"),
        ({**CLASSIC6, "discards": [2, 3, 4, 6, 8, 9, 10, 11, 13] * 4 + [1, 5] * 3}, "discards: too many"),
        ({**CLASSIC6, "discards": ["K"] * 4, "drawn": "K"}, "discards and drawn: 5 cards are K"),
        ({**CLASSIC6, "drawnCard": "K"}, "view: 'drawnCard' is not a field; did you mean 'drawn'?"),
        ({**CLASSIC6, "phase": "drawn"}, "drawn: missing"),
        ({**CLASSIC6, "legal": ["place 0"]}, "drawn: missing"),
        ({**CLASSIC6, "phase": "turn", "drawn": 3}, "phase: 'turn', but"),
        ({**CLASSIC6, "phase": "flip"}, "phase: 'flip', but"),
        ({**CLASSIC6, "phase": "opening"}, "phase: 'opening', but"),
        ({**CLASSIC6, "closer": 0}, "closer: seat 0 has closed"),
        ({**CLASSIC6, "closer": 5}, "closer: 5, but"),
        ({**CLASSIC6, "totals": [0, "3"]}, "totals[1]: should be a whole number"),
        ({**CLASSIC6, "history": [{"seat": False, "move": "draw"}]}, "history[0].seat: should be"),
        ({**CLASSIC6, "hands": [OWN, [{"public": "no"}, *OTHER[1:]]]}, "hands[1][0].public: should be"),
        ({**CLASSIC6, "stock": 41}, "stock: 41, but"),
        ({**CLASSIC6, "legal": []}, "legal: empty"),
        ({**CLASSIC6, "legal": ["take 6"]}, "legal[0]: 'take 6' is not a move"),
        ({**CLASSIC6, "legal": ["draw", "knock"]}, "legal: these rules do not allow knock"),
        ({**CLASSIC6, "history": [{"seat": 4, "move": "draw"}]}, "history[0].seat: "),
        ({**CLASSIC6, "rules": "clasic6"}, "rules: 'clasic6' is unknown; did you mean 'classic6'?"),
        ({**KNOCK4, "stall": 0, "closer": 1}, "closer: seat 1 has closed"),
        ({**KNOCK4, "drawn": 3, "legal": ["discard"]}, "drawn: these rules have no draw"),
        (KNOCK4, "stall: missing"),
        (KNOCK6, "locked, looked_at, stall: missing"),
        ({**KNOCK6, "stall": 0}, "locked: missing"),
    ],
)
def test_an_impossible_or_open_view_gets_an_error_that_names_the_field(view, start):
    with pytest.raises(ViewError, match=f"^{re.escape(start)}"):
        load("heuristic", "classic6").move(view)


SAMPLES = [p.view for rules in ("knock6", "classic4", "eight", "locked6") for p in positions(rules, 40)][::4]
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
