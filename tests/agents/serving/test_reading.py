"""Views are read into the very sights that the engine gives."""

import json

import numpy as np
import pytest

from frontends import leaky, least, picked_up, positions, short, without
from golf_env import VARIANTS, ViewError, load_rules
from golf_env.engine.structs import HAND, SIGHT
from golf_env.views.reading import read_view
from golf_env.views.schema import parse_view
from rulebook.house_rules import any_rules, random_rules

SMALL_DECK = {"deck": dict.fromkeys(["3", "4", "5", "6", "7", "8", "9"], 0), "players": 2}


def read(view, rules):
    return read_view(parse_view(view), load_rules(rules))


def facts(sights, *left_out):
    sight = sights[0]
    hands = {name: sight["hands"][name][: sight["players"]].tolist() for name in HAND.names}
    rest = {name: sight[name].tolist() for name in SIGHT.names if name not in ("hands", "match")}
    return without(hands | rest, *left_out)


@pytest.fixture
def rules(request):
    if request.param in VARIANTS:
        return load_rules(request.param)
    return any_rules(request.param) if request.param % 2 else random_rules(request.param)


def all_rules():
    house = [
        pytest.param(seed, id=f"house{seed}", marks=[pytest.mark.slow] * (seed >= 16)) for seed in range(60)
    ]
    return pytest.mark.parametrize("rules", [*VARIANTS, *house], indirect=True)


@all_rules()
def test_a_whole_view_gives_the_engines_sight_and_the_least_view_the_one_that_bots_train_on(rules):
    for view, sights, least_sights, _ in positions(rules, 80):
        assert facts(read(json.loads(json.dumps(view)), rules).sights) == facts(sights)
        assert facts(read(least(view), rules).sights, "starter") == facts(least_sights, "starter")
        assert facts(read(without(least(view), "legal"), rules).sights)["legal"] == facts(sights)["legal"]


@all_rules()
def test_a_history_stands_in_for_the_fields_that_follow_from_it(rules):
    for view, sights, _, _ in positions(rules, 60, seed=1):
        view = without(
            view, "round", "stall", "closer", "stock", "legal", "phase", "power", "target", "given"
        )
        view["hands"] = [
            [without(slot, "looked_at", "locked", "public", "seen_by", "marked") for slot in hand]
            for hand in view["hands"]
        ]
        assert facts(read(view, rules).sights) == facts(sights)


@pytest.mark.parametrize("base", ["classic6", "classic4", "knock4"])
def test_the_cards_shuffled_into_the_stock_are_counted(base):
    rules, restocked = load_rules(base, **SMALL_DECK), 0
    for view, sights, _, _ in positions(rules, 300, patient=True):
        assert facts(read(view, rules).sights) == facts(sights)
        restocked += sights["restocked"].any()
    assert restocked > 50


@all_rules()
def test_ranks_that_the_seat_has_not_seen_change_nothing(rules):
    for view, sights, _, cards in positions(rules, 40, seed=2):
        nonsense = [["no rank"] * len(hand) for hand in cards]
        assert facts(read(leaky(view, cards), rules).sights) == facts(sights)
        assert facts(read(leaky(view, nonsense), rules).sights) == facts(sights)


@pytest.mark.parametrize("rules", [name for name in VARIANTS if name != "classic4"])
def test_unseen_ranks_are_dropped_without_a_history_too(rules):
    for view, _, _, cards in positions(rules, 100, seed=3):
        assert facts(read(least(leaky(view, cards)), rules).sights) == facts(read(least(view), rules).sights)


@pytest.mark.parametrize("rules", ["classic4", "knock4", "knock6"])
def test_a_history_shows_which_bare_ranks_were_not_seen(rules):
    for view, sights, _, cards in positions(rules, 100, seed=4):
        assert facts(read({**view, "hands": cards}, rules).sights) == facts(sights)


@all_rules()
def test_no_view_of_a_real_deal_shows_more_than_its_seat_can_know(rules):
    for view, sights, _, _ in positions(rules, 60, seed=7):
        is_variant = rules == load_rules(
            rules.base
        )  # Under some house rules, bare ranks leave too much open.
        for form in (least, short) if is_variant else (least,):
            sent = {**form(view), "round": view["round"], "phase": view["phase"]}
            assert facts(read(sent, rules).sights)["cards"] == facts(sights)["cards"]


@pytest.mark.parametrize("rules", ["cabo", "classic4", "knock4", "knock6", "knock9"])
def test_a_whole_table_of_face_down_ranks_is_refused_in_the_first_round(rules):
    early = [p for seed in range(4) for p in positions(rules, 12, seed) if p.view["round"] == 0]
    assert early
    for view, _, _, cards in early:
        hands = [[{"rank": rank, "faceUp": False} for rank in hand] for hand in cards]
        for sent in ({**least(view), "round": 0}, least(view)):
            try:
                known = read({**sent, "hands": hands}, rules).sights["hands"]["known"][0]
            except ViewError:
                continue
            assert not np.delete(known, view["seat"]).any()


def test_seen_by_cannot_show_a_seat_more_than_the_whole_history_does():
    views = [p for p in positions("cabo", 30, seed=1) if len(p.view["history"]) > 8]
    for view, sights, _, cards in views[:8]:
        hands = [
            [slot | {"seen_by": [*slot["seen_by"], view["seat"]]} for slot in hand] for hand in view["hands"]
        ]
        found = read(leaky({**view, "hands": hands}, cards), "cabo").sights
        assert facts(found)["cards"] == facts(sights)["cards"]


def test_a_buried_card_that_cannot_be_read_is_refused():
    view = next(positions("skyjo", 1)).view
    with pytest.raises(ViewError, match=r"^buried\[0\]: "):
        read({**view, "buried": [{"value": 3}]}, "skyjo")


def test_a_slot_that_may_still_be_taken_once_was_never_seen():
    view = {"seat": 0, "hands": [["A", "2", "3", "4"], [None] * 4], "discards": ["9"]}
    sight = read({**view, "legal": ["take 1", "take 2", "take 3", "pass"]}, "knock4").sights[0]
    assert sight["hands"]["cards"][0, :4].tolist() == [0, -1, 2, 3]


def test_more_cards_than_the_looks_explain_are_all_dropped():
    view = {"seat": 0, "hands": [["A", "2", "3", "4", "5", "6"], [None] * 6], "discards": ["9"]}
    sight = read({**view, "legal": [f"take {slot}" for slot in range(6)]}, "knock6").sights[0]
    assert sight["hands"]["known"][0] == 0


@pytest.mark.parametrize("rules", ["locked6", "classic6", "classic9", "eight"])
def test_bare_ranks_say_all_where_new_cards_lie_face_up(rules):
    for view, _, least_sights, _ in positions(rules, 120, seed=5):
        sent = without(short(view), "legal", "closer") | (
            {"phase": "flip"} if view["phase"] == "flip" else {}
        )
        assert facts(read(sent, rules).sights, "starter") == facts(least_sights, "starter")


@pytest.mark.parametrize("rules", ["classic4", "knock4", "knock6", "knock9"])
def test_bare_ranks_and_legal_give_the_cards_and_the_phase_where_new_cards_lie_face_down(rules):
    for view, _, least_sights, _ in positions(rules, 120, seed=6):
        found, true = facts(read(short(view), rules).sights), facts(least_sights)
        for fact in ("cards", "unseen", "phase", "legal", "closer"):
            assert found[fact] == true[fact]
        assert found["locked"] == true["locked"] or load_rules(rules).opening_peeks


@pytest.mark.parametrize("rules", VARIANTS)
def test_a_picked_up_discard_is_read_as_the_turn_that_it_began(rules):
    turns = [p.view for p in positions(rules, 80) if any(move.startswith("take") for move in p.view["legal"])]
    turns = [view for view in turns if not any(slot.get("marked") for slot in view["hands"][view["seat"]])]
    assert turns
    for view in (*turns, *map(least, turns)):
        takes = {**view, "legal": [move for move in view["legal"] if move.startswith("take")]}
        assert facts(read(picked_up(view), rules).sights) == facts(read(takes, rules).sights)


def test_a_card_that_the_history_shows_was_drawn_is_not_taken_for_the_discard():
    view = next(p.view for p in positions("classic6", 50) if p.view["phase"] == "drawn")
    assert not read({**view, "legal": ["place 0", "place 1"]}, "classic6").picked_up


def test_an_empty_history_beside_played_cards_is_not_believed():
    view = next(p.view for p in positions("knock4", 99, patient=True) if p.view["hands"][1][0]["public"])
    assert facts(read({**view, "history": []}, "knock4").sights) == facts(
        read(without(view, "history"), "knock4").sights
    )


@all_rules()
def test_the_view_that_a_program_is_given_is_the_engines_without_what_was_dropped(rules):
    for view, _, _, cards in positions(rules, 20):
        assert read(leaky(view, cards), rules).view() == view
        reading = read(least(view), rules)
        assert np.array_equal(read(reading.view(), rules).sights, reading.sights)


def test_a_view_with_the_totals_and_the_deals_left_is_of_a_match():
    view = next(positions("classic6", 1)).view | {"totals": [3, 0, 9, 1], "deals_left": 2}
    match = read(view, "classic6").sights["match"][0]
    assert (match["totals"][:4].tolist(), match["deals"] - match["deal"] - 1) == ([3, 0, 9, 1], 2)
    for lone in (
        without(view, "totals"),
        without(view, "deals_left"),
        view | {"totals": [0] * 4, "deals_left": 0},
    ):
        match = read(lone, "classic6").sights["match"][0]
        assert (match["totals"].any(), match["deals"]) == (False, 1)
