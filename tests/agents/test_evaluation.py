import json
import math
import tracemalloc
from dataclasses import asdict
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner

from golf_agents import Bot, evaluate, load
from golf_agents.arena.intervals import Mean, student_quantile
from golf_agents.cli import build
from golf_env import VARIANTS, GolfError, load_rules
from golf_env.moves import action_of

TINY = Path(__file__).parents[2] / "configs" / "rules" / "tiny.yaml"


class Always(Bot):
    def __init__(self, move, rules):
        super().__init__(move, rules)

    def choose(self, decisions):
        return np.full(len(decisions), action_of(self.rules, self.name))


def knocker_and_passer(rules):
    return Always("knock", rules), Always("pass", rules)


def golf_eval(*arguments):
    return CliRunner().invoke(build(), ["eval", *arguments], catch_exceptions=False).stdout


@pytest.mark.parametrize("degrees", [*range(1, 12), 30, 1000])
def test_the_t_quantile_is_scipys(degrees):
    assert student_quantile(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), abs=1e-3)


def test_a_running_mean_has_the_interval_of_all_its_samples():
    samples, mean = np.random.default_rng(0).normal(1e6, 3, 100), Mean()
    for part in np.split(samples, [1, 1, 40]):
        mean.add(part)
    low, high = stats.ttest_1samp(samples, 0).confidence_interval()
    assert (mean.value - mean.ci95, mean.value + mean.ci95) == pytest.approx((low, high), abs=1e-5)


def test_a_few_wins_in_a_row_are_not_certain():
    assert Mean().add([1] * 5).rate_ci95 > 0.25


def true_margin_of_knocking_at_once():
    """On the tiny rules, by listing every deal: the knocker's points, negated."""
    sums = [(a + b, c + d) for a, b, c, d in permutations([1, 5, 10] * 3, 4)]
    return -np.mean([own - other if own <= other else own for own, other in sums])


@pytest.mark.parametrize(("options", "trials"), [({"deals": 100}, 1000), ({"precision": 0.4}, 600)])
def test_intervals_cover_a_known_margin_95_times_in_100(options, trials):
    rules, truth = load_rules(TINY), true_margin_of_knocking_at_once()
    results = [evaluate(*knocker_and_passer(rules), rules, seed=seed, **options) for seed in range(trials)]
    covered = np.mean([abs(result.margin - truth) <= result.margin_ci95 for result in results])
    assert abs(covered - 0.95) < 3 * math.sqrt(0.95 * 0.05 / trials)


def test_intervals_cover_the_level_margin_of_two_random_bots_95_times_in_100():
    bots = load("random", "knock4"), load("random", "knock4")
    results = [evaluate(*bots, {"base": "knock4", "players": 3}, deals=60, seed=seed) for seed in range(500)]
    assert 0.92 < np.mean([abs(result.margin) <= result.margin_ci95 for result in results]) < 0.98


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_bot_against_itself_is_exactly_level(variant):
    result = evaluate("heuristic", "heuristic", load_rules(variant, players=3), deals=120)
    assert (result.margin, result.margin_ci95) == (0, 0)
    assert result.deal_win_rate == pytest.approx(1 / 3)
    assert result.points == result.opponent_points


def test_a_seed_repeats_an_evaluation_of_random_bots():
    results = [evaluate("random", "random", "classic4", deals=100, seed=seed) for seed in (1, 1, 2)]
    assert results[0] == results[1] != results[2]


def test_swapping_two_bots_negates_the_margin():
    rules = load_rules("knock4")
    heuristic, knocker = load("heuristic", rules), Always("knock", rules)
    assert evaluate(heuristic, knocker, deals=200).margin == -evaluate(knocker, heuristic, deals=200).margin


def test_the_style_of_play_is_counted():
    rules = load_rules(TINY)
    knocker, passer = knocker_and_passer(rules)
    knocking, passing = evaluate(knocker, passer, deals=4000), evaluate(passer, passer, deals=10)
    not_higher = np.mean([a + b <= c + d for a, b, c, d in permutations([1, 5, 10] * 3, 4)])
    assert (knocking.turns, knocking.knocks, knocking.deals_at_round_limit) == (1, 4000, 0)
    assert knocking.right_knocks / 4000 == pytest.approx(not_higher, abs=0.02)
    assert evaluate(passer, knocker, deals=10).turns == 0.5
    assert (passing.turns, passing.knocks, passing.deals_at_round_limit) == (rules.max_rounds, 0, 10)


def test_lone_deals_give_no_share_of_matches():
    result = evaluate("heuristic", "random", "knock4", deals=200)
    assert (result.match_win_rate, result.match_win_rate_ci95, result.matches) == (None, None, 0)
    assert "atches" not in golf_eval("heuristic", "--vs", "random", "--rules", "knock4", "--deals", "200")


def test_precision_plays_until_the_interval_is_that_narrow():
    result = evaluate("heuristic", "random", "knock4", precision=0.25)
    assert 0.2 < result.margin_ci95 <= 0.25


def test_precision_does_not_trust_a_few_decks():
    assert evaluate("heuristic", "random", "knock4", precision=100).decks == 200
    assert evaluate("heuristic", "heuristic", "knock4", precision=100).decks == 2000


def test_precision_stops_at_the_most_deals_and_says_so():
    with pytest.warns(UserWarning, match="still wider than 1e-300"):
        assert evaluate("heuristic", "random", "knock4", precision=1e-300, deals=1000).deals == 1000


def test_memory_does_not_grow_with_the_deals():
    rules = load_rules(TINY)

    def peak(deals):
        tracemalloc.start()
        evaluate(*knocker_and_passer(rules), rules, deals=deals)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(2)
    assert peak(100_000) < peak(10_000) + 100_000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"deals": 0}, "deals"),
        ({"deals": 10**12}, "deals"),
        ({"seed": -1}, "seed"),
        ({"precision": 0}, "precision"),
        ({"precision": math.nan}, "precision"),
        ({"rules": None}, "--rules"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(GolfError, match=message):
        evaluate("random", "random", **{"rules": "knock4", **options})


def test_the_command_rounds_deals_up_to_whole_seatings():
    printed = json.loads(
        golf_eval("random", "--rules", "knock4", "--players", "3", "--deals", "100", "--json")
    )
    expected = asdict(evaluate("random", "heuristic", load_rules("knock4", players=3), deals=102))
    assert printed["deals"] == 102
    assert expected.items() <= printed.items()


def test_one_deck_has_no_interval():
    assert (
        json.loads(golf_eval("random", "--rules", "knock4", "--deals", "1", "--json"))["margin_ci95"] is None
    )
    assert "too few decks" in golf_eval("random", "--rules", "knock4", "--deals", "1")


def test_the_table_says_who_is_stronger():
    assert "random is weaker" in golf_eval("random", "--rules", "classic6", "--deals", "200")
