import numpy as np
import pytest

from frontends import without
from golf_agents import BotError, evaluate, load
from golf_agents.search import SearchBot
from golf_agents.search.belief import Belief
from golf_agents.search.guide import guide_for
from golf_agents.search.imagining import look_back
from golf_agents.search.positions import play_sloppily, reshuffled, sloppy_last_turns
from golf_agents.search.race import race
from golf_env import VARIANTS, State, load_rules, new_state
from golf_env.engine.kernels import forget_sights
from golf_env.engine.structs import INCIDENTS, NONE, SIGHT, Incident, Phase
from golf_env.events import new_logs
from golf_env.moves import action_of
from golf_env.state import tables_of
from golf_env.tables import Decisions, Tables


def positions(rules, seed=0, every=7):
    """One table, at points along random deals that go on for as long as they may."""
    tables, random = Tables(rules, 1, seed, record=True), np.random.default_rng(seed)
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
    (guesses.state,) = Belief(tables.rules, sight, np.random.default_rng(1)).guesses(count)
    return guesses


def census(table, rules):
    public = table["public"]
    present = public["hands"]["present"][: public["players"], None] >> np.arange(rules.slots) & 1 == 1
    held = table["cards"][: public["players"], : rules.slots][present]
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


@pytest.mark.parametrize(
    "rules",
    [*VARIANTS, "configs/rules/cabo-call.yaml", pytest.param({"base": "knock4", "players": 7}, id="7")],
)
def test_looking_back_with_the_true_cards_gives_what_each_mover_knew(rules):
    known, rules = [], load_rules(rules)
    for tables in positions(rules, every=1 if rules.players < 7 else 3):
        log = tables.log(0)
        if len(moments := np.flatnonzero(log["kind"] < INCIDENTS)):
            sights = np.zeros((1, len(moments)), SIGHT)
            cards = log["card"].astype(np.int64)[None]
            look_back(tables.spec, tables.state[0], log, new_logs(1, 0)[0], cards, moments, sights)
            known = [(at, sight) for at, sight in known if at < len(moments)]
            assert all(sights[0, at] == sight for at, sight in known)
        known.append((len(moments), tables.sights(tables.rows)[0]))
    assert len(known) > 1
    assert rules.players < 7 or (log["kind"] == Incident.RESTOCKED).any()


@pytest.mark.parametrize("variant", ["knock4", "cabo"])
def test_weighing_the_champions_moves_brings_the_guesses_closer_to_its_secrets(variant):
    rules = load_rules(variant, players=2)
    guide, tables, errors = guide_for(rules), Tables(rules, 40, 0, record=True), {False: [], True: []}
    tables.deal(tables.rows)
    for _ in range(5 if variant == "knock4" else 30):
        rows = np.flatnonzero(~tables.public["over"])
        tables.play(rows, guide.choose(tables.decisions(rows)))
    for row in np.flatnonzero(~tables.public["over"]):
        sight, values = tables.sights(np.array([row]))[0], tables.spec["values"]
        other = 1 - sight["seat"]
        slots = np.flatnonzero(sight["hands"][other]["secret"] >> np.arange(rules.slots) & 1)
        for weighs, found in errors.items():
            belief = Belief(rules, sight, np.random.default_rng(0))
            if weighs:
                belief.weigh(State(tables, row).resample(sight["seat"], 0), guide, 6000)
            guessed = values[belief.guesses(200)[0]["cards"][:, other, slots]].sum(1).mean()
            found.append(guessed - values[tables.state["cards"][row, other, slots]].sum())
    assert np.mean(np.square(errors[True])) < 0.6 * np.mean(np.square(errors[False]))
    assert abs(np.mean(errors[True])) < 1.5


@pytest.mark.parametrize("variant", ["knock6", "cabo"])
def test_its_answer_depends_on_no_card_that_the_seat_has_not_seen(variant):
    state, champion = new_state(variant, 3), load("champion", variant)
    for _ in range(10):
        state.play(champion.move(state.view(state.seat)))
    other, bot = state.resample(state.seat, 1), SearchBot(state.rules, 200)
    assert other.cards != state.cards
    first, second = (
        bot.judge(tables.decisions(tables.rows)) for tables in (tables_of([state]), tables_of([other]))
    )
    np.testing.assert_equal(first, second)
    assert first.margin != pytest.approx(champion.answer(state.view(state.seat)).margin, abs=1e-3)


def test_without_the_history_of_an_opponents_secrets_it_answers_as_the_champion():
    view = without(new_state("knock4", 0).view(0), "history") | {"discards": ["Q", "7"], "round": 2}
    del view["stock"]
    found, usual = (load(name, "knock4").answer(view) for name in ("search", "champion"))
    assert (found.move, found.margin) == (usual.move, pytest.approx(usual.margin, abs=1e-3))


@pytest.mark.parametrize("rules", ["skyjo", "knock9", "configs/rules/cabo-call.yaml"])
def test_the_guide_judges_as_the_champions_file_does(rules):
    rules = load_rules(rules)
    champion = load("champion", rules)
    for tables in positions(rules, every=1):
        decisions = tables.decisions(tables.rows)
        for found, usual in zip(guide_for(rules).judge(decisions), champion.judge(decisions), strict=True):
            np.testing.assert_allclose(found, usual, atol=2e-3)


@pytest.mark.parametrize("variant", ["locked6", "skyjo", "cabo"])
def test_sloppy_last_turns_are_last_turns_of_whole_decks_at_any_table(variant):
    rules = load_rules(variant)
    tables = sloppy_last_turns(rules, 200, 0)
    public = tables.public
    assert ((public["mover"] + 1) % public["players"] == public["closer"]).all() and not public["over"].any()
    assert set(public["players"]) == set(rules.player_counts)
    for table in tables.state:
        assert np.bincount(census(table, rules)).tolist() == rules.copies(table["public"]["players"])
    assert sloppy_last_turns(load_rules(rules, last_turn=False), 20, 0) is None


@pytest.mark.parametrize("variant", ["classic6", "knock4", "cabo"])
def test_no_seat_can_tell_a_reshuffled_table_from_the_real_one(variant):
    rules = load_rules(variant)
    tables, copies = Tables(rules, 100, 0), Tables(rules, 100)
    tables.deal(tables.rows)
    play_sloppily(tables, tables.rows)
    assert len(set(tables.public["round"])) > 2
    copies.hold(reshuffled(tables, tables.rows, 1)[:, 0])
    for seat in range(rules.players):
        seats = np.full(100, seat)
        assert (copies.sights(copies.rows, seats) == tables.sights(tables.rows, seats)).all()
    assert [census(each, rules) for each in copies.state] == [census(each, rules) for each in tables.state]
    assert (copies.state["cards"] != tables.state["cards"]).any()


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
        view = without(tables.view(0, int(sights["seat"][0])), "history")
        probabilities, margin = bot.judge(Decisions(sights, lambda _row, view=view: view, None))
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

    assert race(trial, np.array([0, 5, 2]), np.zeros(3), playouts)[0] == 5
    assert sum(used) <= playouts


def test_the_favourite_keeps_a_tie():
    def level(actions, tables):
        return np.ones((len(actions), tables))

    assert race(level, np.array([3, 1, 2]), np.zeros(3), 200) == (3, 1)


def test_a_move_must_make_up_for_its_handicap():
    def second_leads(actions, tables):
        return np.ones((len(actions), tables)) * (actions == 1)[:, None]

    winners = [race(second_leads, np.arange(2), np.array([0, handicap]), 200)[0] for handicap in (0.9, 1.1)]
    assert winners == [1, 0]


def test_it_beats_the_heuristic_even_on_a_small_budget():
    result = evaluate(
        SearchBot(load_rules("classic6", opening_peeks=1, players=2), 100), "heuristic", deals=40
    )
    assert result.margin > result.margin_ci95


def test_it_leaves_a_move_of_its_guide_that_the_playouts_show_to_be_bad(monkeypatch):
    hands = [["K", "K", "2", "K", "K", None], ["4", "Q", *[None] * 4]]
    bot = SearchBot(load_rules("classic6"), 100)
    blunder, draw = action_of(bot.rules, "take 0"), action_of(bot.rules, "draw")
    monkeypatch.setattr("golf_agents.search.bot.likeliest", lambda *_: np.array([blunder, draw]))
    assert bot.move({"seat": 0, "hands": hands, "discards": ["Q"]}) == "draw"


def test_a_budget_out_of_range_is_refused():
    with pytest.raises(BotError, match="playouts"):
        SearchBot(load_rules("knock4"), 0)


def test_in_a_match_it_gives_up_points_to_land_on_a_reset():
    rules = load_rules("classic6", players=2, total_resets={100: 50})
    hands = [["A", "3", "4", "K", "5", "6"], ["3", "4", "5", "K", "A", "K"]]
    view = {
        "seat": 0,
        "hands": [[None, *hands[0][1:]], hands[1]],
        "discards": ["9"],
        "drawn": "Q",
        "closer": 1,
    }
    bot = SearchBot(rules, 300)
    lone, in_match = (bot.move(view | match) for match in ({}, {"totals": [72, 70], "deals_left": 0}))
    assert (lone, in_match) == ("discard", "place 0")
