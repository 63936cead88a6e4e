from collections import Counter

import pytest

import golf_agents
import golf_env
from rulebook.game import Game
from rulebook.house_rules import any_rules, random_rules


def heuristic_move(game):
    return golf_agents.load("heuristic", game.env.rules).move(game.view())


def test_the_heuristic_takes_a_low_card_for_its_worst_one():
    assert heuristic_move(Game("classic4", "5 5 3 Q | 6 6 6 6", "A")) == "take 3"


def test_the_heuristic_draws_when_that_is_expected_to_gain_more():
    assert heuristic_move(Game("classic4", "5 5 9 Q | 6 6 6 6", "9")) == "draw"


def test_the_heuristic_completes_a_column():
    game = Game("classic6", "Q 3 4 4 4 4 | 6 6 6 6 7 7", "Q").play("flip 0, flip 1; flip 0, flip 1")
    assert heuristic_move(game) == "take 3"


def test_the_heuristic_discards_a_card_that_would_raise_its_sum():
    assert heuristic_move(Game("classic4", "5 5 A 2 | 6 6 6 6", "9 J").play("draw")) == "discard"


@pytest.mark.parametrize(("gone", "move"), [(["K", "A", "2"], "place"), (["10", "J", "Q"], "discard")])
def test_the_heuristic_counts_the_unseen_cards(gone, move):
    view = {"seat": 0, "hands": [[None, None, "3", "3"], [None] * 4], "discards": gone * 4, "drawn": "6"}
    assert golf_agents.load("heuristic", "classic4").move(view).split()[0] == move


def test_the_heuristic_knocks_when_far_ahead_and_not_when_behind():
    hands = [
        [{"card": "A", "locked": True}] * 2 + ["A", "2"],
        [{"card": "K", "locked": True}] * 2 + [None] * 2,
    ]
    view = {"seat": 0, "hands": hands, "discards": ["9"], "legal": ["take 2", "take 3", "pass", "knock"]}
    bot = golf_agents.load("heuristic", "knock4")
    assert bot.move(view) == "knock"
    hands = [
        [{"card": "K", "locked": True}] * 2 + ["8", "8"],
        [{"card": "A", "locked": True}] * 2 + [None] * 2,
    ]
    assert bot.move({**view, "hands": hands}) == "pass"


def test_four_heuristics_score_as_the_best_published_player_does_under_the_benchmarks_rules():
    result = golf_agents.evaluate("heuristic", "heuristic", "configs/rules/benchmark.yaml", deals=20_000)
    assert result.points == pytest.approx(9.74, abs=0.25)


@pytest.mark.parametrize("variant", golf_env.VARIANTS)
def test_the_heuristic_beats_random_play(variant):
    result = golf_agents.evaluate("heuristic", "random", variant, deals=600)
    assert result.margin > result.margin_ci95


def test_the_random_bot_picks_each_legal_move_about_as_often():
    view, bot = Game("knock4", "5 5 3 Q | 6 6 6 6").view(), golf_agents.load("random", "knock4", seed=0)
    counts = Counter(bot.move(view) for _ in range(600))
    assert counts.keys() == set(view["legal"])
    assert min(counts.values()) > 70


@pytest.mark.parametrize(
    "rules",
    [
        {
            "base": "classic6",
            "players": 2,
            "values": {"A": -1},
            "opening_flips": 0,
            "opening_peeks": 2,
            "last_turn": False,
        },
        {
            "base": "classic4",
            "players": 2,
            "new_cards": "face_up",
            "ends_by": "all_face_up",
            "last_turn": False,
            "combinations": {"column": 0},
        },
        {
            "base": "classic9",
            "deck": dict.fromkeys(golf_env.load_rules("classic9").ranks, 4),
            "values": {"J": 11, "Q": 12, "2": 2},
            "combinations": {"column": None, "row": 0},
        },
        "skyjo",
        "cabo",
        *(
            golf_env.load_rules(draw(seed), max_rounds=50)
            for seed in range(12)
            for draw in (random_rules, any_rules)
        ),
    ],
)
def test_the_heuristic_finishes_its_deals(rules):
    result = golf_agents.evaluate("heuristic", "heuristic", rules, deals=400)
    assert result.deals_at_round_limit < 0.05 * result.deals


def cabo_moves(hands, drawn, count):
    """The heuristic's next moves in two-player cabo, where each has looked at its first two cards."""
    state = golf_env.State.replay(
        golf_env.load_rules("cabo", players=2),
        [*hands.split(), "13", drawn],
        ["peek 0", "peek 1"] * 2 + ["draw"],
    )
    bot = golf_agents.load("heuristic", state.rules)
    for _ in range(count):
        state.play(bot.move(state.view(state.seat)))
    return state.moves[-count:]


def test_the_heuristic_exchanges_a_pair_that_it_knows():
    assert cabo_moves("9 9 1 2 3 4 5 6", "4", 2) == ["mark 1", "place 0"]


def test_the_heuristic_looks_at_a_card_that_it_does_not_know():
    assert cabo_moves("1 2 3 4 3 4 5 6", "8", 2) == ["discard", "peek 2"]


def test_the_heuristic_swaps_its_worst_card_for_one_that_an_opponent_kept():
    assert cabo_moves("1 13 3 4 3 4 5 6", "12", 4) == ["discard", "target 1", "give 1", "get 0"]
