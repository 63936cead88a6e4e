import csv
import json
from collections import defaultdict
from functools import partial

import numpy as np
import pytest
from typer.testing import CliRunner

import golf_env
from golf_agents import evaluate, from_function
from golf_agents.arena.intervals import Mean
from golf_agents.arena.outcomes import Outcomes
from golf_agents.cli import build
from golf_agents.tournament import play_tournament
from golf_env import GolfError, load_rules, read_records
from golf_env.rules.explain import explain

TO_A_LIMIT = load_rules("classic4", deals=None, points_limit=60, players=3, starter="closer")


def golf(*words):
    return CliRunner().invoke(build(), list(map(str, words)), catch_exceptions=False).stdout


def test_bots_see_the_totals_and_the_deals_left():
    seen = set()

    def first_move(view):
        seen.add((view["deals_left"], any(view["totals"])))
        return view["legal"][0]

    result = evaluate(
        from_function(first_move), "heuristic", load_rules("classic4", deals=3, players=2), matches=3
    )
    assert (result.real_matches, result.matches, result.deals, result.decks) == (True, 4, 12, 6)
    assert seen == {(2, False), (1, True), (0, True)}


def test_a_bot_against_itself_wins_exactly_its_share():
    result = evaluate("heuristic", "heuristic", TO_A_LIMIT, matches=30)
    assert (result.margin, result.margin_ci95) == (0, 0)
    assert result.match_win_rate == pytest.approx(1 / 3)


def test_the_figures_are_those_of_the_recorded_matches_which_share_their_cards(tmp_path):
    bot = from_function(lambda view: view["legal"][-1])
    result = evaluate("random", bot, TO_A_LIMIT, matches=24, record=tmp_path / "games.jsonl")
    records, won, margins, dealt = list(read_records(tmp_path / "games.jsonl")), [], [], defaultdict(set)
    for record in records:
        seat, totals = record.bots.index("random"), np.add(record.totals, record.scores)
        assert max(record.totals) < 60
        margins.append((sum(record.scores) - 3 * record.scores[seat]) / 2)
        dealt[record.deck_id].add(tuple(record.cards[:12]))
        if totals.max() >= 60:
            won.append((totals[seat] == totals.min()) / (totals == totals.min()).sum())
    assert (result.deals, result.matches, result.decks) == (len(records), len(won), len(dealt))
    assert result.deals < 3 * result.decks  # Some seatings ended sooner than others.
    assert (result.margin, result.match_win_rate) == pytest.approx((np.mean(margins), np.mean(won)))
    assert {len(cards) for cards in dealt.values()} == {1}


def test_a_mean_over_matches_of_unequal_length_has_an_interval_that_covers_19_in_20():
    random, covered = np.random.default_rng(0), []
    for _ in range(1000):
        deals = random.integers(1, 12, (60, 2))
        sums = random.normal(20 * deals, 3 * np.sqrt(deals))
        mean = Mean().add(Outcomes(None, deals, *[None] * 6).per_deal(sums))
        covered.append(abs(mean.value - 20) < mean.ci95)
    assert 0.93 < np.mean(covered) < 0.97


@pytest.mark.parametrize("players", [2, 3])
def test_a_tournament_of_matches_has_the_figures_of_golf_eval(tmp_path, players):
    options = ("--rules", "knock4", "--players", players, "--matches", 12, "--seed", 3)
    alone = json.loads(golf("eval", "random", "--vs", "heuristic", *options, "--json"))
    assert "Matches won" in golf("tournament", "random", "heuristic", *options, "--out", tmp_path)
    standings = json.loads((tmp_path / "tournament.json").read_bytes())
    assert (standings["real_matches"], standings["matches"], alone["real_matches"]) == (True, 12, True)
    *_, cell = csv.DictReader((tmp_path / "cross_table.csv").read_text(encoding="utf-8").splitlines())
    for key in ("match_win_rate", "match_win_rate_ci95"):
        assert standings[key][1][0] == standings["ratings"][1][key] == pytest.approx(alone[key])
        assert float(cell[key]) == pytest.approx(alone[key], abs=1e-4)
    assert standings["margins"][1][0] == pytest.approx(alone["margin"])


def test_the_verdict_on_matches_is_about_matches():
    assert "wins more matches" in golf(
        "eval", "heuristic", "--vs", "random", "--rules", "knock4", "--matches", 60
    )


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        ("knock4", {"matches": 0}, "matches: 0"),
        ("knock4", {"matches": 10**7}, "1,000,000"),
        ("knock4", {"matches": 2, "precision": 1}, "not both"),
        ({"base": "knock4", "deals": None, "time_limit": 60}, {"matches": 2}, "only a clock"),
    ],
)
def test_matches_that_cannot_be_played_are_refused(rules, options, message):
    with pytest.raises(GolfError, match=message):
        evaluate("random", "random", rules, **options)


NOTHING = dict.fromkeys(load_rules("classic4").ranks, 0)
ENDLESS = [
    {"base": "knock4"},
    {"base": "knock4", "players": 3, "time_limit": 60},
    {"base": "classic4", "values": NOTHING},
    {"base": "classic4", "closer_bonus": 200},
    {"base": "classic6", "combinations": {"equal": {2: -30}}},
    {"base": "classic4", "points_limit": 1_000_000},
]


@pytest.mark.filterwarnings("ignore:points_limit")
@pytest.mark.parametrize("options", ENDLESS)
def test_matches_that_do_not_end_have_no_win_rate(options):
    rules = load_rules({"deals": None, "points_limit": 100, **options})
    with pytest.warns(UserWarning, match="may never reach"), pytest.raises(GolfError, match="do not end"):
        evaluate("heuristic", "heuristic", rules, matches=40)
    with pytest.raises(GolfError, match="do not end"):
        play_tournament(["heuristic", "heuristic"], rules, matches=40)


def test_a_match_that_is_cut_off_has_no_winner(monkeypatch):
    for module in ("golf_env.tables", "golf_agents.arena.endings"):
        monkeypatch.setattr(f"{module}.MAX_DEALS", 30)
    with pytest.raises(GolfError, match="do not end"):
        evaluate("heuristic", "heuristic", load_rules("classic4", deals=None, points_limit=1000), matches=2)


@pytest.mark.filterwarnings("ignore:points_limit")
@pytest.mark.parametrize(
    ("base", "vs", "limit"), [("knock4", "random", 100), ("classic4", "heuristic", 1000)]
)
def test_long_matches_that_end_are_played_and_so_are_those_that_a_weak_bot_ends(base, vs, limit):
    result = evaluate(
        "heuristic", vs, load_rules(base, players=2, deals=None, points_limit=limit), matches=40
    )
    assert result.match_win_rate == (1 if vs == "random" else 0.5)


@pytest.mark.parametrize("make", [golf_env.env, golf_env.gym_env, partial(golf_env.batch, tables=2)])
def test_an_environment_says_that_its_matches_may_not_end(make):
    with pytest.warns(UserWarning, match="may never reach 100"):
        make("knock4", episode="match", deals=None, points_limit=100)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("variant", [name for name in golf_env.VARIANTS if "knock" not in name])
def test_rules_under_which_totals_rise_get_no_warning(variant):
    assert "No total" not in str(explain(load_rules(variant, deals=None, points_limit=100)))
