"""The coach. benchmarks/review.py measures its calibration more finely."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from golf_agents import load
from golf_agents.cli import build
from golf_agents.review import costliest, playouts, review_deal
from golf_agents.review.playouts import Dispute, Plan, losses
from golf_agents.review.symmetry import is_same_move
from golf_agents.search.guide import guide_for
from golf_env import GolfError, Record, load_rules, new_state


@pytest.fixture(autouse=True)
def few_guesses(monkeypatch):
    monkeypatch.setattr(playouts, "MOST_GUESSES", 16)


def played(rules, bots, seed=0):
    state = new_state(rules, seed, players=len(bots))
    players = [load(bot, rules, seed=seed) for bot in bots]
    while not state.is_over:
        state.play(players[state.seat].move(state.view(state.seat)))
    return Record.of(state, bots, str(seed))


def review(tmp_path, records, *options):
    (tmp_path / "deals.jsonl").write_text("".join(record.as_line() for record in records))
    command = ["review", str(tmp_path / "deals.jsonl"), *options]
    return CliRunner().invoke(build(), command, catch_exceptions=False).stdout


@pytest.mark.parametrize("rules", ["classic6", "knock4", "skyjo", "cabo"])
def test_every_decision_is_graded_and_the_coachs_own_lose_nothing(rules):
    record = played(rules, ["champion", "heuristic"])
    own, other = (review_deal(record, seat) for seat in (0, 1))
    assert [grade.move for grade in sorted(own + other, key=lambda grade: grade.index)] == record.moves
    assert {(grade.loss, grade.move == grade.best) for grade in own} == {(0, True)}
    assert all(grade.loss == 0 for grade in other if grade.move == grade.best)


def test_a_loss_is_the_difference_in_the_margin_on_the_same_cards():
    """In a deal's last move, the drawn card goes to one of two face-up slots, and nothing combines."""
    rules = {"base": "classic6", "combinations": {"column": "none"}}
    state = [*played(rules, ["random"] * 2, seed=1).states()][-2]
    hand, values = state.view(state.seat)["hands"][state.seat], state.rules.values
    low, *_, high = sorted(
        (values[slot["card"]], index) for index, slot in enumerate(hand) if slot["face_up"]
    )
    verb = state.legal[0].split()[0]
    dispute = Dispute(state, state.action_of(f"{verb} {low[1]}"), state.action_of(f"{verb} {high[1]}"))
    assert set(losses([dispute], guide_for(state.rules), Plan(10, 1))[0]) == {high[0] - low[0]} != {0}


def test_a_loss_depends_on_no_card_that_the_seat_has_not_seen():
    state = [*played("classic6", ["heuristic"] * 2).states()][8]
    made, best = (state.action_of(move) for move in state.legal[:2])
    other = state.resample(state.seat, 5)
    assert other.cards != state.cards
    found = losses(
        [Dispute(each, made, best) for each in (state, other)], guide_for(state.rules), Plan(20, 2)
    )
    np.testing.assert_allclose(found[0], found[1], atol=1e-3)
    assert found.std() > 0


def test_the_costliest_are_clear_mistakes_worst_first():
    grade = review_deal(played("knock4", ["heuristic"] * 2), 0)[0]
    measured = [
        replace(grade, loss=loss, loss_ci95=ci) for loss, ci in [(1, 0.2), (5, 6), (-2, 0.1), (3, 1), (0, 0)]
    ]
    assert [each.loss for each in costliest(measured)] == [3, 1]


@pytest.mark.slow
def test_the_points_lost_are_about_those_really_lost(tmp_path, monkeypatch):
    monkeypatch.undo()
    records = [played("classic6", ["heuristic", "champion"], seed) for seed in range(80)]
    weak, _ = json.loads(review(tmp_path, records, "--json"))["seats"]
    assert weak["points_lost"] == pytest.approx(4.8, rel=0.3)


def test_a_margin_is_parted_into_skill_and_luck(tmp_path):
    records = [played("classic6", ["heuristic", "champion"], seed) for seed in range(3)]
    result = json.loads(review(tmp_path, records, "--json"))
    weak, strong = result["seats"]
    assert weak["points_lost"] != 0
    assert (strong["points_lost"], strong["skill"]) == (0, weak["points_lost"])
    assert weak["skill"] + weak["luck"] == pytest.approx(np.mean([np.diff(r.scores) for r in records]))
    assert [bot["points_lost"] for bot in result["bots"]] == [weak["points_lost"], 0]


def test_one_seat_gets_the_figures_that_it_gets_among_all_and_a_repeated_deck_counts_once(tmp_path):
    records = [played("knock4", ["random"] * 2, seed) for seed in range(3)]
    (alone,) = json.loads(review(tmp_path, records * 2, "--json", "--seat", "1"))["seats"]
    among = json.loads(review(tmp_path, records, "--json"))["seats"][1]
    assert alone == pytest.approx(among | {"deals": 6, "skill": None, "luck": None})


def test_the_worst_mistake_is_shown_with_its_position_and_the_better_move(tmp_path):
    record = played("classic6", ["random", "champion"])
    (worst,) = costliest(review_deal(record, 0), 1)
    text = review(tmp_path, [record])
    assert f"Deal 1, move {worst.index + 1}: seat 0 (random) lost {worst.loss:.1f}" in text
    assert "Better: " in text and "[##]" in text


def test_a_missing_seat_and_an_empty_file_are_refused(tmp_path):
    with pytest.raises(GolfError, match="only seats 0 to 1"):
        review(tmp_path, [played("knock4", ["heuristic"] * 2)], "--seat", "2")
    with pytest.raises(GolfError, match="has no deals"):
        review(tmp_path, [])


def alike(variant, view, move):
    """The legal moves that are `move` on such a slot, told apart by hand for rules with columns at most."""
    verb, _, slot = move.partition(" ")
    if not slot or verb == "target":
        return [move]
    rules = load_rules(variant)
    hand = view["hands"][view["target"] if verb in ("spy", "get") else view["seat"]]

    def look(place):
        column = hand[place % rules.columns :: rules.columns]
        has_columns = rules.combinations.exist or rules.column_locks
        return hand[place], has_columns and sorted(map(repr, column))

    places = [place for place in range(rules.slots) if look(place) == look(int(slot))]
    return [each for place in places if (each := f"{verb} {place}") in view["legal"]]


@pytest.mark.parametrize("variant", ["classic6", "classic4", "knock4", "locked6", "eight", "skyjo", "cabo"])
def test_the_coachs_move_on_an_interchangeable_slot_loses_nothing(variant):
    champion, luck, others = load("champion", load_rules(variant, players=2)), random.Random(0), 0
    for seed in range(3):
        state = new_state(variant, seed, players=2)
        while not state.is_over:
            view = state.view(state.seat)
            state.play(move := luck.choice(alike(variant, view, own := champion.move(view))))
            others += move != own
        record = Record.of(state, ["person"] * 2, "")
        grades = review_deal(record, 0, champion) + review_deal(record, 1, champion)
        assert {(grade.loss, grade.move == grade.best) for grade in grades} == {(0, True)}
    assert others


@pytest.mark.parametrize(
    ("rules", "cards", "same"),
    [
        ("classic6", "? ? ? ? ? ?", [0, 1, 2, 3, 4, 5]),
        ("classic6", "? 9 ? 9 ? ?", [0, 4]),
        ("classic6", "? 9 ? 8 ? ?", [0]),
        ("classic6", "J Q ? ? ? ?", [0]),
        ("classic4", "J Q ? 9", [0, 1]),
        ({"base": "classic6", "combinations": {"row": 0}}, "? ? ? ? ? 9", [0, 1]),
        ({"base": "classic6", "combinations": {"square": 0}}, "? ? ? ? ? ?", [0, 2, 3, 5]),
        ({"base": "classic9", "combinations": {"row": 0, "diagonal": 0}}, "? ? ? ? 5 ? ? ? ?", [0, 2, 6, 8]),
        ({"base": "classic9", "combinations": {"row": 0, "diagonal": 0}}, "? ? ? ? ? ? ? ? 5", [0]),
    ],
)
def test_slots_are_interchangeable_only_where_the_rules_lines_allow(rules, cards, same):
    hand = [{"card": None if card == "?" else card, "looked_at": False} for card in cards.split()]
    rules, view = load_rules(rules), {"hands": [hand], "seat": 0}
    assert [at for at in range(len(hand)) if is_same_move(rules, view, "take 0", f"take {at}")] == same
    assert not is_same_move(rules, view, "take 0", "flip 0")
