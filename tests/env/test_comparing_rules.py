import pytest

from golf_env import load_rules
from golf_env.rules import differences, obstacles
from rulebook.house_rules import any_rules

CLASSIC6 = load_rules("classic6")


def test_the_match_and_the_table_make_no_difference():
    other = load_rules(
        CLASSIC6, players=2, max_players=4, deals=1, points_limit=9, time_limit=9, starter="fixed"
    )
    assert differences(CLASSIC6, other) == obstacles(CLASSIC6, other) == []


def test_the_same_game_from_another_base_makes_no_difference():
    options = {"rows": 2, "opening_flips": 2, "deck": CLASSIC6.deck, "double_deck_from": 5}
    assert differences(CLASSIC6, load_rules("classic9", **options)) == []


@pytest.mark.parametrize(
    ("options", "difference"),
    [
        ({"values": {"K": 13}}, "value of K (values): 13 instead of 0"),
        ({"last_turn": False}, "the others get a last turn (last_turn): no instead of yes"),
        ({"max_rounds": 9}, "round limit (max_rounds): 9 instead of 50"),
        ({"peek_slots": [0, 1]}, "fixed slots looked at (peek_slots): 0, 1 instead of none"),
        ({"combinations": {"row": 0}}, "points for an equal row (combinations.row): 0 instead of none"),
        ({"deck": {"Q": 2, "K": 2}}, "copies of Q K (deck): 2 instead of 4"),
        ({"deck": {"K": 4}}, "copies of A 2 3 4 5 6 7 8 9 10 J Q K with 5 players (deck): 4 instead of 8"),
    ],
)
def test_a_bot_can_play_despite_these_differences(options, difference):
    other = load_rules(CLASSIC6, **options)
    assert (differences(CLASSIC6, other), obstacles(CLASSIC6, other)) == ([difference], [])


@pytest.mark.parametrize(
    ("options", "obstacle"),
    [
        ({"rows": 3, "columns": 2}, "grid (rows, columns): 3x2 instead of 2x3"),
        ({"deck": {"X": 2}, "values": {"X": -2}}, "ranks (deck): X added"),
        ({"deck": {"K": 0}}, "ranks (deck): K removed"),
        ({"deck": {"K": 5}}, "copies of K with 4 players (deck): 5 instead of 4"),
        ({"players": 9, "max_players": 9}, "players: 9, but the bot plays tables of 2 to 8"),
    ],
)
def test_these_are_obstacles(options, obstacle):
    assert obstacles(CLASSIC6, load_rules(CLASSIC6, **options)) == [obstacle]


@pytest.mark.parametrize(
    ("trained_for", "asked", "obstacle"),
    [
        ({}, {"powers": {9: "spy"}}, "further moves (powers, exchange_sets): target, spy instead of none"),
        ({}, {"exchange_sets": True}, "further moves (powers, exchange_sets): mark instead of none"),
        ({"exchange_sets": True}, {}, "further moves (powers, exchange_sets): none instead of mark"),
        ({"powers": {9: "spy"}}, {"powers": {9: "swap"}}, "target, give, get instead of target, spy"),
        ({}, {"powers": {7: "peek"}}, "(powers): the bot learned a game without that"),
    ],
)
def test_other_moves_are_an_obstacle(trained_for, asked, obstacle):
    assert obstacles(load_rules("classic4", **trained_for), load_rules("classic4", **asked))[0].endswith(
        obstacle
    )


def test_the_same_powers_on_other_ranks_are_only_a_difference():
    cabo, other = load_rules("cabo"), load_rules("cabo", powers={7: None, 13: "spy"})
    changes = ["power of 7 (powers): none instead of peek", "power of 13 (powers): spy instead of none"]
    assert (differences(cabo, other), obstacles(cabo, other)) == (changes, [])


def test_only_a_bot_that_learned_to_clear_columns_can_play_with_them():
    clearing = load_rules(CLASSIC6, clear_columns=True)
    assert "(clear_columns)" in obstacles(CLASSIC6, clearing)[0]
    assert obstacles(clearing, CLASSIC6) == []


def test_more_copies_are_no_obstacle_at_a_table_where_the_bot_knows_as_many():
    assert obstacles(CLASSIC6, load_rules(CLASSIC6, deck={"K": 8}, players=5)) == []


def test_unrelated_rules_differ_both_ways():
    for seed in range(20):
        a, b = any_rules(seed), any_rules(seed + 1)
        assert differences(a, b)
        assert differences(b, a)
