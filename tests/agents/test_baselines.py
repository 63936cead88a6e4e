from collections import Counter

import pytest

import golf_agents
import golf_env
from rulebook.game import Game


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
