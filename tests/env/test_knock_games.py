import pytest

from rulebook.game import Game

HANDS = "A 2 3 4 | 5 6 7 8"
THREE = "A 2 3 4 | 5 6 7 8 | 9 10 J Q"
LARGER = {"knock6": "A 3 4 5 6 7 | 8 9 10 J Q K", "knock9": "A 2 3 4 5 6 7 8 9 | 2 3 4 5 6 7 8 9 10"}


def test_the_top_card_starts_the_pile_and_a_turn_is_a_take_a_pass_or_a_knock():
    game = Game("knock4", HANDS, "K")
    assert (game.view()["discards"], game.verbs) == (["K"], {"take", "pass", "knock"})


def test_knock4_looks_at_the_near_row():
    game = Game("knock4", HANDS)
    assert (game.cards(1, seen_by=1), game.slots(1, "looked_at")) == ("? ? 7 8", [2, 3])


@pytest.mark.parametrize("variant", LARGER)
def test_each_peeks_at_any_two_cards_and_all_see_which_but_not_the_ranks(variant):
    game = Game(variant, LARGER[variant]).play("peek 0, peek 5; peek 1, peek 2")
    assert (game.mover, game.view()["phase"], game.slots(1, "looked_at")) == (0, "turn", [1, 2])
    assert game.cards(0, seen_by=0).count("?") == game.env.rules.slots - 2
    assert set(game.cards(1, seen_by=0).split()) == {"?"}


def test_a_slot_that_was_not_looked_at_is_replaced_only_once():
    game = Game("knock4", HANDS).play("take 0; pass")
    assert (game.slots(0, "locked"), game.slots_for("take")) == ([0], [1, 2, 3])


def test_a_looked_at_slot_is_replaced_any_number_of_times():
    game = Game("knock6", LARGER["knock6"]).play("peek 0, peek 5; peek 1, peek 2;" + "take 5; pass;" * 4)
    assert (game.slots(0, "locked"), game.slots(0, "looked_at")) == ([], [0, 5])


def test_a_pass_ends_the_turn_and_offers_its_card_to_the_next_player():
    game = Game("knock4", HANDS, "K Q").play("pass")
    assert (game.mover, game.view()["discards"]) == (1, ["K", "Q"])
    assert game.play("take 0").cards(1, seen_by=0) == "Q ? ? ?"


def test_a_knock_is_allowed_in_the_first_turn_and_ends_the_deal_at_once():
    assert Game("knock4", THREE).play("knock").over


def test_last_turn_gives_the_others_a_turn_after_a_knock():
    game = Game("knock4", "A 2 3 4 | A A 2 8", "A", last_turn=True).play("knock")
    assert (game.over, game.verbs) == (False, {"take", "pass"})
    assert game.play("take 3").scores == [10, 0]


def test_a_right_knock_scores_the_own_sum_minus_the_highest():
    assert Game("knock4", THREE).play("knock").scores == [10 - 39, 0, 0]


def test_a_wrong_knock_scores_the_highest_sum():
    assert Game("knock4", THREE).play("pass; knock").scores == [0, 39, 0]


def test_the_highest_sum_may_be_the_knockers_own():
    assert Game("knock4", HANDS).play("pass; knock").scores == [0, 26]


def test_a_wrong_knock_never_pays():
    game = Game("knock6", "X 2 A A 3 2 | X 2 2 A A 4").play("peek 0, peek 1; peek 0, peek 1; pass; knock")
    assert game.scores == [0, 3]


def test_a_tie_for_the_lowest_sum_is_a_right_knock():
    assert Game("knock4", "A 2 3 4 | 4 3 2 A | 5 6 7 8").play("knock").scores == [10 - 26, 0, 0]
    assert Game("knock4", "A 2 3 4 | 4 3 2 A").play("knock").scores == [0, 0]


def test_the_others_may_score_their_hands():
    assert Game("knock4", THREE, others_score_hand=True).play("knock").scores == [10 - 39, 26, 39]


@pytest.mark.parametrize(("others_score_hand", "scores"), [(False, [0, 0]), (True, [10, 26])])
def test_at_the_round_limit_all_score_as_the_others_do(others_score_hand, scores):
    game = Game("knock4", HANDS, max_rounds=2, others_score_hand=others_score_hand)
    assert game.play("pass;" * 4).scores == scores


def test_stock_draw_replaces_the_pass_and_only_the_owner_knows_a_placed_card():
    game = Game("knock4", HANDS, "K Q", stock="draw")
    assert game.verbs == {"take", "draw", "knock"}
    assert game.play("draw").verbs == {"place", "discard"}
    assert (game.play("place 0").cards(0, seen_by=0), game.cards(0, seen_by=1)) == ("Q ? 3 4", "? ? ? ?")
    assert (game.slots(0, "face_up"), game.slots(0, "locked")) == ([], [0])


def test_a_round_of_takes_into_looked_at_slots_forbids_another_for_one_turn():
    game = Game("knock4", THREE).play("take 2; take 3")
    assert (game.view()["stall"], game.slots_for("take")) == (2, [0, 1, 2, 3])
    assert (game.play("take 2").view()["stall"], game.slots_for("take")) == (3, [0, 1])
    assert (game.play("pass").view()["stall"], game.slots_for("take")) == (0, [0, 1, 2, 3])


@pytest.mark.parametrize("turn", ["take 0", "draw, place 2", "draw, discard"])
def test_any_other_turn_resets_the_stall_count(turn):
    assert Game("knock4", HANDS, stock="draw").play(f"take 2; {turn}").view()["stall"] == 0


def test_the_stall_guard_does_not_apply_in_last_turns():
    game = Game("knock4", HANDS, last_turn=True, new_cards="face_up", ends_by="either")
    game.play("take 0; pass; take 1; pass; take 2; pass; pass; take 2; take 3")
    assert (game.view()["closer"], game.view()["stall"], game.slots_for("take")) == (0, 2, [0, 1, 2, 3])


@pytest.mark.parametrize(("variant", "options"), [("knock4", {"stall_guard": False}), ("classic4", {})])
def test_without_the_guard_known_cards_can_go_back_and_forth(variant, options):
    game = Game(variant, HANDS, **options).play("take 2;" * 10)
    assert (game.view()["stall"], game.slots_for("take")) == (0, [0, 1, 2, 3])
