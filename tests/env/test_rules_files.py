import copy
import os
import pickle
import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest
import yaml

from golf_env import VARIANTS, GolfError, RulesError, load_rules, score
from golf_env.rules.loading import short_form
from golf_env.rules.ranks import read_rank

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "configs" / "rules"


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        path = tmp_path / "house.yaml"
        path.write_text(text.replace("; ", "\n"), encoding="utf-8")
        return load_rules(path, **options)

    return load


@pytest.mark.parametrize(
    ("rank", "spellings"),
    [
        ("K", ["k", " K ", "KH", "ks", "K♠", "K♥️", "king", "K of clubs", 13, "13", "13d"]),
        ("A", ["a", "AS", "Ace", 1, "01"]),
        ("J", ["J", "jd", 11]),
        ("Q", [12, 12.0]),
        ("10", [10, "T", "tc", "10H", "10♦"]),
        ("7", [7, 7.0, "7.0", "7s"]),
        ("X", ["x", "joker", "JOKER", "*", "★", "☆", "⭐", "🃏"]),
    ],
)
def test_a_rank_has_many_spellings(rank, spellings):
    assert {read_rank(spelling, load_rules("knock6").ranks) for spelling in spellings} == {rank}


def test_numbers_are_themselves_where_the_deck_has_them():
    spellings = [1, 11, "12", 0, -5, "\N{MINUS SIGN}5", "T"]
    ranks = load_rules("eight").ranks
    assert [read_rank(spelling, ranks) for spelling in spellings] == ["1", "11", "12", "0", "-5", "-5", "10"]


@pytest.mark.parametrize("spelling", [True, False, None, "", "S", "X", 0, 14, 7.5, "KK", ["K"], float("nan")])
def test_what_is_no_rank_of_the_deck_is_refused(spelling):
    with pytest.raises(GolfError, match="is not a rank of this deck; choose from A 2 3"):
        read_rank(spelling, load_rules("knock4").ranks)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_is_itself_a_rules_file(variant):
    rules = load_rules(variant)
    assert load_rules(str(files("golf_env.rules") / "variants" / f"{variant}.yaml")) == rules
    assert (
        load_rules(rules.as_file()) == load_rules({"base": variant}) == load_rules(variant.upper()) == rules
    )
    assert short_form(load_rules(variant, players=5)) == variant


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.yaml")), ids=lambda path: path.name)
def test_an_example_loads_and_is_not_its_base(path):
    assert isinstance(short_form(load_rules(path)), dict)


def test_the_public_benchmark():
    changes = {"opening_flips": 0, "after_discard": "must_flip", "flip_turn": True, "starter": "fixed"}
    assert load_rules(EXAMPLES / "benchmark.yaml") == load_rules("classic6", players=4, **changes)


def test_a_file_as_people_type_it_equals_a_clean_one(load):
    typed = load(
        'Base: Classic6; PLAYERS: "3"; Last-Turn: No; after discard: May Flip; Deck: {Jokers: 2.0};'
        " values: {'*': \N{MINUS SIGN}2, t: 0, 11: 1e1, 2: +2}"
    )
    options = {"deck": {"X": 2}, "values": {"X": -2, "10": 0, "2": 2}}
    assert typed == load_rules("classic6", players=3, last_turn=False, after_discard="may_flip", **options)


def test_keywords_override_a_file_and_a_file_its_base(load):
    rules = load("base: knock4; players: 5; deals: 3; values: {K: 0, Q: 0}", players=6, values={"K": 1})
    assert (rules.players, rules.deals, rules.max_rounds) == (6, 3, 50)
    assert [rules.values[rank] for rank in "JQK"] == [10, 0, 1]


def test_a_keyword_can_make_a_file_playable(load):
    assert load("base: classic6; rows: 3; columns: 4; deck: {K: 0}", players=3).player_counts == range(2, 4)


def test_a_changed_file_is_read_again(load):
    assert [load(f"base: knock4; deals: {deals}").deals for deals in (1, 2)] == [1, 2]


def test_no_copies_remove_a_rank():
    rules = load_rules("knock6", deck={"X": 0})
    assert "X" not in load_rules(rules.as_file()).ranks
    assert load_rules(rules, deck={"X": 2}) == load_rules("knock6")
    assert load_rules("knock4", deck={"X": 0}, values={"X": -2}) == load_rules("knock4")


def test_a_number_is_a_rank_of_its_own_where_the_deck_names_the_face_too():
    assert load_rules("knock4", deck={1: 2}).deck["A"] == 2
    rules = load_rules("knock4", deck={"A": 0, 1: 2}, values={1: 1})
    assert rules.ranks[:2] == ("1", "2")
    assert load_rules(rules.as_file()) == rules


def test_one_kind_of_look_replaces_the_other():
    assert load_rules("knock4", opening_peeks=1).peek_slots == ()
    assert load_rules("knock6", peek_slots=[4, 3]).opening_peeks == 0
    assert load_rules("knock6", peek_slots=[4, 3]) == load_rules("knock6", peek_slots=(3, 4))


def test_combinations_are_overridden_key_by_key_and_null_removes():
    scored = load_rules("knock9", combinations={"row": None, "equal": {3: 0}}).combinations
    assert (scored.row, scored.column, scored.equal) == (None, -10, {3: 0})
    assert load_rules("knock9", combinations={"equal": None}).combinations.equal == {}
    for nothing in (None, "none", {}):
        assert not load_rules("knock9", combinations=nothing).combinations.exist


@pytest.mark.parametrize(
    ("variant", "options", "follows"),
    [
        ("eight", {"stock": "pass"}, {"after_discard": "nothing"}),
        ("eight", {"columns": 2}, {"combinations": {"column_bonus": {2: -10}}}),
        ("eight", {"rows": 1}, {"combinations": None}),
        ("knock4", {"opening_peeks": 0}, {"stall_guard": False}),
        ("classic6", {"max_players": 3}, {"players": 3, "double_deck_from": None}),
    ],
)
def test_an_inherited_option_that_loses_its_effect_goes(variant, options, follows):
    assert load_rules(variant, **options) == load_rules(variant, **options, **follows)


NO_CARDS = ", ".join(f"{rank}: 0" for rank in load_rules("knock4").ranks[1:])
REFUSED = {
    "players: 3": "base: this key is missing",
    "bsae: knock4": "did you mean 'base'?",
    "base: clasic6": "base: 'clasic6' is unknown; did you mean 'classic6'?",
    "base: ../other.yaml": "base: '../other.yaml' is unknown",
    "base: knock4; version: 2": "version: 2 is unknown",
    "base: knock4; stall_gaurd: no": "did you mean 'stall_guard'?",
    "base: knock4; square: 0": "put 'square' under 'combinations'",
    "base: knock4; players: 8": "players: these rules seat 2 to 7, not 8",
    "base: knock4; players: 1": "players: 1 is too small",
    "base: knock4; max_players: 13": "max_players: 13 is too large; the limit is 12",
    "base: knock4; min_players: 5; max_players: 4": "min_players: 5 is above max_players",
    "base: knock4; deals: null": "deals: with null, nothing ends the match",
    "base: knock4; deals: 0": "deals: 0 is too small",
    "base: knock4; deals: 1e5": "deals: 100000 is too large",
    "base: knock4; max_rounds: 1001": "max_rounds: 1001 is too large",
    "base: knock4; points_limit: 1e20": "points_limit: 100000000000000000000 is too large",
    "base: knock4; time_limit: -1": "time_limit: -1 is too small",
    "base: knock4; closer_bonus: -5": "closer_bonus: -5 is too small",
    "base: knock4; rows: 4; columns: 4": "rows, columns: they make 16 slots; the limit is 12",
    "base: knock4; deck: {X: 2}": "values: no value for the deck's X",
    "base: knock4; deck: {K: -1}": "deck.K: -1 is too small",
    "base: knock4; deck: {K: 500}": "deck: it has 548 cards; the limit is 500",
    "base: classic6; deck: {K: 250}; double_deck_from: 5": "596 cards when double_deck_from doubles it",
    f"base: eight; deck: {dict.fromkeys(range(13, 20), 1)}": "deck: it has 21 ranks; the limit is 20",
    "base: knock4; deck: 52": "deck: 52 is not a map",
    "base: knock4; deck: {Z: 1}": "deck: 'Z' is not a rank",
    "base: knock4; values: {KH: 0}": "values: 'KH' has a suit",
    "base: knock4; values: {T: 1, 10: 2}": "values.10: duplicate rank",
    "base: knock4; values: {K: 1, 13: 2}": "values.K: duplicate rank",
    "base: knock4; values: {K: 1001}": "values.K: 1001 is too large",
    "base: knock4; values: {K: null}": "values.K: null is not a number",
    "base: knock4; values: {joker: -2}": "values.X: has no effect: the deck has no X",
    f"base: knock4; deck: {{A: 9, {NO_CARDS}}}": "players: 2 players need 10 cards",
    f"base: classic6; deck: {{A: 0, {NO_CARDS}}}": "but the deck has 0",
    "base: classic6; rows: 3; columns: 4; double_deck_from: 6": "double_deck_from: 5 players need 62 cards",
    "base: classic6; opening_flips: 7": "opening_flips: the opening needs 7 slots, but the grid has 6",
    "base: knock4; opening_flips: 3": "opening_flips, peek_slots: the opening needs 5 slots",
    "base: knock4; opening_peeks: 1; peek_slots: [0]": "opening_peeks: it contradicts peek_slots",
    "base: knock4; peek_slots: [1, 1]": "peek_slots: [1, 1] names a slot twice",
    "base: knock4; peek_slots: [3, 4]": "peek_slots: there is no slot 4",
    "base: knock4; peek_slots: [-1]": "peek_slots: -1 is too small",
    "base: knock4; peek_slots: 2": "peek_slots: 2 is not a list",
    "base: classic6; new_cards: face_down": "ends_by: a deal is to end when a grid is all face up, but",
    "base: knock4; ends_by: either": "ends_by: has no effect",
    "base: knock4; after_discard: may_flip": "after_discard: has no effect, since nobody draws",
    "base: knock4; discard_drawn: false": "discard_drawn: has no effect",
    "base: knock4; column_locks: true": "column_locks: has no effect",
    "base: classic4; peek_slots: [0, 1, 2, 3]; replace_once: true": "replace_once: has no effect",
    "base: classic6; discard_drawn: false; after_discard: must_flip": "after_discard: has no effect",
    "base: classic6; opening_flips: 6; flip_turn: true": "flip_turn: has no effect",
    "base: classic6; stall_guard: true": "stall_guard: has no effect",
    "base: classic6; others_score_hand: true": "others_score_hand: has no effect",
    "base: classic6; double_deck_from: 9": "double_deck_from: has no effect",
    "base: classic6; combinations: [row]": "combinations: ['row'] is not a map",
    "base: classic6; combinations: {row: true}": "combinations.row: true is not a number",
    "base: classic6; combinations: {diagonal: 0}": "a 2x3 grid has no diagonal",
    "base: classic6; rows: 1; combinations: {column: 0}": "a column of a 1x3 grid is a single card",
    "base: classic6; columns: 1; combinations: {square: 0}": "a 2x1 grid has no 2x2 square",
    "base: classic6; combinations: {equal: {1: 0}}": "combinations.equal.1: 1 is too small",
    "base: classic6; combinations: {equal: {7: 0}}": "combinations.equal.7: has no effect",
    "base: knock6; combinations: {equal: {5: 0}}": "it takes 5 equal cards and the deck has 4",
    "base: classic6; combinations: {column_bonus: {4: -9}}": "a 2x3 grid has fewer columns",
    "base: knock4; combinations: {column_bonus: {2: -9}}": "combinations.column is not set",
    "base: knock4; combinations: {optional: true}": "there are no combinations",
    "base: knock9; combinations: {negatives_keep_value: true}": "no card has a negative value",
}


@pytest.mark.parametrize("text", REFUSED, ids=REFUSED.values())
def test_wrong_rules_are_refused_with_file_key_and_cause(load, text):
    with pytest.raises(RulesError, match=r"house\.yaml: ") as refusal:
        load(text)
    assert REFUSED[text] in str(refusal.value)


@pytest.mark.parametrize("key", load_rules("eight").as_file())
def test_no_value_of_any_type_gives_another_error(key):
    for value in (None, True, -1, 2.5, 10**30, "x", "", [None], [[1]], {None: None}, {"2": []}, object()):
        try:
            rules = load_rules({"base": "eight", key: value})
        except RulesError as error:
            assert key in str(error)
        else:
            assert load_rules(rules.as_file()) == rules


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        ("knok4", {}, "did you mean 'knock4'"),
        ("rules/mine.yaml", {}, "no such rules file"),
        ("x" * 5000, {}, "neither a variant nor a file"),
        ("a\0b", {}, "neither a variant nor a file"),
        ("", {}, "neither a variant nor a file"),
        (None, {}, "is not a variant's name"),
        ("knock4", {"player": 3}, "did you mean 'players'"),
        ("knock4", {"players": True}, "true is not a number"),
        ("knock4", {"base": "knock6"}, "a keyword cannot change it"),
    ],
)
def test_wrong_arguments_are_refused(rules, options, message):
    with pytest.raises(RulesError, match=message):
        load_rules(rules, **options)


def test_loading_leaves_the_callers_dict_alone():
    content = yaml.safe_load("{base: eight, columns: 2, deck: {T: 4}, combinations: {equal: null}}")
    before = copy.deepcopy(content)
    load_rules(content).as_file()["deck"].clear()
    assert content == before
    assert load_rules(content).deck["10"] == 4


def test_a_copy_with_changes_is_other_rules():
    rules = load_rules("knock4")
    assert len({rules, rules.model_copy(update={"players": 3}), load_rules(rules, players=3)}) == 2


def test_equal_rules_hash_alike_after_a_pickle_from_another_process():
    code = (
        "import pickle, sys, golf_env; rules = golf_env.load_rules('eight'); hash(rules);"
        " sys.stdout.buffer.write(pickle.dumps(rules))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    child = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, check=True)
    assert pickle.loads(child.stdout) in {load_rules("eight")}


def test_the_manual_has_every_option_and_its_examples_hold(load):
    page = (ROOT / "docs" / "house-rules.md").read_text(encoding="utf-8")
    options = load_rules("eight").as_file()
    assert [key for key in (*options, *options["combinations"]) if f"`{key}`" not in page] == []
    jokers, pairs = map(load, re.findall(r"```yaml\n(.*?)```", page, re.DOTALL))
    assert score(jokers, ["joker", "7", "K", "3", "7", "A"]) == 2
    assert pairs.combinations.column is None

    mistakes = re.findall(r"(?m)^\| `(\w+: .*?)`[ a-z]* \| `(.*)` \|$", page)
    assert len(mistakes) == 6
    for mistake, message in mistakes:
        with pytest.raises(RulesError, match=re.escape(message)):
            load(f"base: classic6\n{mistake}")
