import numpy as np
import pytest

from golf_agents import BotError, evaluate, load
from golf_agents.search import SearchBot
from golf_agents.search.belief import hidden_slots
from golf_agents.search.guides import ChampionGuide, HeuristicGuide
from golf_agents.search.playouts import imagine_tables
from golf_agents.search.race import Terms, race
from golf_env import VARIANTS, load_rules
from golf_env.engine.kernels import forget_sights
from golf_env.engine.structs import NONE, Phase
from golf_env.moves import action_of
from golf_env.tables import Decisions, Tables


def positions(rules, seed=0, every=7):
    """One table, at points along random deals that go on for as long as they may."""
    tables, random = Tables(rules, 1, seed), np.random.default_rng(seed)
    tables.deal(tables.rows)
    for step in range(40 * every):
        if tables.public["over"][0]:
            tables.deal(tables.rows)
        if step % every == 0:
            yield tables
        legal = int(tables.public["legal"][0]) & ~(1 << action_of(rules, "knock"))
        tables.play(tables.rows, random.choice([bit for bit in range(63) if legal >> bit & 1], 1))


def imagined(tables, count):
    sight, guesses = tables.sights(tables.rows)[0], Tables(tables.rules, count)
    imagine_tables(tables.spec, sight, hidden_slots(tables.spec, sight), np.uint64(1), guesses.state)
    return guesses


def census(table, rules):
    public = table["public"]
    present = public["hands"]["present"][: rules.players, None] >> np.arange(rules.slots) & 1 == 1
    held = table["cards"][: rules.players, : rules.slots][present]
    drawn = [table["drawn"]] if public["phase"] == Phase.DRAWN else []
    return sorted([*held, *drawn, *table["stock"][: public["stock"]], *table["pile"][: table["pile_size"]]])


@pytest.mark.parametrize("variant", VARIANTS)
def test_an_imagined_table_looks_the_same_and_has_the_whole_deck(variant):
    rules = load_rules(variant)
    for tables in positions(rules):
        guesses = imagined(tables, 3)
        assert (guesses.sights(guesses.rows) == tables.sights(tables.rows)).all()
        assert all(census(guess, rules) == census(tables.state[0], rules) for guess in guesses.state)


def test_cards_known_to_be_restocked_are_imagined_in_the_stock():
    checked = 0
    for tables in positions(load_rules("knock4", players=7)):
        if tables.public["restocked"].any():
            size, checked = tables.public["stock"][0], checked + 1
            stocks = np.sort(imagined(tables, 5).state["stock"][:, :size])
            assert (stocks == np.sort(tables.state["stock"][0, :size])).all()
    assert checked


def test_a_card_that_nobody_has_seen_is_any_unseen_card_alike():
    tables = next(positions(load_rules("classic6")))
    guesses, unseen = imagined(tables, 5000).state, tables.sights(tables.rows)["unseen"][0]
    for cards in (guesses["cards"][:, 0, 0], guesses["cards"][:, 3, 5], guesses["stock"][:, 0]):
        assert np.bincount(cards, minlength=len(unseen)) / 5000 == pytest.approx(
            unseen / unseen.sum(), abs=0.02
        )


def test_an_opponent_who_declined_a_card_is_thought_to_hold_lower_ones():
    tables = next(positions(load_rules("knock4")))
    tables.public["hands"]["lowest_declined"][0, 1] = 4
    values = tables.spec["values"][imagined(tables, 1000).state["cards"][:, 1]]
    assert (values[:, 2:4] <= 4).mean() > 0.9
    assert (values[:, :2] <= 4).mean() < 0.35


@pytest.mark.parametrize("variant", VARIANTS)
def test_it_answers_least_views_from_any_part_of_the_legal_moves(variant):
    rules = load_rules(variant)
    bot = SearchBot(rules, 100)
    for tables in positions(rules, every=3):
        sights = tables.sights(tables.rows)
        forget_sights(tables.spec, sights, np.ones(1, np.bool_))
        sights["starter"] = sights["seat"]
        sights["legal"] = sights["legal"] & (sights["legal"] - 1) or sights["legal"]
        assert sights["round"] == NONE
        probabilities, margin = bot.judge(Decisions(sights, None, None))
        assert sights["legal"][0] >> probabilities.argmax() & 1
        assert np.isfinite(margin).all()


def test_the_same_view_and_seed_give_the_same_answer():
    view = {
        "seat": 0,
        "hands": [["K", None, None, "9", None, None], ["4", "Q", *[None] * 4]],
        "discards": ["2"],
    }
    bot = load("search", "classic6", seed=1)
    assert bot.answer(view) == bot.answer(view) == load("search", "classic6", seed=1).answer(view)
    assert bot.answer(view).margin != load("search", "classic6", seed=2).answer(view).margin
    assert load("search", "classic6").answer(view) == load("search", "classic6").answer(view)


def test_it_expects_the_exact_margin_when_nothing_is_hidden():
    rules = load_rules("knock4", max_rounds=1)
    tables = Tables(rules, 1)
    hands, rest = ["A"] * 4 + ["K"] * 4 + ["Q"], [rank for rank in rules.ranks[1:-1] for _ in range(4)]
    tables.deal(tables.rows, deck=hands + rest[:-1])
    sights = tables.sights(tables.rows)
    for seat, rank in enumerate([0, len(rules.ranks) - 1]):
        hand = sights["hands"][0, seat]
        hand["cards"][:4], hand["holds"][rank], hand["known"], hand["public"] = rank, 15, 15, 15
        hand["known_sum"], sights["unseen"][0, rank] = 4 * tables.spec["values"][rank], 0
    probabilities, margin = SearchBot(rules, 100).judge(Decisions(sights, None, None))
    assert (probabilities.argmax(), margin[0]) == (action_of(rules, "knock"), 36)


@pytest.mark.parametrize("playouts", [100, 1000, 7777])
def test_a_race_finds_the_best_move_within_its_budget(playouts):
    random, used = np.random.default_rng(0), []

    def trial(actions, tables):
        used.append(len(actions) * tables)
        return (
            (actions == 5)[:, None]
            + random.normal(0, 10, tables)
            + random.normal(0, 0.2, used[-1]).reshape(-1, tables)
        )

    assert race(trial, np.arange(12), playouts, Terms(8, 0.5))[0] == 5
    assert sum(used) <= playouts


def test_the_favourite_keeps_a_tie():
    def level(actions, tables):
        return np.ones((len(actions), tables))

    assert race(level, np.array([3, 1, 2]), 200, Terms(8, 0.5)) == (3, 1)


def test_it_beats_the_heuristic_even_on_a_small_budget():
    result = evaluate(SearchBot(load_rules("classic6", opening_peeks=1), 600), "heuristic", deals=120)
    assert result.margin > result.margin_ci95


def test_it_leaves_a_move_of_its_guide_that_the_playouts_show_to_be_bad():
    hands = [["K", "K", "2", "K", "K", None], ["4", "Q", *[None] * 4]]
    bot = SearchBot(load_rules("classic6"), 100)
    blunder, draw = action_of(bot.rules, "take 0"), action_of(bot.rules, "draw")
    bot.guide.candidates = lambda _decisions: [np.array([blunder, draw])]
    assert bot.move({"seat": 0, "hands": hands, "discards": ["Q"]}) == "draw"


def test_a_budget_out_of_range_is_refused():
    with pytest.raises(BotError, match="playouts"):
        SearchBot(load_rules("knock4"), 0)


@pytest.mark.parametrize(
    ("rules", "guide"),
    [
        (load_rules("classic6"), ChampionGuide),
        (load_rules("classic9", closer_penalty=10), ChampionGuide),
        (load_rules("classic6", new_cards="face_down", flip_turn=True), HeuristicGuide),
        (load_rules("knock4"), HeuristicGuide),
        (load_rules("cabo"), HeuristicGuide),
    ],
)
def test_the_champion_guides_only_where_no_card_is_secret(rules, guide):
    assert isinstance(SearchBot(rules).guide, guide)


def test_it_plays_for_the_margin_whatever_the_totals():
    view = {
        "seat": 0,
        "hands": [["K", "3", "5", "9", "A", None], ["4", "Q", "2", *[None] * 3]],
        "discards": ["5"],
    }
    bot = SearchBot(load_rules("classic6"), 100)
    assert bot.answer(view) == bot.answer(view | {"totals": [60, 40], "deals_left": 1})
