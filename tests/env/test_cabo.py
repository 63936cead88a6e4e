from collections import Counter
from pathlib import Path

import pytest

import golf_env
from golf_env import load_rules
from rulebook.game import Game, full_deck

HANDS = "1 2 3 4 | 5 6 5 6 | 0 13 2 3"
SETS = "4 4 4 6 | 1 2 3 5 | 0 13 2 3"
DISCARD = "draw, discard"
POWER_CARD_GOLF = Path(__file__).parents[2] / "configs" / "rules" / "powers.yaml"


def opened(stock="", hands=HANDS, **options):
    """Everybody has looked at slots 0 and 1. The first card of `stock` starts the pile."""
    return Game("cabo", hands, stock, **options).play("peek 0, peek 1;" * (hands.count("|") + 1))


def test_the_deck_its_values_and_the_match():
    rules = load_rules("cabo")
    assert Counter(full_deck(rules)) == {"0": 2, "13": 2} | {str(n): 4 for n in range(1, 13)}
    assert rules.values == {str(n): n for n in range(14)}
    assert (rules.points_limit, rules.starter, rules.stall_guard) == (101, "rotate", False)


@pytest.mark.parametrize("grid", ["12 12 13 13", "5 5 5 5"])
def test_no_hand_is_special(grid):
    assert golf_env.score("cabo", grid.split()) == sum(map(int, grid.split()))


def test_each_player_looks_at_two_cards_and_the_top_stock_card_starts_the_pile():
    game = opened("9")
    assert (game.cards(1, seen_by=1), game.cards(1, seen_by=0)) == ("5 6 ? ?", "? ? ? ?")
    assert (game.seen_by(1), game.pile) == ([[1], [1], [], []], "9")
    assert game.verbs == {"take", "draw", "knock", "mark"}


def test_new_cards_lie_face_down_known_to_all_if_taken_and_to_their_owner_if_placed():
    game = opened("9 1").play("take 2; draw, place 2")
    assert (game.seen_by(0)[2], game.seen_by(1)[2]) == ([0, 1, 2], [1])
    assert [game.slots(seat, flag) for seat in (0, 1) for flag in ("face_up", "public")] == [[], [2], [], []]


def test_a_placed_card_is_a_secret_whoever_knew_the_card_before_it():
    game = opened("1 9 4").play("draw, discard, target 1, spy 0")
    assert game.seen_by(1)[0] == [0, 1]
    assert game.play("draw, place 0").seen_by(1)[0] == [1]
    assert game.cards(1, seen_by=0) == "? ? ? ?"


def test_a_card_is_public_once_the_whole_table_knows_it():
    game = opened("1 9 1 10").play(f"draw, discard, target 1, spy 0; {DISCARD}")
    assert game.slots(1, "public") == []
    assert game.play("draw, discard, target 2, spy 0").slots(1, "public") == [0]


@pytest.mark.parametrize(
    ("ranks", "phase", "power"),
    [("7 8", "peek", "peek"), ("9 10", "target", "spy"), ("11 12", "target", "swap")],
)
def test_the_turn_goes_on_after_the_discard_of_a_power_card_and_the_power_may_be_skipped(ranks, phase, power):
    for rank in ranks.split():
        game = opened(f"1 {rank}").play(DISCARD)
        view = game.view(0)
        assert (game.mover, view["phase"], view["power"], view["drawn"]) == (0, phase, power, None)
        assert (game.play("skip").mover, game.phase) == (1, "turn")


@pytest.mark.parametrize("rank", ["0", "6", "13"])
def test_other_cards_have_no_power(rank):
    assert opened(f"1 {rank}").play(DISCARD).mover == 1


@pytest.mark.parametrize("turn", ["take 0", "draw, place 0", "draw, mark 1, place 0", "mark 2, take 0"])
def test_a_card_that_reaches_the_pile_in_another_way_has_no_power(turn):
    game = opened("8 9", hands="7 1 7 2 | 5 6 5 6").play(turn)
    assert (game.mover, game.phase, game.view()["discards"][-1] in "79") == (1, "turn", True)


def test_a_power_works_in_a_last_turn_and_the_deal_waits_for_it():
    game = opened("1 1 12").play(f"knock; {DISCARD}; draw, discard, target 1, give 1")
    assert not game.over
    assert game.play("get 0").scores == [22 + 5, 22, 0]


def test_a_peek_shows_the_mover_any_own_card_and_sets_no_looked_at():
    game = opened("1 7").play(DISCARD)
    assert set(game.legal) == {"peek 0", "peek 1", "peek 2", "peek 3", "skip"}
    game.play("peek 3")
    assert (game.cards(0, seen_by=0), game.cards(0, seen_by=1), game.mover) == ("1 2 ? 4", "? ? ? ?", 1)
    assert game.slots(0, "looked_at") == [0, 1]


def test_a_target_is_counted_from_the_mover_and_a_spy_shows_its_card_to_the_mover_alone():
    game = opened("1 1 9").play(f"{DISCARD}; {DISCARD}")
    assert (set(game.legal), game.view()["target"]) == ({"target 1", "target 2", "skip"}, None)
    game.play("target 2")
    assert (game.phase, game.view()["target"], game.legal) == ("spy", 0, [f"spy {i}" for i in range(4)])
    game.play("spy 2")
    assert [game.cards(0, seen_by=seat) for seat in range(3)] == ["1 2 ? ?", "? ? 3 ?", "? ? ? ?"]
    assert (game.mover, game.slots(0, "looked_at")) == (2, [0, 1])


def test_everybody_sees_who_knows_which_card():
    game = opened("1 9").play("draw, discard, target 1, spy 0")
    assert [game.view(seat)["hands"][1][0]["seen_by"] for seat in range(3)] == [[0, 1]] * 3


def test_a_swap_takes_a_target_then_an_own_card_then_one_of_the_target():
    game = opened("1 11").play("draw, discard, target 2")
    assert (game.phase, game.view()["given"], game.legal) == ("give", None, [f"give {i}" for i in range(4)])
    game.play("give 3")
    assert (game.phase, game.view()["given"], game.legal) == ("get", 3, [f"get {i}" for i in range(4)])
    assert game.play("get 1").mover == 1


def test_swapped_cards_are_not_seen_and_keep_those_who_know_them_but_looked_at_stays():
    game = opened("1 11").play("draw, discard, target 1, give 0, get 2")
    assert (game.seen_by(0), game.seen_by(1)) == ([[], [0], [], []], [[1], [1], [0], []])
    assert (game.cards(0, seen_by=0), game.cards(1, seen_by=0)) == ("? 2 ? ?", "? ? 1 ?")
    assert (game.cards(1, seen_by=1), game.slots(0, "looked_at"), game.slots(1, "looked_at")) == (
        "5 6 ? ?",
        [0, 1],
        [0, 1],
    )


@pytest.mark.parametrize(
    ("hands", "immune", "legal"),
    [
        (HANDS, False, {"target 1", "target 2", "skip"}),
        (HANDS, True, {"target 1", "skip"}),
        ("1 2 3 4 | 5 6 5 6", True, {"skip"}),
    ],
)
def test_the_closer_may_be_the_target_unless_immune(hands, immune, legal):
    assert set(opened("1 9", hands, closer_immune=immune).play(f"knock; {DISCARD}").legal) == legal


def test_power_card_golf():
    game = Game(POWER_CARD_GOLF, "A 2 3 4 | 5 6 7 8", "K Q K")
    assert "mark" not in game.verbs
    assert game.play(f"draw, discard, target 1, give 3, get 0; knock; {DISCARD}").scores == [11, 25]


@pytest.mark.parametrize(("before", "phase", "verb"), [("", "turn", "take"), ("draw", "drawn", "place")])
def test_after_a_mark_only_marks_and_the_exchange_are_left_and_one_slot_stays_unmarked(before, phase, verb):
    game = opened().play(f"{before}, mark 1")
    assert (game.phase, game.mover, game.slots(0, "marked")) == (phase, 0, [1])
    assert set(game.legal) == {f"{move} {slot}" for move in (verb, "mark") for slot in (0, 2, 3)}
    assert game.play("mark 3, mark 0").legal == [f"{verb} 2"]
    assert game.play(f"{verb} 2").slots(0, "marked") == []


def test_a_mark_before_a_take_needs_a_card_on_the_pile():
    game = opened(start_pile=False)
    assert game.verbs == {"draw", "knock"}
    assert "mark" in game.play("draw").verbs


@pytest.mark.parametrize(
    ("turn", "cards", "pile"),
    [
        ("mark 1, take 2", "4 - 9 ?", "4 4"),
        ("draw, mark 0, mark 2, place 1", "- 1 - ?", "9 4 4 4"),
    ],
)
def test_a_set_goes_onto_the_pile_and_its_marked_slots_are_gone(turn, cards, pile):
    game = opened("9 1", SETS).play(turn)
    assert (game.cards(0, seen_by=0), game.pile, game.mover) == (cards, pile, 1)


def test_a_set_of_four_leaves_one_card_which_cannot_be_marked():
    game = opened("1 1 1", "4 4 4 4 | 1 2 3 5").play(f"mark 0, mark 1, mark 2, take 3; {DISCARD}")
    assert set(game.legal) == {"take 3", "draw", "knock"}
    assert game.play(f"knock; {DISCARD}").scores == [0, 11]


def test_a_gone_slot_is_known_to_nobody_and_no_power_can_pick_it():
    game = opened("1 9 12 7", SETS).play("mark 0, take 2")
    assert (game.seen_by(0)[0], game.slots(0, "looked_at")) == ([], [1])
    assert game.play("draw, discard, target 2").slots_for("spy") == [1, 2, 3]
    assert game.play("spy 3; draw, discard, target 1, give 0").slots_for("get") == [1, 2, 3]
    assert game.play("get 3; draw, discard").slots_for("peek") == [1, 2, 3]


@pytest.mark.parametrize(
    ("turn", "pile"), [("mark 0, mark 3, take 2", "9"), ("draw, mark 0, mark 2, place 3", "9 1")]
)
def test_cards_that_differ_become_public_and_stay_face_down(turn, pile):
    game = opened("9 1", SETS).play(turn)
    assert (game.cards(0, seen_by=2), game.pile, game.mover) == ("4 ? 4 6", pile, 1)
    assert [game.slots(0, flag) for flag in ("public", "face_up", "gone")] == [[0, 2, 3], [], []]


def test_a_shape_with_a_gone_slot_is_no_combination():
    options = {"exchange_sets": True, "combinations": {"column": 0}, "last_turn": False}
    assert Game("classic4", "5 6 5 7 | A 2 A 3", "5", **options).play("mark 2, take 0; knock").scores == [
        18,
        5,
    ]


BONUS, CLOSER = {"closer_bonus": 3}, {"zero_for": "closer"}
NEGATIVE = {"values": {1: -9}}


@pytest.mark.parametrize(
    ("hands", "options", "scores"),
    [
        pytest.param("1 2 3 4 | 1 2 3 5 | 6 6 6 6", {}, [0, 11, 24], id="lowest"),
        pytest.param("1 2 3 4 | 4 3 2 1 | 6 6 6 6", {}, [0, 10, 24], id="a tie is right"),
        pytest.param("1 2 3 4 | 1 2 3 5 | 6 6 6 6", BONUS, [-3, 11, 24], id="a bonus"),
        pytest.param("1 2 3 5 | 1 2 3 4 | 6 6 6 6", {}, [16, 0, 24], id="not lowest"),
        pytest.param("6 6 6 6 | 1 2 3 4 | 4 3 2 1", {}, [29, 0, 0], id="two others are lowest"),
        pytest.param("1 2 3 4 | 4 3 2 1 | 6 6 6 6", {"closer_ties": "wrong"}, [15, 0, 24], id="a wrong tie"),
        pytest.param("1 2 3 4 | 1 2 3 5 | 6 6 6 6", CLOSER, [0, 11, 24], id="for the closer: lowest"),
        pytest.param("1 2 3 5 | 1 2 3 4 | 6 6 6 6", CLOSER, [16, 10, 24], id="for the closer: not lowest"),
        pytest.param("1 1 3 4 | 1 2 2 4 | 6 6 6 6", NEGATIVE, [0, -1, 24], id="the closer's negative sum"),
        pytest.param("6 6 6 6 | 1 1 3 4 | 1 2 2 4", NEGATIVE, [29, 0, -1], id="another's negative sum"),
        pytest.param(
            "1 2 3 5 | 1 2 3 4 | 6 6 6 6", {"closer_doubled": True}, [27, 0, 24], id="doubled first"
        ),
    ],
)
def test_what_a_knock_scores(hands, options, scores):
    assert opened("13 0 0", hands, **options).play(f"knock; {DISCARD}; {DISCARD}").scores == scores


def test_at_the_round_limit_all_score_their_sums():
    assert opened("1 1 1 4", max_rounds=1).play(f"{DISCARD};" * 3).scores == [10, 22, 18]


def test_no_other_variant_gives_a_zero():
    assert [name for name in golf_env.VARIANTS if load_rules(name).zero_for != "nobody"] == ["cabo"]
