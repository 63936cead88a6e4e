"""Easier bots win a stated share of deals, forget, vary their play, and do nothing absurd."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from frontends import CLASSIC6, positions, small_bot, small_model
from golf_agents import BotError, evaluate, load
from golf_agents.bot import Bot, read_difficulty
from golf_agents.bot_file.format import inputs_of
from golf_agents.bot_file.writing import amended
from golf_agents.bots.difficulty import EasierBot, calibration_of
from golf_agents.bots.heuristic import HeuristicBot
from golf_agents.bots.trained import TrainedBot
from golf_env import VARIANTS, ViewError, load_rules
from golf_env.moves import move_names
from golf_env.tables import Tables

RELEASED = Path(__file__).parents[2] / "released"


def assert_wins_its_share(hard, difficulty, share):
    result = evaluate(
        load(hard, difficulty=difficulty), hard, load_rules(hard.rules, players=2), deals=1200, seed=99
    )
    assert result.deal_win_rate == pytest.approx(share, abs=0.05)
    return result.margin


def test_a_bot_without_a_file_is_calibrated_by_play():
    hard = load("heuristic", "classic6")
    levels = {0: 0.2, "easy": 0.275, "medium": 0.35, 0.75: 0.425}
    margins = [assert_wins_its_share(hard, *level) for level in levels.items()]
    assert [*margins, 0] == sorted({*margins, 0})


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name == "knock4" else pytest.mark.slow) for name in VARIANTS]
)
def test_a_champions_stored_calibration_holds(name):
    hard = load("champion", name)
    assert assert_wins_its_share(hard, "easy", 0.275) < assert_wins_its_share(hard, "medium", 0.35)


@pytest.mark.parametrize("name", VARIANTS)
def test_a_champion_needs_no_calibration_at_any_table_or_length_of_match(name):
    stored = load("champion", name).metadata["calibration"]
    assert stored == sorted(stored, reverse=True)
    if name == "knock4":
        assert calibration_of(load("champion", load_rules(name, players=5, deals=3))) == stored


class Watching(Bot):
    """It notes the sights that it is shown."""

    def choose(self, decisions):
        self.sights = decisions.sights
        return HeuristicBot(self.rules).choose(decisions)


def test_it_forgets_face_down_cards_and_buried_discards_and_no_card_comes_back():
    rules = load_rules("knock9")
    tables, inner, was_forgotten, counts = Tables(rules, 100, 0), Watching("spy", rules), {}, Counter()
    inner.seed(0)
    easy = EasierBot(inner, 0.25, [0.7, 0.5, 0.3])
    tables.deal(tables.rows)
    while len(rows := np.flatnonzero(~tables.public["over"])):
        actions = easy.choose(decisions := tables.decisions(rows))
        seen, kept = (inputs_of(rules, sights) for sights in (decisions.sights, inner.sights))
        assert ((kept["cards"] == seen["cards"]) | (kept["cards"] == -1)).all()
        assert (kept["discards"][np.arange(len(rows)), seen["top"]] > 0).all()
        lost = (kept["cards"] != seen["cards"]).sum((1, 2)) + (seen["discards"] - kept["discards"]).sum(1)
        assert (inner.sights["unseen"].sum(1) == decisions.sights["unseen"].sum(1) + lost).all()
        counts.update(discards=(kept["discards"] < seen["discards"]).sum())
        for row, owner, slot in np.argwhere(seen["cards"] >= 0):
            card = (rows[row], seen["seat"][row], owner, slot, seen["cards"][row, owner, slot])
            is_forgotten = bool(kept["cards"][row, owner, slot] == -1)
            assert is_forgotten or not was_forgotten.get(card)
            counts[was_forgotten.get(card), is_forgotten] += 1
            was_forgotten[card] = is_forgotten
        tables.play(rows, actions)
    assert min(counts["discards"], counts[False, True], counts[False, False], counts[True, True]) > 20


def test_it_forgets_no_card_that_lies_face_up():
    inner = Watching("spy", load_rules("classic6"))
    EasierBot(inner, 0, [1, 0.9, 0.8]).move({**CLASSIC6, "round": 9})
    assert (inner.sights["hands"]["cards"][0, :2] >= 0).sum() == 4


def absurd_moves(rules, difficulty):
    """Of a network with random weights, which likes any move. No cards combine in these rules."""
    bot = TrainedBot("any", amended(small_model(rules), calibration=[1, 0.5, 0.02]))
    views, found = [position.view for position in positions(rules, 300)], Counter()
    for view, answer in zip(views, load(bot, difficulty=difficulty, seed=0).answers(views), strict=True):
        hand = view["hands"][view["seat"]]
        own = [rules.values.get(slot["card"]) for slot in hand]
        marked = [own[index] for index, slot in enumerate(hand) if slot.get("marked")]
        if marked and (None in marked or len(set(marked)) > 1 or own.count(marked[0]) <= len(marked)):
            continue  # The random player began a set that cannot be finished.
        for move in (move for move, chance in answer.probabilities.items() if chance):
            verb, _, slot = move.partition(" ")
            if verb == "knock":
                found["knock"] += sum(filter(None, own)) > 26
            elif verb == "mark":
                found["set"] += own[int(slot)] is None or own.count(own[int(slot)]) < 2
            elif verb in ("take", "place") and not marked and own[int(slot)] is not None:
                found["trade"] += rules.values[view["drawn"] or view["discards"][-1]] > own[int(slot)]
    return {kind for kind, count in found.items() if count}


@pytest.mark.parametrize(
    "options", [{}, {"knock_after_turn": True, "empty_turn": True, "failed_set_penalty": 5}]
)
def test_up_to_medium_no_absurd_move_has_any_chance(options):
    rules = load_rules("cabo", players=2, **options)
    assert absurd_moves(rules, "hard") == {"knock", "set", "trade"}
    assert absurd_moves(rules, 0) == absurd_moves(rules, "easy") == absurd_moves(rules, "medium") == set()


def test_it_gives_up_a_low_card_to_clear_a_row():
    rules = load_rules("skyjo", clear_rows=True)
    view = {"seat": 0, "hands": [[9, 9, 9, 3, *[None] * 8], [1, 2, *[None] * 10]], "discards": [9]}
    assert EasierBot(HeuristicBot(rules), 0.25, [0.7, 0.5, 0.3]).answer(view).probabilities["take 3"] > 0.9


def test_it_knocks_or_goes_on_in_the_call_after_a_turn_and_wastes_no_turn():
    rules = load_rules("cabo", knock_after_turn=True, empty_turn=True)
    easy, tables, made = EasierBot(HeuristicBot(rules), 0, [0.8, 0.5, 0.3]), Tables(rules, 60, 0), Counter()
    easy.seed(0)
    tables.deal(tables.rows)
    while len(rows := np.flatnonzero(~tables.public["over"])):
        actions = easy.choose(decisions := tables.decisions(rows))
        made.update(zip(decisions.sights["phase"].tolist(), np.take(move_names(rules), actions), strict=True))
        tables.play(rows, actions)
    turn, call = 1, 9
    assert made[call, "skip"] > made[call, "knock"] == 60
    assert made[turn, "skip"] < made[turn, "draw"] / 50


def test_it_varies_its_play_unless_it_is_given_a_seed():
    def moves(seed):
        bot = load("champion", "classic6", difficulty="easy", seed=seed)
        return [answer.move for answer in bot.answers([{**CLASSIC6, "discards": ["4"]}] * 80)]

    assert moves(1) == moves(1) != moves(2)
    assert moves(None) != moves(None)
    assert len(set(moves(1))) > 1


def test_a_views_difficulty_wins_over_the_bots():
    easy, hard = (load("champion", "classic6", difficulty=level, seed=3) for level in ("easy", "hard"))
    view = {**CLASSIC6, "discards": ["4"], "strict": True}
    by_level = [bot.answer(view).probabilities for bot in (easy, hard)]
    assert by_level[0] != by_level[1]
    for bot in (easy, hard):
        answers = bot.answers([view | {"difficulty": 0.25}, view | {"Difficulty": "Hard"}])
        assert [answer.probabilities for answer in answers] == by_level
    with pytest.raises(ViewError, match="did you mean 'difficulty'"):
        hard.move({**CLASSIC6, "dificulty": "easy"})


@pytest.mark.parametrize(
    ("given", "level"), [(" Easy", 0.25), ("0.4", 0.4), (np.float32(0.4), 0.4), (1, 1), (0, 0), (1 / 3, 0.33)]
)
def test_a_difficulty_is_read_as_people_give_it(given, level):
    assert read_difficulty(given) == level


@pytest.mark.parametrize("given", [1.5, -0.1, 40, float("nan"), True, "normal", "", "0,4", [0.4], {}])
def test_any_other_difficulty_is_refused(given):
    with pytest.raises(BotError, match=r"^difficulty: .* from 0 to 1"):
        load("random", "classic6", difficulty=given)
    with pytest.raises(ViewError, match=r"^difficulty: .* from 0 to 1"):
        load("random", "classic6").move({**CLASSIC6, "difficulty": given})


@pytest.mark.parametrize("version", ["v1", pytest.param("v2", marks=pytest.mark.slow), "v3"])
def test_a_stored_file_plays_at_every_level(version):
    hard = load(RELEASED / version / "bot.onnx")
    views = [position.view for position in positions(hard.rules, 20)]
    chances = [
        str([answer.probabilities for answer in load(hard, difficulty=level, seed=0).answers(views)])
        for level in (0, "easy", "medium", 0.8, "hard")
    ]
    assert len(set(chances)) == 5


def test_tables_of_several_sizes_are_judged_as_each_alone(tmp_path):
    bot = EasierBot(small_bot(tmp_path, "classic4"), 0.25, [0.7, 0.5, 0.3])
    tables = Tables(bot.rules, 6, 0)
    tables.public["players"] = [2, 3, 4] * 2
    tables.deal(tables.rows)
    alone = [bot.judge(tables.decisions(tables.rows[[row]])).probabilities[0] for row in tables.rows]
    np.testing.assert_allclose(bot.judge(tables.decisions(tables.rows)).probabilities, alone, atol=1e-5)
