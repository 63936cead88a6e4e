import json
from random import Random

import pytest
import typer
from typer.testing import CliRunner

from golf_agents.cli.rules import register
from golf_env import VARIANTS, GolfError, Rules, load_rules
from golf_env.rules.compare import changes
from golf_env.rules.explain import explain, summary
from golf_env.rules.options import Combinations


def golf_rules(*arguments):
    app = typer.Typer()
    register(app)
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_alone_it_lists_the_variants():
    rows = [line.split() for line in golf_rules().splitlines()[1 : len(VARIANTS) + 1]]
    assert [row[0] for row in rows] == list(VARIANTS)
    assert rows[VARIANTS.index("eight")][:5] == ["eight", "2x4", "2-6", "(4)", "108"]
    assert list(json.loads(golf_rules("--json"))) == list(VARIANTS)


@pytest.mark.parametrize(
    ("arguments", "said", "unsaid"),
    [
        (
            ["locked6"],
            ["2 jokers", "queen = 25", "pile starts empty", "none of its cards can be replaced"],
            ["Knock"],
        ),
        (
            ["knock4"],
            [
                "bottom left and bottom right cards",
                "0 1 / 2 3",
                "only once",
                "Everybody else scores 0",
                "ends at once",
            ],
            ["Draw"],
        ),
        (["knock9"], ["Look at any 2", "square of one rank counts -25", "need not"], ["diagonal"]),
        (
            ["classic6", "--players", 5],
            ["5 players", "has 104 cards", "Every player scores their sum"],
            ["Pass"],
        ),
        (["eight"], ["-10 for 2, -15 for 3 and -20 for 4", "may leave your last one"], ["joker"]),
        (["skyjo"], ["its face value", "is cleared", "lower or equal", "last deal's closer"], ["0 = 0"]),
        (
            ["cabo"],
            ["drawn 9 or 10", "several cards of one rank", "closer scores 0", "penalty of 5"],
            ["flip"],
        ),
    ],
)
def test_it_explains_rules_in_plain_words(arguments, said, unsaid):
    text = " ".join(golf_rules(*arguments).split())
    assert [words for words in said + unsaid if words in text] == said


CHANGES = {
    "players": 3, "min_players": 3, "max_players": 7, "deals": 1, "points_limit": 50, "time_limit": 60,
    "max_rounds": 9, "starter": "fixed", "rows": 2, "columns": 2, "deck": {"K": 6}, "double_deck_from": 3,
    "values": {"K": 1}, "start_pile": False, "opening_flips": 1, "opening_peeks": 1, "peek_slots": [0],
    "stock": "pass", "discard_drawn": False, "after_discard": "may_flip", "flip_turn": True,
    "new_cards": "face_down", "column_locks": True, "replace_once": True, "stall_guard": True,
    "ends_by": "knock", "last_turn": False, "scoring": "own_hand", "others_score_hand": True,
    "closer_penalty": 1, "closer_doubled": True, "closer_bonus": 1, "closer_ties": "wrong",
    "flip_slots": [0], "clear_columns": True,
}  # fmt: skip
CHANGES_TO_CABO = {"powers": {7: "spy"}, "closer_immune": True, "exchange_sets": False, "zero_for": "closer"}
COMBINATIONS = {
    "column": 1, "row": 0, "diagonal": 0, "square": 0, "equal": {2: 0}, "column_bonus": {2: -1},
    "optional": True, "negatives_keep_value": True, "by_rank": {"K": {"column": None}},
}  # fmt: skip


def added_options():
    """Each with rules that it can be added to, at a value that its declaration draws."""
    for key in Rules.added():
        rules = load_rules("skyjo" if key == "clear_rows" else "cabo")
        yield rules, key, {key: rules.drawn(key, Random(0))}


def test_every_option_shows_in_the_explanation():
    options = {*CHANGES, *CHANGES_TO_CABO, *Rules.added(), "version", "base", "combinations"}
    assert options == set(Rules.model_fields)
    assert set(COMBINATIONS) == set(Combinations.model_fields)
    rules = load_rules("classic9", scoring="knocker", ends_by="either", opening_peeks=2)
    changes = [*CHANGES.items(), *(("combinations", {key: value}) for key, value in COMBINATIONS.items())]
    for key, value in changes:
        assert explain(load_rules(rules, **{key: value})) != explain(rules), (key, value)
    for key, value in CHANGES_TO_CABO.items():
        assert explain(load_rules("cabo", **{key: value})) != explain(load_rules("cabo")), (key, value)
    for before, key, change in added_options():
        assert explain(load_rules(before, **change)) != explain(before), key


def test_the_words_for_players_have_no_slot_numbers_and_a_summary_tells_games_apart():
    for rules in map(load_rules, VARIANTS):
        assert "slot" not in str(explain(rules))
        assert len(summary(rules)) < 160
    assert len({summary(load_rules(variant)) for variant in VARIANTS}) == len(VARIANTS)


@pytest.mark.parametrize("option", ["--yaml", "--json"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_the_complete_file_loads_as_the_same_rules(variant, option, tmp_path):
    text = golf_rules(variant, "--players", 5, option)
    (tmp_path / "complete").write_text(text, encoding="utf-8")
    assert load_rules(tmp_path / "complete") == load_rules(variant, players=5)
    assert all(key in text for key in Rules.model_fields)


def test_it_compares_two_rules(tmp_path):
    (tmp_path / "house.yaml").write_text("base: knock4\nstock: draw", encoding="utf-8")
    difference = "use of the stock (stock): draw instead of pass\n"
    assert golf_rules(tmp_path / "house.yaml", "--against", "knock4") == difference
    assert "the same" in golf_rules("knock4", "--against", "knock4")


def test_a_comparison_leaves_out_no_option(tmp_path):
    rules = load_rules("classic9", scoring="knocker", ends_by="either", opening_peeks=2)
    edits = [(rules, key, {key: value}) for key, value in CHANGES.items()]
    edits += [(load_rules("cabo"), key, {key: value}) for key, value in CHANGES_TO_CABO.items()]
    edits += [(rules, f"combinations.{k}", {"combinations": {k: v}}) for k, v in COMBINATIONS.items()]
    for before, key, options in (*edits, *added_options()):
        assert f"({key}): " in "".join(changes(before, load_rules(before, **options))), key
    ours = "{base: skyjo, starter: highest, points_limit: 77, deck: {13: 2}, values: {13: 20}}"
    (tmp_path / "ours.yaml").write_text(ours, encoding="utf-8")
    assert golf_rules(tmp_path / "ours.yaml", "--against", "skyjo").splitlines() == [
        "points limit (points_limit): 77 instead of 100",
        "who starts a deal (starter): highest instead of closer",
        "copies of 13 (deck): 2 instead of 0",
        "value of 13 (values): 20 instead of none",
    ]


def test_it_prints_the_schema():
    assert json.loads(golf_rules("--schema"))["required"] == ["base"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["clasic6"], "did you mean 'classic6'"),
        (["knock4", "--players", 9], "seat 2 to 7"),
        (["knock4", "--yaml", "--json"], "give one of them"),
        (["knock4", "--schema"], "give it alone"),
        (["--yaml"], "name the rules"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(GolfError, match=message):
        golf_rules(*arguments)
