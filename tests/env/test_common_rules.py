"""The rules that all variants share."""

from collections import Counter

import pytest

import golf_env
from golf_env import GolfError, IllegalMoveError, load_rules
from rulebook.game import Game, full_deck

FOURS = "A 2 3 4 | 5 6 7 8"
THREE_FOURS = f"{FOURS} | 9 10 J Q"
SIXES = "A 3 4 5 6 7 | 8 9 10 J Q K"
ACES = dict.fromkeys(load_rules("knock4").ranks, 0) | {"A": 8}


@pytest.mark.parametrize(
    ("variant", "grid", "cards", "players", "default", "deals"),
    [
        ("locked6", (2, 3), 54, range(2, 7), 3, 9),
        ("knock4", (2, 2), 52, range(2, 8), 2, 18),
        ("knock6", (2, 3), 54, range(2, 8), 2, 9),
        ("knock9", (3, 3), 104, range(2, 8), 2, 9),
        ("classic4", (2, 2), 52, range(2, 9), 4, 9),
        ("classic6", (2, 3), 52, range(2, 9), 4, 9),
        ("classic9", (3, 3), 104, range(2, 7), 4, 9),
        ("eight", (2, 4), 108, range(2, 7), 4, 9),
        ("skyjo", (3, 4), 150, range(2, 9), 4, None),
        ("cabo", (1, 4), 52, range(2, 6), 3, None),
    ],
)
def test_each_variants_grid_deck_players_and_deals(variant, grid, cards, players, default, deals):
    rules = load_rules(variant)
    assert ((rules.rows, rules.columns), len(full_deck(rules))) == (grid, cards)
    assert (rules.player_counts, rules.players, rules.deals, rules.max_rounds) == (
        players,
        default,
        deals,
        50,
    )


def test_a_prepared_deck_fills_the_hands_in_order_then_the_pile_then_the_stock():
    game = Game("classic4", FOURS, "K Q J", peek_slots=[0, 1, 2, 3])
    assert (game.cards(0, seen_by=0), game.cards(1, seen_by=1)) == ("A 2 3 4", "5 6 7 8")
    assert (game.view()["discards"], game.view()["stock"]) == (["K"], 52 - 9)
    assert game.play("draw").view()["drawn"] == "Q"


def test_a_prepared_deck_must_be_the_whole_deck():
    with pytest.raises(GolfError, match=r"all 52 cards.* 5 of K \(not 4\)"):
        golf_env.env("knock4").reset(options={"deck": [*full_deck(load_rules("knock4")), "K"]})


def test_seats_play_in_order_from_seat_0():
    game = Game("knock4", THREE_FOURS)
    assert [game.mover, *(game.play("pass").mover for _ in range(4))] == [0, 1, 2, 0, 1]


def test_each_player_makes_all_flips_then_all_peeks_before_the_next():
    game = Game("classic6", SIXES, opening_flips=2, opening_peeks=1)
    course = []
    for move in ["flip 0", "flip 1", "peek 2"] * 2:
        course.append((game.mover, *game.verbs, game.view()["phase"]))
        game.play(move)
    assert course == [(seat, verb, "opening") for seat in (0, 1) for verb in ("flip", "flip", "peek")]
    assert (game.mover, game.view()["phase"]) == (0, "turn")


def test_opening_moves_are_on_distinct_slots():
    game = Game("classic6", SIXES, opening_flips=2, opening_peeks=2)
    assert game.play("flip 1").slots_for("flip") == [0, 2, 3, 4, 5]
    assert game.play("flip 4, peek 0").slots_for("peek") == [2, 3, 5]


def test_an_opening_move_shows_its_card_at_once():
    game = Game("classic6", SIXES, opening_flips=1, opening_peeks=2).play("flip 0, peek 1")
    assert (game.cards(0, seen_by=0), game.cards(0, seen_by=1)) == ("A 3 ? ? ? ?", "A ? ? ? ? ?")


def test_opening_moves_are_not_turns():
    game = Game("classic6", SIXES, max_rounds=1).play("flip 0, flip 1; flip 0, flip 1")
    assert (game.view()["round"], game.over) == (0, False)


def test_looks_at_fixed_slots_need_no_move():
    game = Game("knock4", FOURS)
    assert (game.view()["phase"], game.view()["history"], game.cards(0, seen_by=0)) == ("turn", [], "? ? 3 4")


def test_fixed_slots_are_dealt_face_up_with_no_move():
    game = Game("classic6", SIXES, flip_slots=[0, 5])
    assert (game.phase, game.view()["history"], game.slots(1, "face_up")) == ("turn", [], [0, 5])
    assert game.cards(1, seen_by=0) == "8 ? ? ? ? K"


def test_a_look_cannot_be_at_a_slot_that_was_dealt_face_up():
    assert Game("knock6", SIXES, flip_slots=[0, 5]).slots_for("peek") == [1, 2, 3, 4]


def test_an_opening_flip_cannot_be_on_a_fixed_looked_at_slot():
    assert Game("classic4", FOURS, opening_flips=1).legal == ["flip 0", "flip 1"]


def test_a_draw_and_what_follows_are_one_turn_and_a_round_is_a_turn_by_each():
    game = Game("classic4", FOURS, after_discard="must_flip")
    course = []
    for move in ("draw", "discard", "flip 0", "draw", "place 0"):
        view = game.play(move).view()
        course.append((view["seat"], view["phase"], view["round"]))
    assert course == [(0, "drawn", 0), (0, "flip", 0), (1, "turn", 0), (1, "drawn", 0), (0, "turn", 1)]


def test_a_replaced_card_goes_on_top_of_the_pile():
    game = Game("classic4", FOURS, "K Q")
    assert game.play("take 0").view()["discards"] == ["A"]
    assert game.play("draw, place 1").view()["discards"] == ["A", "6"]


def test_every_move_and_its_slot_are_public():
    game = Game("classic4", FOURS, "K Q").play("take 0; draw, place 1")
    history = [(0, "take 0", "K"), (1, "draw", "A"), (1, "place 1", "A")]
    for seat in (0, 1):
        assert [(move["seat"], move["move"], move["top"]) for move in game.view(seat)["history"]] == history


def test_a_drawn_card_is_private_until_it_is_discarded():
    game = Game("classic4", FOURS, "K Q").play("draw")
    assert (game.view(0)["drawn"], game.view(1)["drawn"]) == ("Q", None)
    assert game.play("discard").view(1)["discards"] == ["K", "Q"]


def test_a_drawn_card_placed_face_up_is_known_to_all():
    assert Game("locked6", SIXES, "X").play("draw, place 0").cards(0, seen_by=1) == "X ? ? ? ? ?"


def test_a_taken_card_stays_known_to_all_even_face_down():
    game = Game("knock4", FOURS, "K").play("take 0" + "; pass" * 10)
    assert game.cards(0, seen_by=1) == "K ? ? ?"
    assert (game.slots(0, "public"), game.slots(0, "face_up")) == ([0], [])


def test_a_slot_is_secret_again_when_a_drawn_card_replaces_a_taken_one():
    game = Game("classic4", FOURS, "K Q J").play("take 0; draw, discard; draw, place 0")
    assert (game.cards(0, seen_by=0), game.cards(0, seen_by=1)) == ("J ? 3 4", "? ? ? ?")


def test_nobody_may_knock_in_a_last_turn_and_the_closer_gets_none():
    game = Game("classic4", THREE_FOURS).play("draw, discard; knock")
    for seat in (2, 0):
        assert (game.mover, game.view()["closer"], game.verbs) == (seat, 1, {"take", "draw"})
        game.play("draw, discard")
    assert game.over


def test_a_second_finished_grid_adds_no_turn():
    game = Game("classic6", f"{SIXES} | A 3 4 5 6 7", opening_flips=5)
    game.play("flip 0, flip 1, flip 2, flip 3, flip 4;" * 3 + "take 5; take 5")
    assert (game.view()["closer"], game.over) == (0, False)
    assert game.play("draw, discard").over


def test_all_cards_are_shown_at_the_end():
    game = Game("knock4", FOURS).play("knock")
    assert (game.cards(0, seen_by=1), game.cards(1, seen_by=0)) == ("A 2 3 4", "5 6 7 8")


def test_face_down_cards_count_in_combinations():
    game = Game("classic6", "9 8 7 9 8 7 | 6 5 4 6 5 3", opening_flips=0, max_rounds=1)
    assert game.play("draw, discard; draw, discard").scores == [0, 7]


@pytest.mark.parametrize(("stock", "turn"), [("pass", "pass"), ("draw", "draw, discard")])
def test_an_empty_stock_is_refilled_from_under_the_top_discard(stock, turn):
    deck = ACES | {"2": 1, "3": 1, "4": 1, "5": 1}
    game = Game("knock4", "A A A A | A A A A", "2 3 4 5", deck=deck, stock=stock).play(f"{turn};" * 3)
    assert (game.view()["stock"], game.view()["discards"]) == (0, ["2", "3", "4", "5"])
    assert (game.play(turn).view()["stock"], game.view()["discards"][0]) == (2, "5")
    assert sorted(game.play(f"{turn};" * 2).view()["discards"][1:]) == ["2", "3", "4"]


def test_a_take_leaves_an_empty_stock_alone():
    game = Game("knock4", "A A A A | A A A A", "2 3", deck=ACES | {"2": 1, "3": 1}).play("pass; take 0")
    assert (game.view()["stock"], game.view()["discards"]) == (0, ["2", "A"])


def test_a_refilled_stock_is_shuffled():
    env = golf_env.env("knock4", deck=ACES | {"2": 1, "3": 1, "4": 1, "5": 1}).unwrapped
    first = Counter()
    for seed in range(300):
        env.reset(seed=seed, options={"deck": [*"AAAAAAAA2345"]})
        for _ in range(4):
            env.step(env.action_of("pass"))
        first[env.view("player_0")["discards"][-1]] += 1
    assert sorted(first) == ["2", "3", "4"]
    assert min(first.values()) > 70


def test_the_round_limit_ends_a_deal_as_terminated_and_says_so():
    game = Game("classic4", FOURS).play("draw, discard;" * 99)
    assert not game.over
    assert game.play("draw, discard").scores == [10, 26]
    assert game.over
    assert not any(game.env.truncations.values())
    assert all(info["hit_limit"] for info in game.env.infos.values())


def test_last_turns_are_completed_beyond_the_round_limit():
    game = Game("classic4", THREE_FOURS, max_rounds=1).play("draw, discard; draw, discard; knock")
    assert not game.play("draw, discard").over
    assert game.play("draw, discard").over
    assert not any(info["hit_limit"] for info in game.env.infos.values())


def test_a_seat_with_no_other_move_skips():
    options = {"rows": 1, "columns": 1, "opening_flips": 1, "flip_turn": False, "discard_drawn": False}
    game = Game("locked6", "5 | 6", **options).play("flip 0; flip 0")
    assert game.legal == ["skip"]
    assert game.play("skip; skip").scores == [5, 6]


def test_an_illegal_move_lists_the_legal_ones_and_changes_nothing():
    game = Game("knock4", FOURS)
    before = game.view()
    with pytest.raises(IllegalMoveError, match=r"\(draw\) is illegal.*\(take 0\).*\(pass\).*\(knock\)"):
        game.play("draw")
    assert game.view() == before
