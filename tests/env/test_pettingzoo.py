"""The PettingZoo environment: its conformance, rewards, seeds and copies."""

import copy
import pickle

import numpy as np
import pettingzoo
import pytest
from gymnasium.spaces import Discrete
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import api_test, render_test, seed_test
from pettingzoo.utils import wrappers

import golf_env
from golf_env import VARIANTS, GolfError, IllegalMoveError

# api_test finds fault with a dict of observation and mask, and with the empty mask of a finished seat.
pytestmark = pytest.mark.filterwarnings("ignore:::pettingzoo.test.api_test")


def play_on(env, seed=0):
    """Random moves to the episode's end. Yields each agent with what `last` gave it, before it acts."""
    random = np.random.default_rng(seed)
    for agent in env.agent_iter():
        last = env.last()
        yield agent, *last
        env.step(None if last[2] else random.choice(np.flatnonzero(last[0]["action_mask"])))


def deck_with(*first):
    deck = [rank for rank in golf_env.load_rules("knock4").ranks for _ in range(4)]
    for card in first:
        deck.remove(card)
    return [*first, *deck]


@pytest.mark.parametrize("episode", ["deal", "match"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_passes_pettingzoos_checks(variant, episode):
    def make():
        return pettingzoo.make("aec", f"golf/{variant}-v1", episode=episode, deals=2)

    assert make().unwrapped.rules.base == variant
    api_test(make(), num_cycles=200)
    seed_test(make, num_cycles=50)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_fullest_table_passes_the_api_test_inside_pettingzoos_wrappers(variant):
    env = golf_env.env(variant, players=golf_env.load_rules(variant).player_counts[-1])
    api_test(wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(env)), num_cycles=100)


def test_every_render_mode_passes_pettingzoos_check():
    def make(render_mode):
        return golf_env.env("classic6", render_mode=render_mode)

    render_test(make)


@pytest.mark.parametrize(
    ("reward", "expected"), [("margin", [-18, 36, -18]), ("points", [0, 36, 0]), ("win", [0, 1, 0])]
)
def test_a_knock_pays_each_seat_its_own_reward(reward, expected):
    env = golf_env.env("knock4", players=3, reward=reward)
    env.reset(options={"deck": deck_with(*"KKKKAAAA5555")})
    env.step(env.action_of("pass"))
    env.step(env.action_of("knock"))
    assert env.scores == [0, -36, 0]
    assert list(env.rewards.values()) == expected
    paid = {agent: reward for agent, _, reward, *_ in play_on(env)}
    assert [paid[agent] for agent in env.possible_agents] == expected


@pytest.mark.parametrize("variant", ["knock6", "classic6", "eight"])
def test_last_and_rewards_sum_to_a_seats_own_margin_over_a_match(variant):
    env = golf_env.env(variant, players=3, episode="match", deals=4)
    env.reset(seed=1)
    by_last, by_rewards = (dict.fromkeys(env.agents, 0.0) for _ in range(2))
    movers = []
    for agent, _, reward, *_ in play_on(env):
        movers.append(agent)
        by_last[agent] += reward
        for seat, paid in env.rewards.items():
            by_rewards[seat] += paid
    assert any(map(str.__eq__, movers, movers[1:]))
    margins = [(sum(env.totals) - own) / 2 - own for own in env.totals]
    assert list(by_last.values()) == pytest.approx(margins)
    assert list(by_rewards.values()) == pytest.approx(margins)


def test_all_seats_terminate_together_at_the_round_limit():
    env = golf_env.env("knock4", players=3, max_rounds=1)
    env.reset(seed=0)
    for _ in range(3):
        assert not any(env.terminations.values())
        env.step(env.action_of("pass"))
    assert all(env.terminations.values())
    assert not any(env.truncations.values())
    assert [info["hit_limit"] for info in env.infos.values()] == [1, 1, 1]


def test_every_seat_is_observed_with_equal_spaces_and_fixed_numeric_infos():
    env = golf_env.env("locked6", episode="match", deals=2)
    env.reset(seed=0)
    space, keys = env.observation_space("player_0"), env.infos["player_0"].keys()
    assert all(env.observation_space(agent) == space for agent in env.agents)
    for mover, _, _, terminated, _, info in play_on(env):
        assert info.keys() == keys
        assert {type(value) for value in info.values()} == {int}
        for agent in env.possible_agents:
            seen = env.observe(agent)
            assert seen in space
            assert seen["action_mask"].any() == (agent == mover and not terminated)


@pytest.mark.parametrize("action", [0, -1, 21, 2**70, 1.5, None, "pass"])
def test_an_illegal_move_lists_the_legal_ones_and_changes_nothing(action):
    env = golf_env.env("knock4")
    env.reset(seed=0)
    untouched = copy.deepcopy(env)
    with pytest.raises(IllegalMoveError, match=r"8 \(take 0\).*18 \(pass\), 19 \(knock\)"):
        env.step(action)
    assert env.view("player_0") == untouched.view("player_0")
    assert data_equivalence(list(play_on(env)), list(play_on(untouched)), exact=True)


@pytest.mark.parametrize("call", ["last", "agent_iter", "state", "render"])
def test_nothing_works_before_the_first_reset(call):
    with pytest.raises(GolfError, match=r"call reset\(\)"):
        getattr(golf_env.env("knock4", render_mode="ansi"), call)()


def test_the_next_deal_does_not_depend_on_how_this_one_was_played():
    states = []
    for moves in range(2):
        env = golf_env.env("classic6")
        env.reset(seed=0)
        first = env.state()
        list(play_on(env, moves))
        env.reset()
        states.append(env.state())
    assert np.array_equal(*states)
    assert not np.array_equal(first, states[0])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_deal_continues_identically_and_independently(duplicate):
    env = golf_env.env("classic6", episode="match", deals=2)
    env.reset(seed=0)
    for _ in zip(range(15), play_on(env), strict=False):
        pass
    twin, view = duplicate(env), env.view("player_0")
    rest = list(play_on(twin))
    assert env.view("player_0") == view
    assert data_equivalence(list(play_on(env)), rest, exact=True)


def test_a_later_step_never_overwrites_what_was_returned():
    env = golf_env.env("classic6")
    env.reset(seed=0)
    kept, copies = zip(*((step, copy.deepcopy(step)) for step in play_on(env)), strict=True)
    assert data_equivalence(kept, copies, exact=True)


def test_the_state_has_each_seats_observation_and_its_hidden_cards():
    env = golf_env.env("knock4")
    env.reset(options={"deck": deck_with(*"A2345678")})
    assert env.state() in env.state_space
    for agent, row, ranks in zip(env.agents, env.state().reshape(2, -1), ("A234", "5678"), strict=True):
        seen = env.observe(agent)["observation"]
        assert np.array_equal(row[: len(seen)], seen)
        assert "".join(env.rules.ranks[rank] for rank in row[len(seen) :].reshape(4, -1).argmax(1)) == ranks


def test_the_action_space_samples_as_gymnasiums_does():
    ours, theirs = golf_env.env("knock4").action_space("player_0"), Discrete(21, seed=0)
    ours.seed(0)
    masks = [None, np.zeros(21, np.int8), *np.random.default_rng(0).integers(0, 2, (200, 21), np.int8)]
    assert ours == theirs
    assert data_equivalence([*map(ours.sample, masks)], [*map(theirs.sample, masks)], exact=True)
    with pytest.raises(AssertionError, match="0 or 1"):
        ours.sample(np.full(21, 2, np.int8))
