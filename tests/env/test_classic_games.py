from collections import Counter

import pytest

from golf_env import load_rules
from rulebook.game import Game, full_deck

HANDS = {
    "classic4": "A 2 3 4 | 5 6 7 8",
    "classic6": "A 3 4 5 6 7 | 8 9 10 J Q K",
    "classic9": "A 3 4 5 6 7 8 9 10 | 3 4 5 6 7 8 9 10 J",
    "eight": "0 1 2 3 4 5 6 7 | 5 6 7 8 9 10 11 12",
}
FLIPS = {"classic4": 0, "classic6": 2, "classic9": 3, "eight": 2}
OPEN_GAMES = ("classic6", "classic9", "eight")


def opened(variant, stock="", **options):
    flips = ", ".join(f"flip {slot}" for slot in range(options.get("opening_flips", FLIPS[variant])))
    return Game(variant, HANDS[variant], stock, **options).play(f"{flips}; {flips}")


@pytest.mark.parametrize("variant", HANDS)
def test_after_the_opening_a_turn_is_a_take_or_a_draw(variant):
    game = opened(variant, "9")
    assert (game.view()["discards"], len(game.slots(1, "face_up"))) == (["9"], FLIPS[variant])
    assert game.verbs == {"take", "draw"} | ({"knock"} if variant == "classic4" else set())
    assert game.play("draw").verbs == {"place", "discard"}


@pytest.mark.parametrize("variant", HANDS)
def test_any_slot_can_be_replaced_any_number_of_times(variant):
    below = load_rules(variant).columns
    game = opened(variant).play(f"take 0; take 0; take {below}; take {below};" * 3)
    assert game.slots_for("take") == list(range(game.env.rules.slots))


@pytest.mark.parametrize("variant", HANDS)
def test_new_cards_lie_face_up_except_in_classic4(variant):
    game = opened(variant).play("take 3; draw, place 3")
    assert [3 in game.slots(seat, "face_up") for seat in (0, 1)] == [variant != "classic4"] * 2


@pytest.mark.parametrize("variant", ["classic4", "classic6", "classic9"])
def test_nothing_follows_a_discard(variant):
    assert opened(variant).play("draw, discard").mover == 1


def test_classic4_looks_at_slots_2_and_3_and_a_knock_has_no_penalty():
    game = opened("classic4")
    assert game.cards(0, seen_by=0) == "? ? 3 4"
    assert not game.play("draw, discard; knock").over
    assert game.play("draw, discard").scores == [10, 26]


def test_classic6_has_two_packs_from_five_players_unless_the_deck_is_explicit():
    assert [len(full_deck(load_rules("classic6", players=players))) for players in (4, 5, 8)] == [
        52,
        104,
        104,
    ]
    assert len(full_deck(load_rules("classic6", players=5, deck={"K": 4}))) == 52


def test_the_deck_of_eight():
    assert Counter(full_deck(load_rules("eight"))) == {"-5": 4} | {str(rank): 8 for rank in range(13)}


@pytest.mark.parametrize("variant", OPEN_GAMES)
def test_a_grid_that_is_all_face_up_gives_the_others_one_last_turn(variant):
    game, last = opened(variant), load_rules(variant).slots - 1
    game.play("".join(f"take {slot}; take 0;" for slot in range(FLIPS[variant], last)))
    assert game.view()["closer"] is None
    assert (game.play(f"take {last}").view()["closer"], game.over) == (0, False)
    assert game.play("take 0").over


def test_classic6_can_end_at_once():
    assert opened("classic6", "K", opening_flips=5, last_turn=False).play("take 5").scores == [19, 47]


def test_in_eight_a_flip_must_follow_a_discard_but_not_a_place():
    assert opened("eight").play("draw, discard").legal == [f"flip {slot}" for slot in range(2, 8)]
    assert opened("eight").play("draw, place 0").mover == 1


@pytest.mark.parametrize(
    ("after_discard", "face_down", "verbs"),
    [
        ("may_flip", 2, {"flip", "skip"}),
        ("must_flip", 1, {"flip"}),
        ("must_flip_unless_last", 2, {"flip"}),
        ("must_flip_unless_last", 1, {"flip", "skip"}),
    ],
)
def test_when_a_flip_after_a_discard_may_be_skipped(after_discard, face_down, verbs):
    game = opened("eight", opening_flips=8 - face_down, after_discard=after_discard)
    assert game.play("draw, discard").verbs == verbs


def test_a_skip_ends_the_turn_and_a_last_flip_closes():
    game = opened("eight", opening_flips=7).play("draw, discard, skip")
    assert (game.mover, game.view()["closer"], len(game.slots(0, "face_up"))) == (1, None, 7)
    assert game.play("draw, discard, flip 7").view()["closer"] == 1


def test_with_nothing_face_down_a_discard_just_ends_the_turn():
    game = opened("eight", opening_flips=7, ends_by="knock").play("take 7; take 0; draw, discard")
    assert (game.mover, game.view()["phase"]) == (1, "turn")


@pytest.mark.parametrize("move", ["knock", "take 5"])
def test_under_either_a_knock_or_a_finished_grid_closes(move):
    assert opened("classic6", opening_flips=5, ends_by="either").play(move).view()["closer"] == 0


@pytest.mark.parametrize(
    ("hands", "options", "scores"),
    [
        pytest.param("5 6 7 8 | A 2 3 4", {"closer_penalty": 10}, [36, 10], id="a penalty"),
        pytest.param("5 6 7 8 | A 2 3 4", {"closer_doubled": True}, [52, 10], id="doubling"),
        pytest.param(
            "5 6 7 8 | A 2 3 4", {"closer_doubled": True, "closer_penalty": 10}, [62, 10], id="both"
        ),
        pytest.param("5 6 7 8 | A 2 3 4", {"closer_bonus": 5}, [26, 10], id="no bonus for a loser"),
        pytest.param("A 2 3 4 | 5 6 7 8", {"closer_bonus": 5, "closer_penalty": 9}, [5, 26], id="a bonus"),
        pytest.param("A 2 3 4 | 4 3 2 A", {"closer_bonus": 5, "closer_penalty": 9}, [5, 10], id="a tie"),
        pytest.param(
            "A K K K | A A 2 K",
            {"closer_doubled": True, "values": {"A": -5}},
            [-5, -8],
            id="no doubled minus",
        ),
        pytest.param("5 6 7 8 | A 2 3 4", {"scoring": "knocker", "closer_penalty": 9}, [35, 0], id="knocker"),
        pytest.param(
            "A 2 3 4 | 4 3 2 A",
            {"closer_ties": "wrong", "closer_bonus": 5, "closer_penalty": 9, "closer_doubled": True},
            [29, 10],
            id="a tie that is wrong",
        ),
        pytest.param(
            "A 2 3 4 | 4 3 2 A", {"closer_ties": "wrong", "scoring": "knocker"}, [10, 0], id="a tied knocker"
        ),
    ],
)
def test_what_a_closer_scores(hands, options, scores):
    assert Game("classic4", hands, last_turn=False, **options).play("knock").scores == scores


def test_under_knocker_scoring_a_finished_grid_is_scored_as_a_knock():
    game = opened("classic6", "K", opening_flips=5, last_turn=False, scoring="knocker")
    assert game.play("take 5").scores == [19 - 47, 0]
