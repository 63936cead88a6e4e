"""Worked examples of the options that no variant has. test_random_rules.py mixes them with all others."""

from hashlib import sha256

import pytest

import golf_env
from deals import played_out
from golf_env import VARIANTS, GolfError, Record, load_rules, new_state, score, state_from_view
from rulebook.game import Game

PEEKS = "peek 0, peek 1; peek 0, peek 1"
AT_ONCE = {"base": "classic4", "last_turn": False}
ROWS = {"base": "classic9", "clear_columns": True, "clear_rows": True, "opening_flips": 0, "flip_turn": True}
OTHER_NINE = "A 2 3 4 6 8 9 10 J"


def test_rules_without_these_options_keep_the_fingerprint_of_the_last_release():
    joined = "".join(load_rules(variant).fingerprint for variant in VARIANTS)
    assert sha256(joined.encode()).hexdigest()[:16] == "ee5b8eeb55a37e76"


def test_a_call_follows_each_turn_until_somebody_has_knocked():
    game = Game("cabo", "1 2 3 4 | 5 5 6 6", "13 7", knock_after_turn=True).play(PEEKS)
    assert "knock" not in game.legal
    assert game.play("draw, discard").phase == "peek"
    assert (game.play("skip").phase, game.mover, game.legal) == ("call", 0, ["knock", "skip"])
    assert game.play("skip; mark 0, take 2").phase == "call"
    assert game.play("knock; take 0").over


def test_a_turn_that_turns_the_last_card_up_has_no_call():
    rules = {"base": "classic4", "ends_by": "either", "flip_turn": True, "flip_slots": [0], "peek_slots": []}
    game = Game(rules, "A 2 3 4 | 5 6 7 8", knock_after_turn=True)
    game.play("flip 1, skip; flip 1, skip; flip 2, skip; flip 2, skip; flip 3")
    assert (game.mover, game.phase, game.view()["closer"]) == (1, "turn", 0)


def test_a_call_does_not_reset_the_stall_guard():
    game = Game("knock4", "A 2 3 4 | 5 6 7 8", knock_after_turn=True).play("take 2, skip; take 2, skip")
    assert game.slots_for("take") == [0, 1]


def test_an_empty_turn_changes_nothing_and_may_be_a_last_turn_but_not_follow_a_mark():
    game = Game("cabo", "1 2 3 4 | 5 5 6 6", "13", empty_turn=True).play(PEEKS)
    assert (game.play("skip").mover, game.pile) == (1, "13")
    assert "skip" not in game.play("mark 0").legal
    assert game.play("take 1; knock; skip").over


def test_a_cleared_column_can_complete_a_row_and_the_history_says_what_went():
    game = Game(ROWS, f"5 7 7 5 A 2 K 3 4 | {OTHER_NINE}", "Q Q Q Q Q 5")
    game.play("flip 0; draw, discard; flip 1; draw, discard; flip 2; draw, discard; flip 3; draw, discard")
    game.play("draw, place 6")
    assert (game.cards(0, seen_by=1), game.pile) == ("- - - - ? ? - ? ?", "Q Q Q Q Q K 5 5 5 7 7")
    view = game.view()
    went = [(each["slot"], each["card"]) for each in view["history"][-1]["cleared"]]
    assert (went, view["buried"]) == ([(0, "5"), (3, "5"), (6, "5"), (1, "7"), (2, "7")], ["K"])
    assert state_from_view(view).view(1) == view


@pytest.mark.parametrize(
    ("grid", "points"),
    [
        ("5 7 7 5 A 3 5 4 6", 14),  # A column, and then what is left of a row.
        ("7 7 7 5 A 3 5 4 6", 14),  # A row, and then what is left of a column.
        ("7 7 7 7 A 3 7 4 4", 4),  # Columns go first.
        ("7 7 7 5 5 5 A 3 4", 8),  # One card is no column.
    ],
)
def test_rows_and_columns_are_cleared_before_the_sum(grid, points):
    assert score(ROWS, grid.split()) == points
    game = Game(ROWS | {"ends_by": "either", "last_turn": False}, f"{grid} | {OTHER_NINE}").play("knock")
    assert game.scores[0] == points


@pytest.mark.parametrize(
    ("by_rank", "grid", "points"),
    [
        ({"joker": {"column": -4}}, "X 5 3 X 5 4", 3),
        ({"J": {"column_bonus": {2: -20}}}, "J J 3 J J 4", -13),
        ({"J": {"column_bonus": {2: -20}}}, "Q Q 3 Q Q 4", 7),
        ({2: {"column": None}}, "2 5 3 2 5 4", 3),
        ({"T": {"equal": {1: 1}}}, "10 10 3 10 5 4", 13),
    ],
)
def test_a_ranks_own_combinations_replace_the_general_ones(by_rank, grid, points):
    jokers = {"base": "classic6", "deck": {"X": 2}, "values": {"X": -1}}
    assert score(jokers, grid.split(), combinations={"by_rank": by_rank}) == points


@pytest.mark.parametrize(
    ("options", "scores"),
    [
        ({}, [21, 16, 16]),
        ({"zero_at": 21, "closer_penalty": 9}, [0, 16, 16]),
        ({"closing_bonus": 5, "closer_doubled": True}, [37, 16, 16]),
        ({"lowest_bonus": 3}, [21, 13, 13]),
        ({"closing_bonus": 6, "lowest_bonus": 3}, [12, 16, 16]),
        ({"tie_penalty": 5}, [21, 21, 21]),
        ({"closing_bonus": 5, "lowest_bonus": 3, "tie_penalty": 1}, [14, 14, 14]),
    ],
)
def test_each_step_of_the_points_acts_on_the_one_before(options, scores):
    assert Game(AT_ONCE, "10 8 A 2 | 4 4 4 4 | 3 3 5 5", **options).play("knock").scores == scores


def test_a_failed_exchange_costs_even_a_closer_who_scores_0_and_all_know_the_counts():
    game = Game("cabo", "1 2 3 4 | 5 5 6 6", "13", failed_set_penalty=5).play(PEEKS)
    game.play("mark 0, take 1; mark 0, take 1; mark 2, take 3")
    assert game.view(1)["failed_sets"] == [2, 0]
    assert game.play("take 2; knock; take 3").scores[0] == 10


def test_a_total_is_reset_before_the_limit_is_checked_and_the_deals_points_stay():
    options = {"points_limit": 21, "total_resets": {21: 7, 7: 0}, "episode": "match"}
    env = Game(AT_ONCE, "10 8 A 2 | 4 4 4 4", **options).play("knock").env
    assert (env.scores, env.totals, any(env.terminations.values())) == ([21, 16], [7, 16], False)


def test_records_and_views_of_a_deal_that_ends_with_a_reset_keep_both_totals():
    state = new_state("classic4", 0, players=2)
    (first, second) = played_out(state.clone(), 0).scores
    resets = {first + 100: 50, 50: 25}
    state = played_out(new_state("classic4", 0, players=2, total_resets=resets).in_match([100, 200], 3), 0)
    assert state.match[0] == [50, 200 + second]
    record = Record.from_line(Record.of(state, ["a", "b"], "deck").as_line())
    assert record.totals == [100, 200]
    assert list(record.states())[-1].match == state.match == state_from_view(state.view(0)).match


def test_only_rules_that_need_them_have_further_numbers():
    plain = golf_env.observation_names("cabo")
    assert golf_env.observation_names(load_rules("cabo", lowest_bonus=3)) == plain
    rules = load_rules("configs/rules/cabo-call.yaml", players=2)
    names = golf_env.observation_names(rules)
    assert list(names[: len(plain)]) == list(plain)
    game = Game(rules, "1 2 3 4 | 5 5 6 6", "13").play(PEEKS + "; mark 0, take 1")
    seen = dict(zip(names, game.env.observe("player_0")["observation"], strict=True))
    assert (seen["further.call"], seen["further.own_failed"] > 0, seen["further.others_failed"]) == (
        1,
        True,
        0,
    )
    with pytest.raises(GolfError, match="use features-2"):
        golf_env.env("classic4", knock_after_turn=True, observation="features-1")
