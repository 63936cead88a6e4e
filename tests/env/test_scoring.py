import random

import pytest

from golf_env import VARIANTS, GolfError, load_rules, score
from rulebook.house_rules import random_rules
from rulebook.sums import brute_force_sum


@pytest.mark.parametrize(
    ("variant", "values"),
    [
        ("locked6", {"A": -1, "J": 15, "Q": 25, "K": 0, "X": -3}),
        ("knock4", {"A": 1, "J": 10, "Q": 10, "K": 10}),
        ("knock6", {"A": 1, "2": -2, "J": 10, "Q": 10, "K": 12, "X": -5}),
        ("knock9", {"A": 1, "J": 10, "Q": 10, "K": 10}),
        ("classic4", {"A": 1, "J": 10, "Q": 10, "K": 0}),
        ("classic6", {"A": 1, "2": -2, "J": 10, "Q": 10, "K": 0}),
        ("classic9", {"A": 1, "2": -2, "J": 10, "Q": 10, "K": 0}),
        ("eight", {"-5": -5, "0": 0, "1": 1, "11": 11, "12": 12}),
    ],
)
def test_cards_count_their_face_value_except_these(variant, values):
    assert load_rules(variant).values == {str(number): number for number in range(2, 11)} | values


@pytest.mark.parametrize(
    ("variant", "grid", "points"),
    [
        pytest.param("locked6", "Q Q J / Q Q J", 130, id="locked6 has no combinations"),
        pytest.param("knock4", "7 7 / 7 7", 28, id="knock4 has no combinations"),
        pytest.param("classic4", "7 K / 7 K", 14, id="classic4 has no combinations"),
        pytest.param("knock6", "7 3 7 / 7 4 7", -3, id="four scattered"),
        pytest.param("knock6", "3 7 7 / 4 7 7", -13, id="four in a square"),
        pytest.param("knock6", "7 7 7 / 3 4 5", 33, id="three are nothing in knock6"),
        pytest.param("knock6", "7 7 3 / 7 X 4", 23, id="a joker is not wild"),
        pytest.param("knock6", "2 3 2 / 2 4 2", -3, id="a combination replaces negative values"),
        pytest.param("knock9", "7 A 2 / 3 4 7 / 5 7 6", 21 + 7, id="three scattered"),
        pytest.param("knock9", "7 A 7 / 2 3 4 / 7 5 7", 15 + 0, id="four scattered are two pairs"),
        pytest.param("knock9", "A 7 2 / 7 7 7 / 3 7 4", 10 - 10, id="five in a cross"),
        pytest.param("knock9", "7 7 7 / 7 7 7 / A 2 3", 6 - 25, id="six in a block"),
        pytest.param("knock9", "7 A 2 / 7 3 4 / 7 5 6", 21 - 10, id="a column"),
        pytest.param("knock9", "7 A 2 / 3 7 4 / 5 6 7", 21 + 7, id="a diagonal never counts"),
        pytest.param("classic6", "9 3 4 / 9 5 6", 18, id="an equal column is 0"),
        pytest.param("classic6", "J 3 4 / Q 5 6", 38, id="a jack does not equal a queen"),
        pytest.param("classic6", "2 3 4 / 2 5 6", 18, id="a column is compulsory"),
        pytest.param("classic6", "9 9 9 / K A 2", 26, id="a row is nothing"),
        pytest.param("classic9", "9 K K / 9 K K / 3 K K", 21, id="a column must be whole"),
        pytest.param("classic9", "9 K K / 9 K K / 9 K A", 1, id="a column of three"),
        pytest.param("eight", "9 8 1 2 / 9 8 3 4", 10, id="columns of two ranks earn no bonus"),
        pytest.param("eight", "9 1 2 9 / 9 3 4 9", 10 - 10, id="two columns apart"),
        pytest.param("eight", "9 9 1 9 / 9 9 2 9", 3 - 15, id="three columns"),
        pytest.param("eight", "9 9 9 9 / 9 9 9 9", -20, id="four columns"),
        pytest.param("eight", "9 9 8 8 / 9 9 8 8", -20, id="two columns twice"),
        pytest.param("eight", "-5 1 2 3 / -5 4 5 6", 21 - 10, id="a column of -5 keeps its value"),
        pytest.param("eight", "-5 -5 1 2 / -5 -5 3 4", 10 - 30, id="two columns of -5"),
    ],
)
def test_the_sum_of_a_grid(variant, grid, points):
    assert score(variant, grid.replace("/", "").split()) == points


@pytest.mark.parametrize(
    ("combinations", "grid", "points"),
    [
        pytest.param({"diagonal": 0}, "K A 7 / K 7 K / 7 K K", 1, id="either diagonal counts"),
        pytest.param({"row": 0}, "7 7 7 / 7 K K / 7 K A", 15, id="a card is in one combination only"),
        pytest.param({"optional": True}, "2 K K / 2 K K / 2 K K", -6, id="an optional one may be left"),
        pytest.param({"row": 5}, "7 7 7 / 7 K A / 7 A K", 16, id="of two compulsory ones the lower counts"),
        pytest.param({"column_bonus": {2: -9}}, "7 7 7 / 7 7 7 / 7 7 7", -9, id="a bonus holds for more"),
        pytest.param({"column": None}, "7 K K / 7 K K / 7 K K", 21, id="an inherited one is removed"),
    ],
)
def test_house_combinations(combinations, grid, points):
    assert score("classic9", grid.replace("/", "").split(), combinations=combinations) == points


def crowded_grid(rules, chance):
    """Few ranks, so that combinations overlap; at most eight of one, so that brute force is quick."""
    ranks = chance.sample(rules.ranks, min(len(rules.ranks), chance.randint(2, 4)))
    return chance.sample(ranks * max(8, rules.slots // len(ranks)), rules.slots)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variants_sums_equal_brute_force(variant):
    rules, chance = load_rules(variant), random.Random(0)
    for grid in (crowded_grid(rules, chance) for _ in range(200)):
        assert score(rules, grid) == brute_force_sum(rules, grid), grid


def test_the_sums_of_random_combinations_equal_brute_force():
    games = [rules for rules in map(random_rules, range(120)) if rules.combinations.exist]
    chance = random.Random(0)
    assert len(games) > 60
    for rules in games:
        for grid in (crowded_grid(rules, chance) for _ in range(20)):
            assert score(rules, grid) == brute_force_sum(rules, grid), (rules, grid)


def test_the_lowest_possible_sum_does_not_overflow():
    combinations = {"column": -1000, "column_bonus": {2: -1000}}
    options = {"columns": 6, "deck": {"7": 12}, "values": {"7": -1000}, "combinations": combinations}
    assert score("eight", ["7"] * 12, **options) == -19_000


def test_a_grid_may_spell_its_ranks_in_any_way():
    assert score("knock6", ["kh", 10, "T♠", "joker", 1, 7.0]) == 12 + 10 + 10 - 5 + 1 + 7


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        (["A", "2", "3"], "3 cards, but these rules have 4 slots"),
        (["A", "2", "3", "X"], "'X' is not a rank of this deck"),
        (["A", "2", "3", None], "null is not a rank"),
        ("A234", "give a list"),
        (None, "give a list"),
    ],
)
def test_a_wrong_grid_is_refused(grid, message):
    with pytest.raises(GolfError, match=message):
        score("knock4", grid)
