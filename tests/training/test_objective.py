import numpy as np
import pytest

from golf_agents.bots.heuristic import HeuristicBot
from golf_agents.search.match_model import MatchModel
from golf_env import load_rules
from golf_env.match import Matches, Results


def reward(totals, scores, deals_left, rules="knock4", over=None):
    """The first seat's, at a table of two."""
    rules = load_rules(rules, players=2)
    tables = Matches(rules, 1, seed=0)
    tables.match["deal"] = tables.match["deals"] - deals_left
    scores = np.array([scores])
    margins = np.float32(scores[:, ::-1] - scores)
    is_over = np.array([deals_left == 0 if over is None else over])
    results = Results(margins, scores, scores + totals, np.array([False]), is_over)
    return MatchModel(rules).rewards(tables, tables.rows, results)[0, 0]


def test_early_in_a_level_match_a_deal_is_worth_about_its_margin():
    assert reward([0, 0], [-3, 0], deals_left=17) == pytest.approx(3, rel=0.1)
    assert reward([0, 0], [3, 0], deals_left=17) == pytest.approx(-3, rel=0.1)


def test_in_the_last_deal_the_point_that_wins_counts_far_more_than_the_others():
    far, near, tie, win = (reward([10, 0], [-gain, 0], deals_left=0) for gain in (1, 9, 10, 11))
    assert 0 < near - far < (win - near) / 4
    assert tie == pytest.approx((near + win) / 2)


def test_a_lost_match_is_still_played_for_points():
    assert reward([300, 0], [-5, 0], deals_left=0) == pytest.approx(5, rel=0.01)


def test_the_leader_gains_by_ending_a_match_at_its_points_limit():
    ended = reward([80, 90], [10, 10], deals_left=500, rules="skyjo", over=True)
    assert ended > reward([80, 90], [9, 9], deals_left=500, rules="skyjo") + 3


@pytest.mark.parametrize("name", ["knock4", "cabo"])
def test_drawn_standings_are_of_unfinished_matches_and_often_of_late_ones(name):
    rules = load_rules(name)
    tables, standings, bot = (
        Matches(rules, 2000, seed=0, episode="deal"),
        MatchModel(rules),
        HeuristicBot(rules),
    )
    tables.deal(tables.rows)
    standings.draw(tables, tables.rows, np.random.default_rng(0))
    assert tables.match["totals"].max() < (rules.points_limit or np.inf)
    assert (tables.match["deal"] == 0).any()
    while len(rows := np.flatnonzero(~tables.public["over"])):
        tables.play(rows, bot.choose(tables.decisions(rows)))
    results = tables.settle(tables.rows)
    assert 0.12 < results.over.mean() < 0.4
    assert np.isfinite(standings.rewards(tables, tables.rows, results)).all()
