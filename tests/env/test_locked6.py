from rulebook.game import Game

HANDS = "A 2 3 4 5 6 | 7 8 9 10 J Q"
ALL_UP = "; ".join(f"flip {slot}; draw, discard" for slot in range(5)) + "; flip 5"


def test_nobody_looks_and_the_pile_starts_empty():
    game = Game("locked6", HANDS)
    assert (game.cards(0, seen_by=0), game.view()["discards"]) == ("? ? ? ? ? ?", [])


def test_there_is_no_take_while_the_pile_is_empty():
    game = Game("locked6", HANDS)
    assert game.verbs == {"flip", "draw"}
    assert game.play("draw, discard").verbs == {"flip", "draw", "take"}


def test_a_flip_is_a_whole_turn_and_discards_nothing():
    game = Game("locked6", HANDS).play("flip 2")
    assert (game.mover, game.view()["discards"], game.cards(0, seen_by=1)) == (1, [], "? ? 3 ? ? ?")
    assert game.play("flip 0").slots_for("flip") == [0, 1, 3, 4, 5]


def test_placed_and_taken_cards_lie_face_up():
    game = Game("locked6", HANDS, "K").play("draw, place 1; take 4")
    assert (game.slots(0, "face_up"), game.slots(1, "face_up")) == ([1], [4])
    assert (game.cards(0, seen_by=1), game.cards(1, seen_by=0)) == ("? K ? ? ? ?", "? ? ? ? 2 ?")


def test_a_face_up_column_is_locked():
    game = Game("locked6", HANDS).play("flip 1; draw, discard; take 4; draw, discard")
    assert game.slots(0, "locked") == [1, 4]
    assert game.slots_for("take") == game.play("draw").slots_for("place") == [0, 2, 3, 5]


def test_a_face_up_card_with_a_face_down_partner_can_be_replaced_again_and_again():
    game = Game("locked6", HANDS).play("draw, place 0; draw, discard;" * 3 + "take 0; draw, discard;" * 3)
    assert (game.slots(0, "locked"), game.slots_for("take")) == ([], [0, 1, 2, 3, 4, 5])


def test_six_face_up_cards_give_the_others_a_last_turn_and_each_scores_their_sum():
    game = Game("locked6", HANDS).play(ALL_UP)
    assert (game.view()["closer"], game.over) == (0, False)
    assert game.play("flip 0").scores == [-1 + 2 + 3 + 4 + 5 + 6, 7 + 8 + 9 + 10 + 15 + 25]


def test_a_last_turn_may_be_a_take():
    assert Game("locked6", HANDS, "K K K K X").play(ALL_UP + "; take 5").scores[1] == 7 + 8 + 9 + 10 + 15 - 3


def test_a_drawn_card_may_be_discarded_unless_the_rules_are_strict():
    assert Game("locked6", HANDS).play("draw").verbs == {"place", "discard"}
    assert Game("locked6", HANDS, discard_drawn=False).play("draw").verbs == {"place"}


def test_a_draw_is_legal_only_if_a_place_or_a_discard_can_follow():
    game = Game("knock4", "A 2 3 4 | 5 6 7 8", stock="draw", discard_drawn=False, peek_slots=[])
    assert game.play(";".join(f"draw, place {slot}; take {slot}" for slot in range(4))).legal == ["knock"]
