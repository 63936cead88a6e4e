from collections import Counter

import pytest

import golf_env
from golf_env import load_rules
from rulebook.game import Game, full_deck

# Seat 0's first column, slots 0, 4 and 8, holds three 5s. Its second has two 7s above a 9.
HANDS = "5 7 1 2 5 7 3 4 5 9 6 8 | 0 1 2 3 4 6 7 8 9 10 11 12"
SMALL = {"rows": 2, "columns": 2}


def opened(flips="flip 0, flip 4", stock="12", **options):
    """With seat 0 to move."""
    return Game("skyjo", HANDS, stock, **options).play(f"{flips}; flip 0, flip 1")


def test_the_deck_and_its_values():
    rules = load_rules("skyjo")
    assert Counter(full_deck(rules)) == {"-2": 5, "-1": 10, "0": 15} | {str(n): 10 for n in range(1, 13)}
    assert rules.values == {str(n): n for n in range(-2, 13)}


def test_a_match_lasts_until_a_total_reaches_100():
    env, totals = golf_env.env("skyjo", episode="match", players=2, max_rounds=1, **SMALL).unwrapped, set()
    env.reset(seed=0)
    while not all(env.terminations.values()):
        view = env.view(env.agent_selection)
        totals.add(max(view["totals"]))
        env.step(env.action_of(view["legal"][0]))
    assert len(totals) > 2
    assert max(totals) < 100 <= max(env.totals)


def test_each_player_flips_two_and_the_top_stock_card_starts_the_pile():
    game = opened()
    assert (game.phase, game.pile) == ("turn", "12")
    assert [game.slots(seat, "face_up") for seat in (0, 1)] == [[0, 4], [0, 1]]


def test_a_turn_is_a_take_or_a_draw_and_new_cards_lie_face_up():
    game = opened()
    assert game.verbs == {"take", "draw"}
    assert game.play("take 2; draw").verbs == {"place", "discard"}
    assert game.play("place 2").mover == 0
    assert [game.slots(seat, "face_up") for seat in (0, 1)] == [[0, 2, 4], [0, 1, 2]]


def test_a_flip_must_follow_a_discard_even_of_the_last_card():
    game = Game("skyjo", "9 8 7 6 | 1 2 3 4", opening_flips=3, **SMALL).play("flip 0, flip 1, flip 2;" * 2)
    assert game.play("draw, discard").legal == ["flip 3"]


@pytest.mark.parametrize(
    ("flips", "stock", "turn", "pile", "gone"),
    [
        ("flip 0, flip 4", "12 11", "draw, discard, flip 8", "12 11 5 5 5", [0, 4, 8]),
        ("flip 1, flip 5", "7", "take 9", "9 7 7 7", [1, 5, 9]),
        ("flip 1, flip 5", "12 7", "draw, place 9", "12 9 7 7 7", [1, 5, 9]),
    ],
)
def test_an_equal_face_up_column_goes_on_top_of_what_the_move_discarded(flips, stock, turn, pile, gone):
    game = opened(flips, stock).play(turn)
    assert (game.pile, game.slots(0, "gone"), game.mover) == (pile, gone, 1)


def test_a_column_is_cleared_in_the_opening_too():
    game = Game("skyjo", HANDS, "12", opening_flips=4).play("flip 0, flip 4, flip 8")
    assert (game.phase, game.mover, game.pile, game.slots(0, "gone")) == ("opening", 0, "12 5 5 5", [0, 4, 8])


def test_a_column_stays_while_a_card_is_face_down_or_differs():
    assert opened("flip 0, flip 4").play("draw, discard, flip 2").slots(0, "gone") == []
    assert opened("flip 1, flip 5").play("draw, discard, flip 9").slots(0, "gone") == []


def test_an_equal_row_is_not_cleared():
    assert Game("skyjo", "5 5 1 2 | 1 2 3 4", **SMALL).play("flip 0, flip 1").slots(0, "gone") == []


def test_a_gone_slot_holds_no_card_and_takes_no_move():
    game, left = opened().play("draw, discard, flip 8; take 2"), [1, 2, 3, 5, 6, 7, 9, 10, 11]
    flags = dict.fromkeys(("face_up", "looked_at", "locked", "public"), False)
    assert game.view()["hands"][0][4] == {"card": None, "gone": True, **flags}
    assert game.slots_for("take") == left
    assert game.play("draw").slots_for("place") == left
    assert game.play("discard").slots_for("flip") == left


def test_gone_slots_count_nothing_and_are_not_face_down():
    game = Game("skyjo", "9 2 9 3 | 0 0 4 6", "1", **SMALL).play("flip 0, flip 2; flip 0, flip 1")
    game.play("draw, discard, flip 1; draw, discard, flip 2; draw, discard, flip 3")
    assert (game.view()["closer"], game.over) == (0, False)
    assert game.play("draw, discard, flip 3").scores == [5, 10]


def test_a_player_whose_whole_grid_went_in_the_opening_closes_with_the_first_turn():
    game = Game("skyjo", "9 9 | -1 -2", rows=2, columns=1).play("flip 0, flip 1; flip 0, flip 1")
    assert (game.mover, game.legal, game.view()["closer"]) == (0, ["draw"], None)
    assert game.play("draw, discard").view()["closer"] == 0


def test_the_final_showing_clears_nothing_but_an_equal_column_scores_0():
    game = Game("skyjo", "-2 9 -2 3 | 1 2 3 4", "12 11 11", max_rounds=1, opening_flips=0, **SMALL)
    game.play("draw, discard, flip 1; draw, discard, flip 1")
    assert (game.scores, game.cards(0, seen_by=1), game.pile) == ([12, 10], "-2 9 -2 3", "12 11 11")


def closed(hands, **options):
    """Seat 0 closes, and nobody's cards change."""
    game = Game("skyjo", hands, starter="fixed", opening_flips=3, **SMALL, **options)
    seats = hands.count("|") + 1
    return game.play("flip 0, flip 1, flip 2;" * seats + "draw, discard, flip 3;" * seats)


@pytest.mark.parametrize(
    ("hands", "options", "scores"),
    [
        pytest.param("1 2 3 4 | 1 2 3 5", {}, [10, 11], id="lowest"),
        pytest.param("1 2 3 4 | 9 8 7 6 | 0 2 3 4", {}, [20, 30, 9], id="another is lower"),
        pytest.param("1 2 3 4 | 4 3 2 1", {}, [20, 10], id="another is equal"),
        pytest.param("1 2 3 4 | 4 3 2 1", {"closer_ties": "right"}, [10, 10], id="a tie that is right"),
        pytest.param("-1 0 0 -1 | -2 0 0 -1", {}, [-2, -3], id="negative"),
    ],
)
def test_the_closers_positive_sum_is_doubled_unless_it_is_the_lowest_alone(hands, options, scores):
    assert closed(hands, **options).scores == scores


def test_no_other_variant_has_ties_that_are_wrong():
    assert [name for name in golf_env.VARIANTS if load_rules(name).closer_ties == "wrong"] == ["skyjo"]


@pytest.mark.parametrize("starter", ["closer", "highest"])
@pytest.mark.parametrize(
    ("hands", "first"),
    [
        pytest.param("1 2 3 4 | 3 4 5 6 | 5 6 7 8", 2, id="the highest sum"),
        pytest.param("1 2 3 4 | 3 4 5 6 | 5 6 3 8", 1, id="the lowest seat of equal sums"),
        pytest.param("1 2 3 4 | 12 1 12 6 | 0 2 1 8", 0, id="a cleared column counts nothing"),
        pytest.param("-1 2 -2 4 | 12 1 12 6 | 0 2 -1 8", 1, id="negative sums"),
    ],
)
def test_the_face_up_values_decide_the_first_turn(starter, hands, first):
    game, movers = Game("skyjo", hands, starter=starter, **SMALL), []
    for _ in range(3):
        movers.append(game.mover)
        game.play("flip 0, flip 2")
    assert (movers, game.mover) == ([0, 1, 2], first)


def test_rounds_are_counted_from_the_seat_with_the_first_turn():
    game = Game("skyjo", "1 2 3 4 | 5 6 7 8", max_rounds=2, **SMALL).play("flip 0, flip 1;" * 2)
    course = [(game.mover, game.view()["round"])]
    course += [(game.play("take 0").mover, game.view()["round"]) for _ in range(3)]
    assert (course, game.over) == ([(1, 0), (0, 0), (1, 1), (0, 1)], False)
    assert game.play("take 0").over


def starts(**options):
    """For each deal of a match: who opens, who has the first turn, who shows the most, and who closes."""
    env = golf_env.env("skyjo", episode="match", deals=12, points_limit=None, **SMALL, **options).unwrapped
    env.reset(seed=0)
    deals = {}
    while not all(env.terminations.values()):
        view = env.view(env.agent_selection)
        deal = deals.setdefault(view["deals_left"], {"opener": view["seat"]})
        if view["phase"] == "turn":
            shown = [sum(int(slot["card"] or 0) for slot in hand) for hand in view["hands"]]
            deal.setdefault("first", view["seat"])
            deal.setdefault("highest", shown.index(max(shown)))
        deal["closer"] = view["closer"]
        env.step(env.action_of("draw" if "draw" in view["legal"] else view["legal"][-1]))
    assert {deal["opener"] for deal in deals.values()} == {0}
    return list(deals.values())


def test_the_last_deals_closer_has_the_first_turn():
    first, *later = deals = starts()
    assert first["first"] == first["highest"]
    assert [deal["first"] for deal in later] == [deal["closer"] for deal in deals[:-1]]
    assert any(deal["first"] != deal["highest"] for deal in later)


@pytest.mark.parametrize("options", [{"max_rounds": 1}, {"starter": "highest"}])
def test_without_a_closer_or_under_highest_the_sums_decide_every_deal(options):
    deals = starts(**options)
    assert [deal["first"] for deal in deals] == [deal["highest"] for deal in deals]
    assert len({deal["first"] for deal in deals}) > 1


def test_a_take_that_clears_a_looked_at_slot_counts_for_the_stall_guard():
    game = Game("skyjo", "5 1 9 2 | 0 1 2 3", "5", flip_slots=[0], peek_slots=[2], stall_guard=True, **SMALL)
    assert game.play("take 2").view()["stall"] == 1
