"""Properties of every game: the variants at every table, random rules, and rules at the limits."""

import random
from collections import Counter

import numpy as np
import pytest

import golf_agents
import golf_env
from golf_env import VARIANTS, RulesError, State, limits, load_rules
from golf_env.state import tables_of
from golf_env.tables import Tables
from rulebook.game import full_deck
from rulebook.house_rules import any_rules, random_file, random_rules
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
    "largest_cleared": LARGEST | {"clear_columns": True, "combinations": {"column": 0, "square": MOST}},
    "all_cleared": {
        "base": "classic6",
        "deck": NO_FACES | {"K": 26},
        "clear_columns": True,
        "opening_flips": 6,
    },
    "most_moves": {"base": "cabo", "columns": 6, "players": 8, "max_players": 8},
}
RARE = (
    "tie that is right", "tie that is wrong", "cleared in the opening", "cleared in a turn",
    "failed exchange", "set of 2", "set of 3", "set of 4", "swap", "reshuffle",
)  # fmt: skip
ADDED = (
    "empty turn", "knock in a call", "skip in a call", "row cleared", "column and row cleared",
    "cleared at the showing", "sum that is 0", "tie with a penalty", "reset",
)  # fmt: skip
TABLES = [(variant, players) for variant in VARIANTS for players in load_rules(variant).player_counts]


class Deal:
    """The engine and the referee, playing the same cards and moves."""

    def __init__(self, rules, seed):
        self.chance, deck = random.Random(seed), full_deck(rules)
        self.chance.shuffle(deck)
        self.state, self.referee = golf_env.new_state(rules, seed, deck=deck), Referee(rules, deck)

    def __iter__(self):
        """Stops at each decision. Knocks are rare, so that deals run long enough to lock and reshuffle."""
        while self.referee.scores is None:
            yield
            moves = sorted(self.referee.legal())
            weights = [0.15 if move == "knock" else 1 if " " in move else 2 for move in moves]
            [move] = self.chance.choices(moves, weights)
            self.state.play(move)
            self.referee.play(move, self.state.cards[-1] if move in ("draw", "pass") else None)

    def cards_with_the_unseen_swapped(self, seat):
        """The cards dealt and drawn, had each shuffle put those that the seat has not seen elsewhere."""
        ranks = {}
        for stock in self.referee.shuffles:
            unseen = [card for card in stock if seat not in card.seen_by]
            ranks |= zip(unseen, self.chance.sample([card.rank for card in unseen], len(unseen)), strict=True)
        return [ranks.get(card, card.rank) for card in self.referee.dealt]


def check_against_the_referee(rules, seed):
    """Returns the rare things that happened."""
    deal, env = Deal(rules, seed), golf_env.env(rules)
    state, referee, space = deal.state, deal.referee, env.observation_space("player_0")
    deck = Counter(full_deck(rules))
    for _ in deal:
        assert (state.seat, set(state.legal)) == (referee.mover, referee.legal())
        assert state.legal
        if deal.chance.random() < 0.6:  # Views are slow, and most faults in one would last.
            continue
        seat = deal.chance.choice([referee.mover, deal.chance.choice(referee.seats)])
        view, expected = state.view(seat), referee.view(seat)
        assert {key: set(view[key]) if key == "legal" else view[key] for key in expected} == expected

        seen = state.observation(seat)
        assert space.contains(seen)
        assert list(map(state.move_of, np.flatnonzero(seen["action_mask"]))) == view["legal"]

        if view["stock"] and seat == state.seat:
            held = [rank for grid in referee.grids() for rank in grid] + [view["drawn"]]
            assert Counter(filter(None, held + view["discards"])) + Counter(state.next_cards) == deck

    assert state.scores == referee.scores
    assert state.match[0] == [rules.total_resets.get(points, points) for points in referee.scores]
    referee.met.update(["reset"] * (state.match[0] != referee.scores))
    assert [[slot["card"] for slot in hand] for hand in state.view(0)["hands"]] == referee.grids()
    assert space.contains(state.observation(0))
    return referee.met


def check_that_heuristic_plays(rules):
    """An illegal move would raise."""
    bot, tables = golf_agents.load("heuristic", rules), Tables(rules, 8, 0)
    tables.deal(tables.rows)
    for _ in range(rules.players * (rules.slots + (rules.slots + 5) * (rules.max_rounds + 1))):
        if len(rows := tables.rows[~tables.public["over"]]) == 0:
            break
        tables.play(rows, bot.choose(tables.decisions(rows)))
    assert tables.public["over"].all()


def check_that_nothing_leaks(rules, seed):
    """Returns the rare things that happened before some swap of cards, and "swapped" if there was one."""
    deal, met = Deal(rules, seed), set()
    for _ in deal:
        if met and deal.chance.random() < 0.8:
            continue
        seat, state = deal.chance.choice(deal.referee.seats), deal.state
        if (cards := deal.cards_with_the_unseen_swapped(seat)) == state.cards:
            continue
        other, met = State.replay(rules, cards, state.moves), {"swapped", *deal.referee.met}
        assert (other.view(seat), other.key(seat)) == (state.view(seat), state.key(seat))
        both = tables_of([other, state])
        assert np.array_equal(*both.sights(both.rows, np.array([seat, seat])))
        for kind in ("features", "raw"):
            np.testing.assert_equal(other.observation(seat, kind), state.observation(seat, kind))
    return met


def tally(check, seeds):
    """In how many deals under any rules each thing happened. A failure names its seed."""
    met = Counter()
    for seed in seeds:
        try:
            met.update(check(any_rules(seed), seed))
        except Exception as error:
            error.add_note(f"in {check.__name__}(any_rules({seed}), {seed})")
            raise
    return met


@pytest.mark.parametrize(("variant", "players"), TABLES)
def test_a_variant_plays_as_the_referee_does_at_every_table(variant, players):
    check_against_the_referee(load_rules(variant, players=players), players)


@pytest.mark.parametrize("seed", range(80))
def test_random_rules_play_as_the_referee_does_and_heuristic_plays_them(seed):
    rules = random_rules(seed)
    check_against_the_referee(rules, seed)
    check_that_heuristic_plays(rules)


def test_any_rules_play_as_the_referee_does_in_deals_that_reach_the_rare_cases():
    met = tally(check_against_the_referee, range(160))
    assert [case for case in RARE + ADDED if met[case] < 2] == []


@pytest.mark.parametrize("seed", range(60))
def test_heuristic_plays_any_rules(seed):
    check_that_heuristic_plays(any_rules(seed))


def test_a_random_file_is_refused_with_its_key_or_played_to_the_end():
    played = 0
    for seed in range(150):
        try:
            rules = load_rules(random_file(seed))
        except RulesError as error:
            key = str(error).split(": ")[1].replace(",", ".").partition(".")[0]
            assert key in golf_env.Rules.model_fields
        else:
            played += 1
            check_against_the_referee(rules, seed)
            check_that_heuristic_plays(rules)
    assert 40 < played < 110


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
    assert "swapped" in check_that_nothing_leaks(load_rules(variant), 0)


def test_swapping_unseen_cards_changes_nothing_under_any_rules():
    met = tally(check_that_nothing_leaks, range(100))
    assert met["swapped"] > 70
    assert [case for case in RARE if not met[case] and not case.startswith("tie")] == []


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_seat_is_told_the_same_all_deal_long_whatever_the_cards_that_it_never_saw(variant):
    rules = load_rules(variant)
    deal, seat, agent = Deal(rules, 1), 1, "player_1"
    [cards] = deal.referee.shuffles
    for _ in deal:
        unseen, moves = [at for at, card in enumerate(cards) if seat not in card.seen_by], deal.state.moves
        if len(moves) == 20:
            break
    deck = [card.rank for card in cards]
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


@pytest.mark.slow
@pytest.mark.parametrize("draw", [random_rules, any_rules])
def test_many_more_random_rules_play_as_the_referee_does(draw):
    for seed in range(200, 1200):
        rules = draw(seed)
        check_against_the_referee(rules, seed)
        check_that_heuristic_plays(rules)
        check_that_nothing_leaks(rules, seed)
