import copy
import json
import os
import pickle
import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest
import yaml

from golf_env import VARIANTS, GolfError, Rules, RulesError, load_rules, score
from golf_env.rules.explain import explain
from golf_env.rules.loading import short_form
from golf_env.rules.ranks import read_rank
from golf_env.rules.writing import complete_file
from rulebook.house_rules import any_rules, random_rules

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
        ("7", [7, 7.0, "7.0", "7s", "seven", "Sevens", "seven of clubs"]),
        ("2", ["two", "twos", "deuce"]),
        ("6", ["six", "sixes"]),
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


@pytest.mark.parametrize(
    ("variant", "typed", "clean"),
    [
        *(("knock4", {key: 3}, {"players": 3}) for key in ("num_players", "n_players", "numPlayers")),
        *(("knock4", {key: 3}, {"players": 3}) for key in ("game_num_players", "player_count", "num_agents")),
        ("knock4", {"n_rows": "three", "cols": 3, "holes": 9}, {"rows": 3, "columns": 3, "deals": 9}),
        *(
            ("eight", {"after_discard": no}, {"after_discard": "nothing"})
            for no in ("none", "no", False, None)
        ),
        ("cabo", {"zero_for": "none", "closer_penalty": "no"}, {"zero_for": "nobody", "closer_penalty": 0}),
        ("cabo", {"powers": {"seven": "none", 8: "Spy"}}, {"powers": {"7": None, "8": "spy"}}),
        ("classic6", {"opening_flips": "none"}, {"opening_flips": 0}),
        ("classic6", {"double_deck_from": "off"}, {"double_deck_from": None}),
        ("knock4", {"values": {"two": -2}}, {"values": {"2": -2}}),
    ],
)
def test_other_words_for_the_same_give_the_same_rules(variant, typed, clean):
    assert load_rules(variant, **typed) == load_rules(variant, **clean) != load_rules(variant)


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


def test_one_kind_of_flip_replaces_the_other():
    fixed = load_rules("classic6", flip_slots=[3, 0])
    assert (fixed.opening_flips, fixed.flip_slots) == (0, (0, 3))
    assert load_rules(fixed, opening_flips=2) == load_rules("classic6")


def test_powers_are_merged_over_the_bases_and_null_removes():
    rules = load_rules("cabo", powers={7: None, 8: "spy", 13: "swap"})
    assert rules.powers == {"8": "spy", "9": "spy", "10": "spy", "11": "swap", "12": "swap", "13": "swap"}
    assert load_rules(rules.as_file()).powers == rules.powers
    assert load_rules(load_rules("cabo", powers=None).as_file()).powers == {}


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
        ("skyjo", {"closer_doubled": False}, {"closer_ties": "right"}),
        ("cabo", {"deck": {7: 0}}, {"powers": {7: None}}),
        ("cabo", {"columns": 1, "opening_peeks": 1}, {"exchange_sets": False}),
        ("classic6", {"max_players": 3}, {"players": 3, "double_deck_from": None}),
    ],
)
def test_an_inherited_option_that_loses_its_effect_goes(variant, options, follows):
    assert load_rules(variant, **options) == load_rules(variant, **options, **follows)


def options_of(rules):
    """Read off the object, and not through the code that writes and compares rules."""
    return {key: getattr(rules, key) for key in Rules.model_fields}


@pytest.mark.parametrize("draw", [random_rules, any_rules])
@pytest.mark.parametrize("seed", range(30))
def test_any_rules_survive_being_written_and_read(load, seed, draw):
    rules = draw(seed)
    short = json.loads(json.dumps(short_form(rules)))
    for read in (
        load(complete_file(rules)),
        load(json.dumps(rules.as_file(), sort_keys=True)),
        load_rules(short, players=rules.players),
    ):
        assert options_of(read) == options_of(rules)
    assert all(explain(rules).values())


def test_loading_leaves_the_callers_dict_alone():
    content = yaml.safe_load("{base: eight, columns: 2, deck: {T: 4}, combinations: {equal: null}}")
    before = copy.deepcopy(content)
    load_rules(content).as_file()["deck"].clear()
    assert content == before
    assert load_rules(content).deck["10"] == 4


@pytest.mark.parametrize(
    "copy_of", [lambda rules: rules, copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r))]
)
def test_no_part_of_loaded_rules_can_be_changed(copy_of):
    rules = copy_of(load_rules("cabo"))
    assert rules.as_file() == load_rules("cabo").as_file()
    for section in (rules, rules.combinations):
        for key in (*type(section).model_fields, "ranks"):
            with pytest.raises((ValueError, AttributeError), match="frozen"):
                setattr(section, key, None)
        for _, value in section:
            hash(value)  # What can be changed has no hash.
    with pytest.raises(TypeError):
        rules.values["13"] = 50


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
