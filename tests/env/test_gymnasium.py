"""One seat as a Gymnasium environment."""

import copy
import inspect
import os
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import golf_agents
import golf_env
from golf_agents.bots.random import RandomBot
from golf_env import VARIANTS, GolfError


class Knocker(RandomBot):
    """Knocks at its first turn of knock4."""

    closed = False

    def __init__(self):
        super().__init__(golf_env.load_rules("knock4"))

    def choose(self, decisions):
        return np.full(len(decisions), 19)

    def close(self):
        self.closed = True


def play_on(env):
    """The steps of the rest of the episode, by the second legal move where there is one."""
    steps = []
    while not steps or not steps[-1][2]:
        steps.append(env.step(env.get_wrapper_attr("action_masks")().nonzero()[0][:2][-1]))
    return steps


def returns_from_seed_zero():
    env = golf_env.gym_env("classic6", ["random", "heuristic"])
    resets = (env.reset(seed=seed) for seed in (0, None, None, None, None))
    return [(info["seat"], info["opponent"], play_on(env)[-1][1]) for _, info in resets]


@pytest.mark.filterwarnings("error", "ignore::golf_env.IllegalMoveWarning")
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_passes_gymnasiums_checker(variant):
    env = gymnasium.make(f"golf/{variant}-v1").unwrapped
    assert env.rules.base == variant
    check_env(env)


@pytest.mark.parametrize("episode", ["deal", "match"])
@pytest.mark.parametrize("seat", [0, 1, 2])
@pytest.mark.parametrize("variant", ["knock4", "eight"])
def test_the_learner_is_paid_what_its_seat_gets_at_the_same_pettingzoo_table(variant, seat, episode):
    options = {"players": 3, "episode": episode, "deals": 5}
    env, table = golf_env.gym_env(variant, seat=seat, **options), golf_env.env(variant, **options)
    bot = golf_agents.load("heuristic", env.rules)
    env.reset(seed=seat)
    table.reset(seed=seat)
    steps, paid = play_on(env), 0
    for agent in table.agent_iter():
        seen, reward, terminated, _, info = table.last()
        if agent != f"player_{seat}":
            table.step(None if terminated else table.action_of(bot.move(table.view(agent))))
            continue
        paid += reward
        if terminated:
            assert info.items() <= steps[-1][4].items()
            assert np.array_equal(seen["observation"], steps[-1][0]["observation"])
        table.step(None if terminated else seen["action_mask"].nonzero()[0][:2][-1])
    assert sum(step[1] for step in steps) == pytest.approx(paid, abs=1e-4)


def test_seats_and_opponents_are_drawn_evenly_and_apart():
    _, infos = golf_env.vector_env("classic6", 4000, opponent=["random", "heuristic"]).reset(seed=0)
    assert np.bincount(infos["seat"] * 2 + infos["opponent"]) == pytest.approx([500] * 8, rel=0.15)


def test_each_table_plays_the_opponent_that_its_info_names():
    env = golf_env.vector_env("knock4", 64, opponent=[Knocker(), "random"], seat=1)
    _, infos = env.reset(seed=0)
    knocked = env.action_masks().sum(axis=1) == 1
    assert knocked[infos["opponent"] == 0].all()
    assert not knocked[infos["opponent"] == 1].all()


def test_a_deal_that_ends_before_the_learner_moves_takes_one_skip_that_pays_it():
    env = golf_env.gym_env("knock4", Knocker(), seat=1, illegal="raise")
    for seed in range(10):
        seen, _ = env.reset(seed=seed)
        assert [env.move_of(action) for action in seen["action_mask"].nonzero()[0]] == ["skip"]
        theirs, ours = (golf_env.score("knock4", [s["card"] for s in hand]) for hand in env.view()["hands"])
        expected = theirs - ours if theirs <= ours else theirs
        assert env.step(env.action_of("skip"))[1:4] == (expected, True, False)


def test_deals_without_a_move_bias_no_mean():
    """Equal players come out level. Without the deals where seat 0 knocked, the learner would lose."""
    env = golf_env.vector_env("knock4", 4000, opponent=Knocker(), illegal="raise")
    env.reset(seed=0)
    _, rewards, terminated, _, infos = env.step(env.action_masks()[:, 19:].argmax(axis=1) + 19)
    assert terminated.all()
    assert rewards[infos["seat"] == 0].mean() < -5
    assert abs(rewards.mean()) < 3 * rewards.std() / len(rewards) ** 0.5


def test_a_match_pays_the_deals_in_which_the_learner_never_moved():
    env = golf_env.gym_env("knock4", Knocker(), seat=1, episode="match", starter="fixed")
    env.reset(seed=0)
    ((_, reward, *_),) = play_on(env)
    assert reward == env.view()["totals"][0] != 0


def test_a_seed_and_unseeded_resets_repeat_in_another_process():
    script = f"import golf_env\n{inspect.getsource(play_on)}{inspect.getsource(returns_from_seed_zero)}"
    command = [sys.executable, "-c", f"{script}print(returns_from_seed_zero())"]
    printed = subprocess.check_output(command, text=True, env={**os.environ, "PYTHONHASHSEED": "1"})
    assert printed.strip() == str(returns_from_seed_zero())
    assert len(set(returns_from_seed_zero())) == 5


def test_the_cards_and_seats_do_not_depend_on_the_opponent():
    def hands(opponent):
        env = golf_env.gym_env("knock4", opponent)
        for seed in (0, *[None] * 9):
            _, info = env.reset(seed=seed)
            yield info["seat"], [slot["card"] for slot in env.view()["hands"][info["seat"]][2:]]
            play_on(env)

    assert list(hands("random")) == list(hands("heuristic"))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_deal_has_its_own_cards_and_its_own_bots(duplicate):
    env = golf_env.gym_env("classic6", "random", episode="match", deals=2)
    env.reset(seed=0)
    for _ in range(4):
        env.step(env.action_masks().argmax())
    twin, view = duplicate(env), env.view()
    rest = play_on(twin)
    assert env.view() == view
    assert data_equivalence(play_on(env), rest, exact=True)


def test_masks_survive_wrappers():
    env = gymnasium.make("golf/locked6-v1", illegal="raise", render_mode="rgb_array_list", max_rounds=3)
    env = gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.wrappers.FlattenObservation(env))
    env.reset(seed=0)
    steps = play_on(env)
    assert steps[-1][4]["episode"]["r"] == steps[-1][1]
    assert len(env.render()) == len(steps) + 1


def test_a_time_limit_ends_a_match_between_deals():
    env = golf_env.gym_env("locked6", episode="match", deals=None, time_limit=60)
    tables = env._solo.tables
    tables.clock = lambda: 25 * int(tables.match["deal"][0])
    env.reset(seed=0)
    steps = play_on(env)
    assert len({step[4]["total"] for step in steps}) == 1 + 3


def test_a_finished_episode_takes_no_more_steps():
    env = golf_env.gym_env("knock4")
    with pytest.raises(GolfError, match=r"call reset\(\)"):
        env.step(18)
    env.reset(seed=0)
    play_on(env)
    with pytest.raises(GolfError, match=r"call reset\(\)"):
        env.step(20)


def test_a_bot_given_as_an_object_is_left_open():
    bot = Knocker()
    golf_env.gym_env("knock4", bot).close()
    assert not bot.closed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponent": "huristic"}, "heuristic"),
        ({"opponent": []}, "pool is empty"),
        ({"opponent": None}, "is no bot"),
        ({"seat": 2}, "seat: give 0 to 1"),
        ({"illegal": "penalise"}, "did you mean 'penalize'"),
        ({"render_mode": "rgb"}, "rgb_array"),
        ({"render_view": 2}, "render_view"),
    ],
)
def test_a_wrong_keyword_is_named_with_its_fix(options, message):
    with pytest.raises(GolfError, match=message):
        golf_env.gym_env("knock4", **options)
