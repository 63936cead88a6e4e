"""Properties of every game: the variants at every table, random rules, and rules at the limits."""

import copy
import random
from collections import Counter

import numpy as np
import pytest
import yaml

import golf_agents
import golf_env
from golf_env import VARIANTS, RulesError, limits, load_rules
from golf_env.envs import spaces
from golf_env.moves import action_of, move_names
from golf_env.rules import differences, obstacles
from golf_env.rules.explain import explain
from golf_env.rules.loading import short_form
from golf_env.rules.writing import complete_file
from golf_env.tables import Tables
from rulebook.game import full_deck
from rulebook.house_rules import random_file, random_rules
from rulebook.referee import Referee

MOST = limits.MAX_POINTS
LARGEST = {
    "base": "eight",
    "rows": 2,
    "columns": 6,
    "players": limits.MAX_PLAYERS,
    "max_players": limits.MAX_PLAYERS,
    "deck": dict.fromkeys((-5, *range(limits.MAX_RANKS - 1)), limits.MAX_CARDS // limits.MAX_RANKS),
    "values": {rank: MOST if rank % 2 else -MOST for rank in (-5, *range(limits.MAX_RANKS - 1))},
    "combinations": {"column": -MOST, "column_bonus": {2: -MOST}, "square": MOST},
    "closer_penalty": MOST,
    "closer_bonus": MOST,
    "closer_doubled": True,
}
NO_FACES = dict.fromkeys(["A", *range(2, 11), "J", "Q", "K"], 0)
EXTREMES = {
    "largest": LARGEST,
    "largest_knock": LARGEST | {"scoring": "knocker", "ends_by": "either"},
    "one_rank": {"base": "classic6", "columns": 6, "deck": NO_FACES | {"K": 500}, "values": {"K": MOST}},
    "no_spread": {"base": "knock4", "values": NO_FACES},
    "rare_outlier": {"base": "knock9", "deck": NO_FACES | {"A": 499, "K": 1}, "values": {"K": -MOST}},
    "four_cards": {"base": "locked6", "rows": 1, "columns": 1, "players": 2, "deck": NO_FACES | {"A": 2}},
    "two_cards_remain": {"base": "classic6", "deck": NO_FACES | {"A": 13, "K": 13}},
}
TABLES = [(variant, players) for variant in VARIANTS for players in load_rules(variant).player_counts]


class Deal:
    """The engine and the referee, playing the same cards and moves."""

    def __init__(self, rules, seed):
        self.rules, self.chance = rules, random.Random(seed)
        deck = full_deck(rules)
        self.chance.shuffle(deck)
        self.tables, self.referee = Tables(rules, 1, seed, record=True), Referee(rules, deck)
        self.tables.deal(self.tables.rows, deck=deck)

    def __iter__(self):
        """Stops at each decision. Knocks are rare, so that deals run long enough to lock and reshuffle."""
        tables, referee = self.tables, self.referee
        while referee.scores is None:
            yield
            moves = sorted(referee.legal())
            weights = [0.15 if move == "knock" else 1 if " " in move else 2 for move in moves]
            [move] = self.chance.choices(moves, weights)
            tables.play(tables.rows, np.array([action_of(self.rules, move)]))
            dealt = tables.state["drawn"][0] if move == "draw" else tables.public["top"][0]
            referee.play(move, self.rules.ranks[dealt])


def places_of_cards(tables):
    """Where each card lies in the engine: an array and an index, the hands first."""
    table, rules = tables.state[0], tables.rules
    return [
        *((table["cards"][seat], slot) for seat in range(rules.players) for slot in range(rules.slots)),
        *((table["stock"], at) for at in range(table["public"]["stock"])),
        *((table["pile"], at) for at in range(table["pile_size"])),
    ]


def check_against_the_referee(rules, seed):
    deal = Deal(rules, seed)
    tables, referee = deal.tables, deal.referee
    deck, space = Counter(full_deck(rules)), spaces.observation_space(rules)
    for _ in deal:
        seat = deal.chance.choice([referee.mover, *referee.seats])
        view, expected = tables.view(0, seat), referee.view(seat)
        assert {key: view[key] for key in expected} == expected
        assert set(view["legal"]) == (referee.legal() if seat == referee.mover else set())
        assert tables.public["legal"][0] != 0

        [observation], [mask] = tables.observe(tables.rows, np.array([seat]))
        assert space.contains({"observation": observation, "action_mask": mask})
        assert [move_names(rules)[action] for action in np.flatnonzero(mask)] == view["legal"]

        held = [tables.state["drawn"][0]] if referee.drawn else []
        cards = [*(array[at] for array, at in places_of_cards(tables)), *held]
        assert Counter(rules.ranks[card] for card in cards) == deck
        seen = [slot["card"] for hand in view["hands"] for slot in hand] + view["discards"] + [view["drawn"]]
        unseen = tables.sights(tables.rows, np.array([seat]))[0]["unseen"]
        assert +Counter(dict(zip(rules.ranks, unseen.tolist(), strict=False))) == deck - Counter(seen)

    assert tables.public["over"][0]
    assert tables.state["scores"][0, : rules.players].tolist() == referee.scores
    assert tables.state["hit_limit"][0] == referee.hit_limit
    [observation], [mask] = tables.observe(tables.rows, np.array([0]))
    assert space.contains({"observation": observation, "action_mask": mask})


def check_that_heuristic_plays(rules):
    """An illegal move would raise."""
    bot, tables = golf_agents.load("heuristic", rules), Tables(rules, 8, 0)
    tables.deal(tables.rows)
    for _ in range(rules.players * (rules.slots + 3 * (rules.max_rounds + 1))):
        if len(rows := tables.rows[~tables.public["over"]]) == 0:
            break
        tables.play(rows, bot.choose(tables.decisions(rows)))
    assert tables.public["over"].all()


def check_that_nothing_leaks(rules, seed):
    deal = Deal(rules, seed)
    referee, swaps = deal.referee, 0
    for _ in deal:
        if swaps and deal.chance.random() < 0.6:
            continue
        seat, other = deal.chance.choice(referee.seats), copy.deepcopy(deal.tables)
        cards = [*(slot.card for hand in referee.hands for slot in hand), *referee.stock, *referee.pile]
        pairs = list(zip(places_of_cards(other), cards, strict=True))
        pairs += [((other.state["drawn"], 0), referee.drawn)] if referee.drawn else []
        unseen = [place for place, card in pairs if seat not in card.seen_by]
        ranks = deal.chance.sample([array[at] for array, at in unseen], len(unseen))
        for (array, at), rank in zip(unseen, ranks, strict=True):
            swaps += array[at] != rank
            array[at] = rank

        rows, seats = other.rows, np.array([seat])
        assert other.view(0, seat) == deal.tables.view(0, seat)
        assert other.sights(rows, seats) == deal.tables.sights(rows, seats)
        np.testing.assert_equal(other.observe(rows, seats), deal.tables.observe(rows, seats))
    return swaps


@pytest.mark.parametrize(("variant", "players"), TABLES)
def test_a_variant_plays_as_the_referee_does_at_every_table(variant, players):
    check_against_the_referee(load_rules(variant, players=players), players)


@pytest.mark.parametrize("seed", range(150))
def test_random_rules_play_as_the_referee_does_and_heuristic_plays_them(seed):
    rules = random_rules(seed)
    check_against_the_referee(rules, seed)
    check_that_heuristic_plays(rules)


def test_a_random_file_is_refused_with_its_key_or_played_to_the_end():
    played = 0
    for seed in range(200):
        try:
            rules = load_rules(random_file(seed))
        except RulesError as error:
            key = str(error).split(": ")[1].replace(",", ".").partition(".")[0]
            assert key in golf_env.Rules.model_fields
        else:
            played += 1
            check_against_the_referee(rules, seed)
            check_that_heuristic_plays(rules)
    assert 50 < played < 150


@pytest.mark.parametrize("name", EXTREMES)
def test_rules_at_the_limits_overflow_nothing(name):
    rules = load_rules(EXTREMES[name], max_rounds=12)
    check_against_the_referee(rules, 0)
    check_that_heuristic_plays(rules)
    batch = golf_env.batch(rules, tables=16, seed=0, episode="match")
    bound = batch.observation_space["observation"].high
    batch.reset()
    for _ in range(400):
        assert (np.abs(batch.step(batch.random_actions()).observation) <= bound).all()


@pytest.mark.parametrize("variant", VARIANTS)
def test_swapping_unseen_cards_changes_nothing_for_a_seat(variant):
    assert check_that_nothing_leaks(load_rules(variant), 0) > 0


def test_swapping_unseen_cards_changes_nothing_under_random_rules():
    assert sum(check_that_nothing_leaks(random_rules(seed), seed) > 0 for seed in range(40)) > 35


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_seat_is_told_the_same_all_deal_long_whatever_the_cards_that_it_never_saw(variant):
    rules = load_rules(variant)
    deal, seat, agent = Deal(rules, 1), 1, "player_1"
    for _ in deal:
        unseen = [at for at, card in enumerate(deal.referee.deck) if seat not in card.seen_by]
        moves = [entry["move"] for entry in deal.tables.view(0, seat)["history"]]
        if len(moves) == 20:
            break
    deck = [card.rank for card in deal.referee.deck]
    swapped = list(deck)
    for at, source in zip(unseen, unseen[1:] + unseen[:1], strict=True):
        swapped[at] = deck[source]

    def told(cards):
        env = golf_env.env(rules).unwrapped
        env.reset(options={"deck": cards})
        for move in moves:
            env.step(env.action_of(move))
            yield env.observe(agent), env.infos[agent], env.rewards[agent], env.view(agent)

    assert moves and swapped != deck
    np.testing.assert_equal(list(told(swapped)), list(told(deck)))


@pytest.mark.parametrize("seed", range(100))
def test_any_rules_survive_being_written_and_read(seed):
    rules = random_rules(seed)
    assert load_rules(rules.as_file()) == rules
    assert load_rules(short_form(rules), players=rules.players) == rules
    assert load_rules(yaml.safe_load(complete_file(rules))) == rules
    assert differences(rules, rules) == obstacles(rules, rules) == []
    assert all(explain(rules).values())


@pytest.mark.slow
def test_many_more_random_rules_play_as_the_referee_does():
    for seed in range(150, 2000):
        rules = random_rules(seed)
        check_against_the_referee(rules, seed)
        check_that_heuristic_plays(rules)
        check_that_nothing_leaks(rules, seed)
