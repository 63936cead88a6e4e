"""What the player is told about moves and points."""

import pytest

from golf_agents.play.narration import Narrator
from golf_agents.play.scene import Combination
from golf_agents.play.scoring import combinations
from golf_env import State, load_rules
from playing import deal_prepared, play

CABO_OPENING = "peek 0, peek 1, peek 0, peek 1, "
CABO_HANDS = "5 5 6 7 1 2 3 4 13 "


def told(rules, cards, moves, seat=0):
    rules = load_rules(rules, players=2)
    log = State.replay(rules, cards.split(), moves.split(", ")).events(seat)
    narrator = Narrator(rules, lambda other: "You" if other == seat else "Bot 1")
    return [event.text for event in narrator.tell(log)]


def test_the_narration_names_only_cards_that_the_player_saw():
    assert told("classic4", "Q 9 8 7 3 4 J 10 10 A K", "draw, place 0, draw, place 1") == [
        "You drew an ace.",
        "You kept the ace in place of a queen (top left).",
        "Bot 1 drew a card.",
        "Bot 1 kept the drawn card in place of a 4 (top right).",
    ]


@pytest.mark.parametrize(
    ("drawn", "moves", "to_the_mover", "to_the_other"),
    [
        (
            "7",
            "discard, peek 2",
            "You looked at a 6 (centre-right).",
            "Bot 1 looked at a card (centre-right).",
        ),
        ("7", "discard, skip", "You chose not to peek.", "Bot 1 chose not to peek."),
        ("9", "discard, target 1", "You chose to spy on Bot 1.", "Bot 1 chose to spy on you."),
        (
            "9",
            "discard, target 1, spy 3",
            "You looked at Bot 1's right card: a 4.",
            "Bot 1 looked at your right card.",
        ),
        (
            "11",
            "discard, target 1, give 0, get 3",
            "You swapped the left card for Bot 1's right card.",
            "Bot 1 swapped the left card for your right card.",
        ),
        (
            "0",
            "mark 0, place 1",
            "You kept the 0 in place of a set of 5s (left and centre-left).",
            "Bot 1 kept the drawn card in place of a set of 5s (left and centre-left).",
        ),
        (
            "0",
            "mark 3, place 0",
            "You showed a 5 (left) and a 7 (right). That is no set, so they stay, and the 0 is discarded.",
            "Bot 1 showed a 5 (left) and a 7 (right). That is no set, so they stay, and the 0 is discarded.",
        ),
    ],
)
def test_powers_and_sets_are_told_as_each_seat_saw_them(drawn, moves, to_the_mover, to_the_other):
    texts = [told("cabo", CABO_HANDS + drawn, f"{CABO_OPENING}draw, {moves}", seat)[-1] for seat in (0, 1)]
    assert texts == [to_the_mover, to_the_other]


def test_a_cleared_column_is_told():
    cards = "9 1 2 3 9 1 2 3 4 1 2 3 " + "0 " * 12 + "9"
    text = told("skyjo", cards, "flip 0, flip 4, flip 0, flip 1, take 8")[-1]
    assert text == "You took the 9 in place of a 4 (bottom left), which clears a column of 9s."


def test_a_new_stock_is_told():
    texts = told("knock4", "", ", ".join(["pass"] * 45))
    assert [index for index, text in enumerate(texts) if "shuffled" in text] == [43]


@pytest.mark.parametrize(
    ("rules", "cards", "expected"),
    [
        ("classic6", "J 5 J J 4 3", [([0, 3], 0)]),
        ("classic6", "J 5 4 5 J 3", []),
        ("knock9", "7 2 7 3 4 5 6 7 8", [([2, 7], 0)]),
        ("knock9", "7 7 2 7 7 3 4 5 6", [([0, 1, 3, 4], -25)]),
    ],
)
def test_combinations_hold_just_the_cards_that_score_together(rules, cards, expected):
    assert list(combinations(load_rules(rules), cards.split())) == [Combination(*each) for each in expected]


LOW, HIGH, TIED = "A A 2 2 K K 3 3", "5 5 2 2 A A 3 3", "A A 2 2 2 2 A A"
AT_ONCE = {"base": "classic4", "last_turn": False}


@pytest.mark.parametrize(
    ("rules", "cards", "notice"),
    [
        ("knock4", LOW, "with the lowest sum, 6. Less the highest sum, Bot 1's 26: that scores -20."),
        (
            "knock4",
            HIGH,
            "with 14, but Bot 1 had 8. A wrong knock costs the highest sum, your 14: that scores 14.",
        ),
        (AT_ONCE, HIGH, "with 14, but Bot 1 had 8."),
        (AT_ONCE | {"closer_bonus": 5}, TIED, "with the lowest sum, 6. Less a bonus of 5: that scores 1."),
        (
            AT_ONCE | {"closer_doubled": True, "closer_penalty": 10, "closer_ties": "wrong"},
            TIED,
            "with 6, but Bot 1 had 6 too. Doubled, plus a penalty of 10: that scores 22.",
        ),
        (
            AT_ONCE | {"zero_for": "closer"},
            TIED,
            "with the lowest sum, 6. The lowest sum is waived: that scores 0.",
        ),
        (
            AT_ONCE | {"zero_for": "lowest", "closer_penalty": 5},
            HIGH,
            "with 14, but Bot 1 had 8. Plus a penalty of 5: that scores 19. The lowest sum scores 0.",
        ),
    ],
)
def test_the_end_of_a_deal_says_how_the_knock_went(lineup, rules, cards, notice):
    match = lineup(rules, players=2).start()
    deal_prepared(match, cards)
    assert play(match, "knock").notice == f"You knocked {notice}"


def test_the_end_of_a_deal_says_who_got_each_further_bonus_and_penalty(lineup):
    options = {"zero_at": 14, "closing_bonus": 2, "lowest_bonus": 3, "total_resets": {8: 1}}
    match = lineup(AT_ONCE, players=2, closer_bonus=1, **options).start()
    deal_prepared(match, HIGH)
    assert play(match, "knock").notice == (
        "Your sum of 14 counts as 0. You knocked with the lowest sum, 0. Less a bonus of 1: that scores -1."
        " Bonus for any closer: you -2. Bonus for the fewest points: you -3."
        " Bot 1's total of 8 is reset to 1."
    )


def test_a_skip_is_told_as_an_empty_turn_or_as_no_knock(lineup):
    match = lineup("classic4", players=2, empty_turn=True, knock_after_turn=True).start()
    assert play(match, "skip").prompt == "Knock, or skip to end your turn without knocking."
    assert [event.text for event in play(match, "skip").events] == [
        "You skipped the turn.",
        "You did not knock.",
    ]


def test_the_narration_names_each_line_that_a_move_clears():
    rules = {"base": "classic9", "clear_columns": True, "clear_rows": True, "flip_slots": [0, 1, 3, 5]}
    assert told(rules, "7 7 3 5 A 2 K 3 4 A 2 3 4 6 8 9 10 J 7", "take 2") == [
        "You took the 7 in place of a 3 (top right), which clears a row of 7s."
    ]
