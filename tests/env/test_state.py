import copy
import pickle
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chisquare

import golf_env
from deals import MANY_RULES, RESHUFFLING, played_out, states_of, views
from frontends import least, short, without
from golf_env import GolfError, IllegalMoveError, State, ViewError, new_state, state_from_view

many_rules = pytest.mark.parametrize("rules", MANY_RULES, ids=lambda rules: rules.base)


@pytest.mark.parametrize("variant", golf_env.VARIANTS)
def test_a_state_is_the_deal_that_the_environment_makes_of_the_seed(variant):
    state, env = new_state(variant, seed=4, players=3), golf_env.env(variant, players=3)
    env.reset(seed=4)
    assert state.scores is state.margins is None
    for move in played_out(state.clone(), 0).moves:
        agent = f"player_{state.seat}"
        assert (agent, state.view(state.seat)) == (env.agent_selection, env.view(agent))
        np.testing.assert_equal(state.observation(state.seat), env.observe(agent))
        assert views(env.snapshot()) == views(state)
        state.play(move)
        env.step(state.action_of(move))
    assert (state.scores, state.margins, state.legal) == (
        env.scores,
        pytest.approx([*env.rewards.values()]),
        [],
    )


def test_a_snapshot_keeps_the_match_for_its_views_but_not_in_its_key():
    env = golf_env.env("knock4", episode="match")
    env.reset(seed=0)
    env.step(env.action_of("knock"))
    state = env.snapshot()
    assert (state.seat, state.view(1)) == (1, env.view("player_1"))
    assert any(state.view(1)["totals"])
    assert state.key(1) == State.replay("knock4", state.cards).key(1)
    assert state.resample(1, 0).view(1) == state_from_view(state.view(1), 0).view(1) == state.view(1)


@many_rules
def test_a_clone_has_the_same_future_and_a_life_of_its_own(rules):
    for state in states_of(rules, every=40):
        before = views(state)
        twins = [state.clone(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
        futures = [views(played_out(twin, 1)) for twin in twins]
        assert views(state) == before
        assert futures == [views(played_out(state, 1))] * 3


@many_rules
def test_a_resampled_state_keeps_what_the_seat_saw_and_depends_on_no_secret(rules):
    for index, state in enumerate(states_of(rules, every=7)):
        seat = index % rules.players
        other = state.resample(seat, seed=1)
        assert (other.key(seat), other.view(seat)) == (state.key(seat), state.view(seat))
        assert views(State.replay(rules, other.cards, other.moves)) == views(other)
        first, second = state.resample(seat, seed=2), other.resample(seat, seed=2)
        assert played_out(first, 0).cards == played_out(second, 0).cards


@many_rules
def test_a_whole_view_of_any_seat_gives_its_key(rules):
    for index, state in enumerate(states_of(rules, seed=1, every=5)):
        for seat in {state.seat, index % rules.players}:
            made = state_from_view(state.view(seat), seed=index)
            assert (made.key(seat), made.view(seat)) == (state.key(seat), state.view(seat))
            assert made.cards == state.resample(seat, seed=index).cards


@many_rules
def test_a_least_view_gives_a_deal_that_agrees_with_it_and_can_be_played_out(rules):
    for state in states_of(rules, seed=2, every=11):
        if not state.is_over:
            view = least(state.view(state.seat)) | {"stock": state.view(0)["stock"]}
            made = state_from_view(view, seed=0)
            again = made.resample(made.seat, seed=1)
            assert again.key(made.seat) == made.key(made.seat)
            assert without(least(again.view(made.seat)), "buried") == without(view, "stock", "buried")
            assert made.view(made.seat)["stock"] == view["stock"]
            assert sum(played_out(again, 0).margins) == pytest.approx(0)


def test_the_keys_of_a_least_views_state_hold_each_seats_own_secrets_only():
    def keys(card):
        view = {
            "rules": "classic4",
            "seat": 0,
            "hands": [[None, None, card, "2"], [None] * 4],
            "discards": ["9"],
        }
        state = state_from_view(view, seed=0)
        return state.key(0), state.key(1).partition(":")[2][:32]

    assert [first == second for first, second in zip(keys("A"), keys("K"), strict=True)] == [False, True]


def test_a_view_without_rules_needs_them():
    view = without(short(new_state("classic6", 0).view(0)), "rules")
    assert state_from_view(view, rules="classic6").legal == view["legal"]
    with pytest.raises(ViewError, match="rules: missing"):
        state_from_view(view)


def test_a_key_tells_apart_what_was_seen_and_in_which_order():
    def key(cards, *moves, seat=0):
        return State.replay(golf_env.load_rules("knock6"), cards.split(), moves).key(seat)

    cards = "A 2 3 4 5 6 7 8 9 10 J Q K"
    assert key(cards, "peek 0", "peek 1") == key("A 2 K K K 3 Q Q Q Q J J K", "peek 0", "peek 1")
    assert key(cards, "peek 0", "peek 1") != key(cards, "peek 1", "peek 0")
    assert key(cards, "peek 0") != key("2" + cards[1:], "peek 0")
    assert key(cards, "peek 0", seat=1) == key("2" + cards[1:], "peek 0", seat=1)


def test_resampling_is_even_among_the_deals_that_agree_with_the_seat():
    state = State.replay(
        golf_env.load_rules("knock4", deck=dict.fromkeys("3456789JQK", 0) | {"10": 3}),
        ["A", "2", "A", "A", None, None, None, None, "2"],
    )
    draws = 4000
    counts = Counter()
    for seed in range(draws):
        other = state.resample(0, seed)
        other.play("pass")
        counts[other.cards[0], other.cards[6], other.cards[-1]] += 1
    cards = ["A"] * 2 + ["2"] * 3 + ["10"] * 3
    ways = Counter(permutations(cards, 3))
    assert counts.keys() == ways.keys()
    assert (
        chisquare([counts[each] for each in ways], [n * draws / ways.total() for n in ways.values()]).pvalue
        > 0.001
    )


def test_a_card_drawn_after_a_reshuffle_is_any_of_the_reshuffled_ones_alike():
    state = next(
        state
        for state in states_of(RESHUFFLING[0], seed=3)
        if [event.kind for event in state.events(0)[-2:]] == ["restocked", "draw"]
    )
    shuffled = Counter(state.next_cards) + Counter(state.cards[-1:])
    watcher = (state.seat + 1) % 3
    counts = Counter(state.resample(watcher, seed).cards[-1] for seed in range(2000))
    assert counts.keys() == shuffled.keys()
    expected = [2000 * shuffled[rank] / shuffled.total() for rank in counts]
    assert chisquare(list(counts.values()), expected).pvalue > 0.001


def test_a_draw_can_be_told_its_card():
    state = new_state("classic4", 0)
    rank = next(iter(state.next_cards))
    state.play("draw", card=rank)
    assert state.view(0)["drawn"] == rank
    with pytest.raises(IllegalMoveError, match="cannot bring"):
        state.play("discard", card=rank)


@pytest.mark.parametrize("move", ["place 0", "take 9", 99, None])
def test_an_illegal_move_changes_nothing(move):
    state = new_state("classic4", 0)
    with pytest.raises(IllegalMoveError):
        state.play(move)
    assert views(state) == views(new_state("classic4", 0))


@pytest.mark.parametrize("seat", [-1, 4, "0", None])
def test_a_seat_that_is_not_at_the_table_is_refused(seat):
    state = new_state("classic4", 0)
    for method in (state.view, state.key, state.observation, state.resample):
        with pytest.raises(GolfError, match="seat"):
            method(seat)
