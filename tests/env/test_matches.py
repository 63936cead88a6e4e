import itertools
import time
from collections import Counter

import numpy as np
import pytest

import golf_env
from golf_env.limits import MAX_DEALS
from golf_env.tables import Tables
from rulebook.game import Game

QUICK = {"base": "classic4", "players": 3, "last_turn": False}


def knock_through(env):
    """Plays a match in which every starter knocks, and gives each deal's first view and scores."""
    env.reset(seed=0)
    deals = []
    while not all(env.terminations.values()):
        view = env.view(env.agent_selection)
        env.step(env.action_of("knock"))
        deals.append((view, env.scores))
    return deals


def match(**options):
    return golf_env.env(QUICK, episode="match", **options).unwrapped


def test_a_match_is_a_number_of_deals_and_the_starter_moves_on():
    views = [view for view, _ in knock_through(match(deals=5))]
    assert [view["seat"] for view in views] == [0, 1, 2, 0, 1]
    assert [view["deals_left"] for view in views] == [4, 3, 2, 1, 0]


def test_a_fixed_starter_starts_every_deal():
    assert [view["seat"] for view, _ in knock_through(match(deals=3, starter="fixed"))] == [0, 0, 0]


def test_the_opening_and_the_rounds_of_a_later_deal_go_from_its_starter():
    game = Game("knock4", "A 2 3 4 | 5 6 7 8 | 9 10 J Q", episode="match", opening_peeks=1, max_rounds=1)
    game.play("peek 0; peek 0; peek 0; knock")
    movers = [game.mover, *(game.play(move).mover for move in ["peek 0"] * 3 + ["pass"] * 2)]
    assert (movers, game.view()["round"], game.view()["deals_left"]) == ([1, 2, 0, 1, 2, 0], 0, 16)
    assert (game.play("pass").mover, game.view()["deals_left"]) == (2, 15)


def test_an_episode_of_one_deal_always_starts_at_seat_0():
    env = golf_env.env(QUICK).unwrapped
    assert [view["seat"] for _ in range(3) for view, _ in knock_through(env)] == [0, 0, 0]


def test_points_add_up_and_the_lowest_total_wins():
    env = match(deals=4)
    deals = knock_through(env)
    running = np.cumsum([scores for _, scores in deals], axis=0).tolist()
    assert [view["totals"] for view, _ in deals] == [[0, 0, 0], *running[:-1]]
    assert env.totals == running[-1]
    assert env.places == [1 + sorted(env.totals).index(total) for total in env.totals]


def test_equal_totals_share_a_place():
    game = Game(QUICK, "A 2 3 4 | 9 9 9 9 | 4 3 2 A", episode="match", deals=1).play("knock")
    assert [info["place"] for info in game.env.infos.values()] == [1, 3, 1]


def test_a_new_deal_starts_clean():
    game = Game("knock4", "A 2 3 4 | 5 6 7 8", episode="match").play("take 0; pass; take 2; knock")
    view = game.view()
    assert (view["history"], view["stall"], view["round"], view["closer"]) == ([], 0, 0, None)
    assert (view["stock"], len(view["discards"]), game.slots(0, "locked")) == (43, 1, [])
    assert game.cards(0, seen_by=1) == "? ? ? ?"


def test_each_deal_shuffles_the_whole_deck_fairly():
    tables = Tables(golf_env.load_rules("knock4"), 2600, 0, episode="match")
    tables.deal(tables.rows)
    first = tables.state["cards"][:, :2, :4].reshape(-1, 8).copy()
    tables.deal(tables.rows, new_match=False)
    second = tables.state["cards"][:, :2, :4].reshape(-1, 8)
    for cards in (*second.T, tables.public["top"], (first[:, 0] - second[:, 0]) % 13):
        counts = np.array(list(Counter(cards.tolist()).values()))
        assert len(counts) == 13
        assert ((counts - 200) ** 2 / 200).sum() < 40  # Chi-squared: by chance, once in 14,000 times.


@pytest.mark.parametrize(("limit", "over"), [(26, True), (27, False)])
def test_a_match_ends_when_a_total_reaches_the_points_limit(limit, over):
    game = Game(QUICK, "A 2 3 4 | 5 6 7 8", episode="match", points_limit=limit)
    assert game.play("knock").over == over


def test_the_first_limit_reached_ends_the_match():
    assert len(knock_through(match(deals=2, points_limit=10_000))) == 2


def test_without_a_number_of_deals_a_match_runs_to_its_points_limit():
    env = match(deals=None, points_limit=500)
    deals = knock_through(env)
    last_view, _ = deals[-1]
    assert len(deals) > 9
    assert max(last_view["totals"]) < 500 <= max(env.totals)
    assert last_view["deals_left"] is None


def test_a_match_that_never_reaches_its_points_limit_still_ends():
    nothing = dict.fromkeys(golf_env.load_rules(QUICK).ranks, 0)
    batch = golf_env.batch(QUICK, 1, 0, episode="match", deals=None, points_limit=1, values=nothing)
    batch.reset()
    knock = [match().action_of("knock")]
    assert next(deal for deal in range(1, MAX_DEALS + 2) if batch.step(knock).terminated[0]) == MAX_DEALS


def test_the_time_limit_is_checked_between_deals_and_one_deal_is_always_played(monkeypatch):
    clock = itertools.count(step=3600)
    monkeypatch.setattr(time, "monotonic", lambda: next(clock))
    game = Game(QUICK, "A 2 3 4 | 5 6 7 8", episode="match", deals=None, time_limit=60)
    assert not game.play("draw, discard;" * 4).over
    assert game.play("knock").over


def test_deals_go_on_until_the_time_is_up(monkeypatch):
    now = 0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    game = Game(QUICK, "A 2 3 4 | 5 6 7 8", episode="match", deals=None, time_limit=60)
    now = 59
    assert not game.play("knock;" * 12).over
    now = 60
    assert game.play("knock").over


@pytest.mark.parametrize(
    ("reward", "rewards"), [("margin", [13, -26, 13]), ("points", [-10, -36, -10]), ("win", [0.5, 0, 0.5])]
)
def test_rewards(reward, rewards):
    game = Game(QUICK, "A 2 3 4 | 9 9 9 9 | 4 3 2 A", reward=reward).play("knock")
    assert list(game.env.rewards.values()) == rewards


def test_a_win_is_paid_for_the_match_and_not_for_its_deals():
    game = Game(QUICK, "A 2 3 4 | 9 9 9 9", episode="match", deals=2, reward="win").play("knock")
    assert list(game.env.rewards.values()) == [0, 0]
    assert list(game.play("knock").env.rewards.values()) == [place == 1 for place in game.env.places]
