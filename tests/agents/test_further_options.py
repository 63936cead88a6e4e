"""The bots and the coach under the options that no variant has."""

import warnings

import numpy as np
import pytest

import golf_agents
from deals import played_out
from frontends import least, positions, without
from golf_agents import BotError
from golf_agents.bots.trained import TrainedBot
from golf_agents.review import review_deal
from golf_agents.search import SearchBot
from golf_env import Record, ViewError, load_rules, new_state
from golf_env.tables import Tables

CALL, ROWS, LOBBY = (f"configs/rules/{name}.yaml" for name in ("cabo-call", "skyjo-rows", "lobby"))
UNSEEN = [None] * 4
KNOWN = [{"card": card, "public": True} for card in ("3", "3", "4", "5")]
HIGH = [{"card": card, "public": True} for card in ("Q", "Q", "J", "J")]


def moves(bot, base, option, view):
    """Without the option, and with it."""
    return tuple(golf_agents.load(bot, load_rules(base, **each)).move(view) for each in ({}, option))


def holding(card, own, *others, **fields):
    return {"seat": 0, "hands": [own, *others], "discards": ["6"], "drawn": card, **fields}


@pytest.mark.parametrize("bot", ["heuristic", "champion"])
@pytest.mark.parametrize(
    ("option", "match"), [({"zero_at": 21}, {}), ({"total_resets": {100: 50}}, {"totals": [79, 60]})], ids=str
)
def test_it_raises_its_sum_to_a_number_that_takes_points_off(bot, option, match):
    view = holding("10", ["A", "2", "4", "6"], UNSEEN, closer=1, deals_left=3, **match)
    assert moves(bot, "classic4", option, view) == ("discard", "place 1")


def test_the_heuristic_gives_up_a_point_to_avoid_a_tie():
    view = holding("4", ["2", "4", "5", "5"], KNOWN, HIGH, closer=1)
    assert moves("heuristic", "classic4", {"tie_penalty": 5}, view) == ("place 2", "discard")


def test_the_heuristic_takes_a_sure_card_that_makes_it_lowest():
    view = {"seat": 0, "hands": [["A", "2", "4", "10"], KNOWN], "discards": ["7"], "closer": 1}
    assert moves("heuristic", "classic4", {"lowest_bonus": 10}, view) == ("draw", "take 3")


def test_the_heuristic_knocks_sooner_for_a_closing_bonus():
    view = {"seat": 0, "hands": [["A", "4", "5", "5"], KNOWN], "discards": ["K", "Q"], "round": 9}
    assert moves("heuristic", "classic4", {"closing_bonus": 10}, view) == ("draw", "knock")


def test_the_heuristic_skips_a_turn_that_would_make_it_close_while_behind():
    view = {
        "seat": 0,
        "hands": [[2, 3, 4, 5, 3, 4, 5, 2, 4, 5, 2, None], [0, 1, 0, 1, 1, 0, 1, 0, -1, -2, None, None]],
    }
    view |= {"discards": [12], "round": 10}
    assert moves("heuristic", "skyjo", {"empty_turn": True}, view) == ("draw", "skip")


@pytest.mark.parametrize("bot", ["heuristic", "champion"])
def test_it_completes_a_row(bot):
    view = holding(9, [9, 9, 9, 2, 1, 3, 0, *[None] * 5], [4, 5, *[None] * 10])
    without_rows, with_rows = moves(bot, "skyjo", {"clear_rows": True}, view)
    assert without_rows != with_rows == "place 3"


@pytest.mark.parametrize("bot", ["heuristic", "champion", "search"])
def test_it_calls_when_far_ahead_and_not_when_behind(bot):
    player = golf_agents.load(bot, load_rules("classic4", knock_after_turn=True, players=2))
    view = {"seat": 0, "discards": ["9"], "phase": "call", "round": 5}
    assert player.move(view | {"hands": [["A", "K", "K", "A"], KNOWN]}) == "knock"
    assert player.move(view | {"hands": [["9", "8", "7", "Q"], KNOWN]}) == "skip"


def test_a_call_is_read_from_the_phase_the_legal_moves_or_the_history():
    bot = golf_agents.load("random", CALL)
    calls = [position.view for position in positions(CALL, 60) if position.view["phase"] == "call"]
    assert len(calls) > 5
    for view in calls:
        forms = [
            without(least(view), "legal"),
            without(least(view), "phase"),
            without(view, "legal", "phase"),
        ]
        assert [set(bot.answer(form).probabilities) for form in forms] == [{"knock", "skip"}] * 3
    with pytest.raises(ViewError, match="no turn ends with a call"):
        bot.move(least(calls[0]) | {"closer": (calls[0]["seat"] + 1) % 3})


@pytest.mark.parametrize("rules", [CALL, ROWS, LOBBY])
def test_the_champion_is_a_file_for_just_those_rules_and_beats_the_heuristic(rules):
    with warnings.catch_warnings(action="error"):
        champion = golf_agents.load("champion", rules)
    assert TrainedBot("file", champion.model).rules == load_rules(rules)
    result = golf_agents.evaluate(champion, "heuristic", rules, deals=1200 if rules == CALL else 200)
    assert result.margin > result.margin_ci95
    assert result.deals_at_round_limit == 0


def test_the_champion_stops_failing_exchanges_when_they_cost_and_counts_them_in_its_margin():
    def failures(penalty):
        rules = load_rules("cabo", failed_set_penalty=penalty)
        bot, tables = golf_agents.load("champion", rules), Tables(rules, 60, 0)
        tables.deal(tables.rows)
        while len(rows := np.flatnonzero(~tables.public["over"])):
            tables.play(rows, bot.choose(tables.decisions(rows)))
        return tables.public["hands"]["failed_sets"].sum()

    assert failures(10) < failures(1) / 10
    bot, view = golf_agents.load("champion", CALL), list(positions(CALL, 7))[-1].view
    margins = [bot.answer(view | {"failed_sets": counts}).margin for counts in ([0, 0, 0], [2, 1, 0])]
    assert margins[1] - margins[0] == pytest.approx(-7.5, abs=1.5)


@pytest.mark.parametrize(
    "option", [{"knock_after_turn": True}, {"empty_turn": True}, {"failed_set_penalty": 5}]
)
def test_a_file_that_did_not_learn_an_option_of_the_turns_refuses_it(option):
    with pytest.raises(BotError, match=f"{next(iter(option))}.*learned a game without"):
        golf_agents.load("champion:cabo", load_rules("cabo", **option))


def test_matches_are_won_by_the_totals_after_their_resets():
    """Every total that `random` is likely to reach falls below all that `heuristic` is."""
    rules = load_rules("classic4", players=2, deals=1, total_resets=dict.fromkeys(range(16, 32), -50))
    result = golf_agents.evaluate("heuristic", "random", rules, matches=400)
    assert result.match_win_rate < result.deal_win_rate - 0.1


@pytest.mark.parametrize("rules", [CALL, ROWS])
def test_the_coach_and_search_judge_a_deal(rules):
    state = played_out(new_state(rules, 1, players=2, max_rounds=6), 1)
    record = Record.of(state, ["a", "b"], "deck")
    grades = review_deal(record, 0, effort=0.02)
    assert any(grade.is_mistake for grade in grades)
    search = SearchBot(record.rules, playouts=100)
    assert all(search.move(grade.view) in grade.view["legal"] for grade in grades[-3:])
