"""Easier bots lose more, by small mistakes."""

from itertools import pairwise

import pytest

from frontends import positions, small_bot
from golf_agents import evaluate, load
from golf_env import load_rules


@pytest.mark.parametrize("name", ["classic6", "knock4", "locked6"])
def test_easy_loses_to_medium_and_medium_to_hard_but_both_beat_random(name):
    rules = load_rules(name, players=2)
    hard = load("heuristic", rules)
    bots = [
        load("random", rules, seed=0),
        *(load(hard, difficulty=level) for level in ("easy", "medium", "hard")),
    ]
    results = [evaluate(bot, hard, rules, deals=10_000) for bot in bots]
    for worse, better in pairwise(results):
        assert worse.margin + worse.margin_ci95 < better.margin - better.margin_ci95


def test_a_mistake_never_knocks_or_gives_up_a_known_card_for_a_worse_one():
    rules = load_rules("classic4")
    easy, hard, mistakes = load("heuristic", rules, difficulty="easy"), load("heuristic", rules), 0
    for view, *_ in positions(rules, 400):
        answer = easy.answer(view)
        if answer.move != hard.move(view):
            mistakes += 1
            assert answer.verb != "knock"
            if answer.slot is not None and (old := view["hands"][view["seat"]][answer.slot]["card"]):
                assert rules.values[view["drawn"] or view["discards"][-1]] < rules.values[old]
    assert mistakes > 40


def test_an_easy_bot_plays_its_likeliest_move_and_always_the_same_one(tmp_path):
    views = [position.view for position in positions("classic6", 60)]
    answers = small_bot(tmp_path, "classic6", difficulty="easy").answers(views)
    assert all(answer.probabilities[answer.move] == max(answer.probabilities.values()) for answer in answers)
    assert small_bot(tmp_path, "classic6", difficulty="easy").answers(views) == answers
    assert small_bot(tmp_path, "classic6").answers(views) != answers
