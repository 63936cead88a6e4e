from dataclasses import replace

import pytest

import golf_env
from golf_agents import load
from golf_agents.play.lineup import Lineup
from golf_agents.play.match import Match
from golf_agents.play.scene import Seat, Stage
from golf_agents.play.scoring import result
from golf_agents.review import review_deal
from golf_agents.words import a_card, card_at
from golf_env import VARIANTS, GolfError, IllegalMoveError, load_rules
from playing import finish_deal, finish_match


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_match_shows_all_cards_after_each_deal_and_adds_up(lineup, variant):
    match = lineup(variant, seat=1, deals=2, points_limit=None).start()
    first = finish_deal(match)
    assert first.stage == Stage.DEAL_OVER
    for seat, hand in zip(first.seats, first.view["hands"], strict=True):
        cards = [slot["card"] for slot in hand]
        assert [card is None for card in cards] == [slot.get("gone", False) for slot in hand]
        assert None in cards or seat.known_sum == golf_env.score(variant, cards)

    last = finish_match(match)
    assert (last.stage, last.progress) == (Stage.MATCH_OVER, "Deal 2 of 2")
    assert [seat.points[:1] for seat in last.seats] == [seat.points for seat in first.seats]
    assert [sum(seat.points) for seat in last.seats] == last.view["totals"]
    assert min(last.seats, key=lambda seat: seat.total).name in last.prompt
    with pytest.raises(IllegalMoveError, match="the match is over"):
        match.advance()


def test_a_points_limit_ends_the_match_after_the_deal_that_reaches_it(lineup):
    seats = finish_match(lineup(deals=None, points_limit=40).start()).seats
    assert max(sum(seat.points[:-1]) for seat in seats) < 40 <= max(seat.total for seat in seats)


@pytest.mark.parametrize(("limit", "deals"), [(1, 1), (250, 3)])
def test_a_time_limit_is_checked_between_deals(limit, deals):
    rules, now = load_rules("knock4", time_limit=limit), [0]
    bot = load("heuristic", rules)
    match = Match(rules, [bot], bot, seed=0, clock=lambda: now[0])
    for deal in range(1, deals + 1):
        now[0] += 100
        assert finish_deal(match).stage == (Stage.MATCH_OVER if deal == deals else Stage.DEAL_OVER)
        if deal < deals:
            match.advance()


def test_a_seed_repeats_a_match_whether_or_not_hints_are_asked_for(lineup):
    def play(seed, hints):
        match = replace(lineup(seed=seed, deals=1), opponents=("random",)).start()
        while match.stage != Stage.MATCH_OVER:
            if match.stage == Stage.BOTS_MOVE:
                match.advance()
                continue
            if hints:
                assert match.hint() == match.hint()
            match.play(match.view()["legal"][-1])
        return match.scene()

    assert play(3, hints=True) == play(3, hints=False) != play(4, hints=False)


def test_an_illegal_move_changes_nothing(lineup):
    match = lineup().start()
    before = match.scene()
    with pytest.raises(IllegalMoveError, match="flip 0"):
        match.play("draw")
    with pytest.raises(IllegalMoveError, match="it is your move"):
        match.advance()
    assert match.scene() == before


def test_the_player_cannot_move_or_get_a_hint_for_a_bot(lineup):
    match = lineup(seat=2).start()
    with pytest.raises(IllegalMoveError):
        match.play("flip 0")
    with pytest.raises(IllegalMoveError):
        match.hint()


def test_last_turns_and_the_round_limit_are_announced(lineup):
    match = lineup("classic4").start()
    match.play("knock")
    assert match.scene().notice == "You knocked. Last turns."
    assert finish_deal(lineup(max_rounds=1).start()).notice == "The limit of 1 round ended the deal."


def test_equal_totals_share_the_match():
    seats = [Seat("Bot 1", "random", 0, [4], 4, 1, []), Seat("You", None, 0, [4], 4, 1, [])]
    assert result(seats) == "You and Bot 1 share the match with 4 points, the lowest total."


def test_cards_and_slots_are_named_as_people_say_them():
    assert [a_card(rank) for rank in ("8", "11", "-5", "X")] == ["an 8", "an 11", "a -5", "a joker"]
    assert card_at(load_rules("classic9"), 5) == "your middle right card"
    assert card_at(load_rules("classic6", columns=6), 7, "Bot 1") == "Bot 1's card in row 2, column 2"


def test_opponents_take_the_seats_after_the_players_in_order(lineup):
    seats = replace(lineup(seat=2), opponents=("random", "heuristic")).start().scene().seats
    assert [(seat.name, seat.bot) for seat in seats] == [
        ("Bot 2", "heuristic"),
        ("Bot 3", "random"),
        ("You", None),
        ("Bot 1", "random"),
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seat": 4}, "seats 0 to 3"),
        ({"opponents": ("random",) * 4}, "need 5 players"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_lineup_that_cannot_be_seated_is_refused(lineup, change, message):
    with pytest.raises(GolfError, match=message):
        replace(lineup(), **change).start()


def test_a_hint_counts_interchangeable_slots_as_one_choice():
    match = Lineup(load_rules("classic6", players=2), seed=1).start()
    assert len(match.view()["legal"]) == 6
    assert match.hint().choices == []


@pytest.mark.parametrize("variant", ["classic6", "knock4", "cabo"])
def test_following_the_champions_hints_is_never_a_mistake(variant):
    match = Lineup(load_rules(variant, players=2, deals=2), seed=1).start()
    finish_match(match)
    grades = [grade for record in match.records for grade in review_deal(record, match.seat)]
    assert {grade.move == grade.best for grade in grades} == {True}


@pytest.mark.filterwarnings("ignore:points_limit")
def test_a_match_that_would_not_end_is_not_begun_but_a_kept_one_goes_on(lineup):
    endless = lineup("knock4", deals=None, points_limit=100)
    with pytest.raises(GolfError, match=r"would not end.*--deals"):
        endless.start()
    begun = lineup("knock4").start()
    finish_deal(begun)
    assert endless.start(begun.progress()).records[0].moves == begun.records[0].moves
