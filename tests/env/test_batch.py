import copy
import pickle

import numpy as np
import pytest

import golf_agents
import golf_env
from golf_env import GolfError, IllegalMoveError
from golf_env.observers.raw import PHASES


def run(batch, steps):
    return [batch.step(batch.random_actions()) for _ in range(steps)]


def assert_same(first, second):
    for one, other in zip(first, second, strict=True):
        for name in one._fields:
            np.testing.assert_array_equal(getattr(one, name), getattr(other, name), name)


def started(rules="classic4", tables=16, seed=0, **options):
    batch = golf_env.batch(rules, tables, seed, **options)
    batch.reset()
    return batch


@pytest.mark.parametrize("episode", ["deal", "match"])
@pytest.mark.parametrize("variant", golf_env.VARIANTS)
def test_a_batch_plays_as_the_single_table_does(variant, episode):
    options = {"episode": episode, "deals": 2}
    batch, env = golf_env.batch(variant, 3, seed=5, **options), golf_env.env(variant, **options)
    step = batch.reset()
    env.reset(seed=5)
    for _ in range(2):
        while True:
            seen = env.observe(env.agent_selection)
            assert env.agent_selection == f"player_{step.seat[0]}"
            np.testing.assert_allclose(step.observation[0], seen["observation"], atol=1e-5)
            np.testing.assert_array_equal(step.action_mask[0], seen["action_mask"])
            actions = batch.random_actions()
            step = batch.step(actions)
            env.step(actions[0])
            assert step.rewards[0] == pytest.approx(list(env.rewards.values()), abs=1e-4)
            assert step.terminated[0] == all(env.terminations.values())
            if step.terminated[0]:
                break
        env.reset()


@pytest.mark.parametrize(("tables", "threads"), [(2, 5), (33, 3), (3001, 2)])
def test_threads_do_not_change_the_results(tables, threads):
    assert_same(run(started(tables=tables), 60), run(started(tables=tables, threads=threads), 60))


def test_a_seed_repeats_and_another_differs():
    batch = started(seed=1)
    first = run(batch, 20)
    batch.reset(seed=1)
    assert_same(first, run(batch, 20))
    assert not np.array_equal(first[0].observation, run(started(seed=2), 1)[0].observation)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_in_mid_deal_goes_on_alike_and_apart(clone):
    batch = started(threads=2)
    run(batch, 5)
    twin = clone(batch)
    assert_same(run(batch, 30), run(twin, 30))


@pytest.mark.parametrize("wrong", [-1, 0, 63, 2**40])
def test_an_illegal_action_names_its_table_and_changes_no_table(wrong):
    batch, twin = started(), started()
    actions = batch.random_actions()
    twin.random_actions()
    actions[7] = wrong
    with pytest.raises(IllegalMoveError, match=r"at table 7; the legal ones are: 8 \(take 0\)"):
        batch.step(actions)
    assert_same(run(batch, 5), run(twin, 5))


def test_arrays_are_reused_only_when_asked():
    first, second = run(started(), 2)
    assert not any(np.shares_memory(one, other) for one, other in zip(first, second, strict=True))
    first, second = run(started(shared_buffers=True), 2)
    assert first.observation is second.observation


def test_the_round_limit_is_reported_once():
    batch = started("knock4", max_rounds=1)
    passes = np.full(16, golf_env.env("knock4").action_of("pass"))
    steps = [batch.step(passes) for _ in range(3)]
    assert [step.hit_limit.all() for step in steps] == [False, True, False]
    assert [step.terminated.all() for step in steps] == [False, True, False]


def test_every_card_is_equally_likely_on_top():
    step = golf_env.batch("classic4", 13_000, seed=0).reset()
    offers = [name.startswith("ranks") and "offer" in name for name in golf_env.observation_names("classic4")]
    counts = step.observation[:, offers].sum(axis=0)
    assert ((counts - 1000) ** 2 / 1000).sum() < 32.9  # Chi-squared with 12 degrees of freedom, at 99.9%.


def test_an_observation_has_the_expected_sums_and_gains():
    env = golf_env.env("knock4")
    dealt = ["5", "5", "9", "2", "7", "7", "K", "K", "4"]
    deck = [rank for rank in env.rules.ranks for _ in range(4 - dealt.count(rank))]
    env.reset(options={"deck": dealt + deck})
    seen = dict(
        zip(golf_env.observation_names("knock4"), env.observe("player_0")["observation"], strict=True)
    )
    deviation, mean = np.std([*range(1, 11), 10, 10, 10]), (340 - 9 - 2 - 4) / 49
    assert seen["deal.mean"] * deviation == pytest.approx(mean)
    assert seen["seats[0].sum"] * deviation * 6 == pytest.approx(11 + 2 * mean)
    assert seen["seats[1].sum"] * deviation * 2 == pytest.approx(2 * mean - 11, rel=1e-5)
    gains = [seen[f"own[{slot}].gain"] * deviation for slot in range(4)]
    assert gains == pytest.approx([mean - 4, mean - 4, 5, -2], rel=1e-5)
    assert seen["next[2].gain"] * deviation == pytest.approx(mean - 4, rel=1e-5)
    assert seen["ranks[1].unseen"] == pytest.approx(10 * 3 / 49)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tables": 0}, "tables: 0"),
        ({"tables": 10**9}, "from 1 to"),
        ({"seed": -1}, "seed: -1"),
        ({"threads": 0}, "threads: 0"),
        ({"reward": "margins"}, "did you mean 'margin'"),
        ({"episode": "game"}, "episode: 'game'"),
        ({"episode": "match", "deals": None, "time_limit": 5}, "keeps no clock"),
        ({"table_sizes": [2, 3]}, "one for each of the 1024 tables"),
        ({"tables": 2, "table_sizes": [2, 40]}, "table_sizes: 40 is not one of 2, 3"),
        ({"tables": 2, "table_sizes": [2, 2.5]}, "table_sizes: 2.5"),
        ({"tables": 2, "least_views": [0, 0.1]}, "least_views: 0.1 is not one of False, True"),
        ({"device": "gpu"}, "device: 'gpu'"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(GolfError, match=message):
        golf_env.batch("knock4", **options)


def test_a_step_needs_a_reset_and_an_integer_for_each_table():
    with pytest.raises(GolfError, match="reset"):
        golf_env.batch("knock4", 2).step([0, 0])
    for actions in ([8], [8.0, 8.0], [[8, 8]]):
        with pytest.raises(GolfError, match="give 2 integers"):
            started(tables=2).step(actions)


def test_each_table_plays_as_one_of_its_own_size():
    sizes = [2, 4, 3]
    mixed = started("cabo", 3, table_sizes=sizes)
    alone = [started("cabo", 3, players=players) for players in sizes]
    paid = 0
    for _ in range(200):
        step = mixed.step(mixed.random_actions())
        paid += step.rewards.any(axis=1)
        for row, (players, batch) in enumerate(zip(sizes, alone, strict=True)):
            own, state = batch.step(batch.random_actions()), batch.state()[row]
            np.testing.assert_array_equal(step.observation[row], own.observation[row])
            assert step.rewards[row].tolist() == own.rewards[row].tolist() + [0] * (4 - players)
            empty = [[-1] * 4] * (4 - players)
            assert mixed.hidden_cards()[row].tolist() == batch.hidden_cards()[row].tolist() + empty
            assert mixed.state()[row].tolist() == state.tolist() + [0] * (
                len(state) // players * (4 - players)
            )
    assert paid.all()


@pytest.mark.parametrize("observation", ["features", "raw"])
def test_a_least_view_table_observes_no_round_no_buried_discard_and_no_history(observation):
    least = np.arange(16) % 2 == 1
    batch = started("classic6", observation=observation, least_views=least)
    step, whole = run(batch, 20)[-1], run(started("classic6", observation=observation), 20)[-1]
    sights = batch.matches.sights(batch.matches.rows, least=least)
    np.testing.assert_allclose(step.observation, batch.observer.of_sights(sights)["observation"], atol=1e-5)
    assert (step.observation != whole.observation).any(axis=1).tolist() == least.tolist()
    if observation == "raw":
        np.testing.assert_array_equal(step.history, whole.history * ~least[:, None, None])


def test_observing_makes_no_move_and_pays_nothing():
    batch = started("knock4", max_rounds=1, others_score_hand=True, shared_buffers=True)
    passes = np.full(16, golf_env.env("knock4").action_of("pass"))
    batch.step(passes)
    step = copy.deepcopy(batch.step(passes))
    assert step.rewards.any()
    zeros = {name: getattr(step, name) * 0 for name in ("rewards", "terminated", "hit_limit")}
    assert_same([batch.observe()], [step._replace(**zeros)])


@pytest.mark.parametrize("variant", ["skyjo", "cabo"])
def test_the_rounds_phases_views_and_secrets_are_the_single_tables(variant):
    batch, env = started(variant, 2, seed=5, record=True), golf_env.env(variant)
    env.reset(seed=5)
    for _ in range(400):
        view, table = env.view(env.agent_selection), env._tables
        assert batch.decisions([0]).view(0) == view
        assert (batch.rounds()[0], PHASES[batch.phases()[0]]) == (view["round"], view["phase"])
        np.testing.assert_array_equal(batch.state()[0], env.state())
        players, ranks, slots = env.rules.players, len(env.rules.ranks), env.rules.slots
        one_hot = env.state().reshape(players, -1)[:, -slots * ranks :].reshape(players, slots, ranks)
        cards = np.where(one_hot.any(axis=2), one_hot.argmax(axis=2), -1)
        np.testing.assert_array_equal(batch.hidden_cards()[0], np.roll(cards, -table.public["mover"][0], 0))
        actions = batch.random_actions()
        env.reset() if batch.step(actions).terminated[0] else env.step(actions[0])
    assert (batch.hidden_cards().dtype, batch.state().dtype) == (np.int8, np.float32)


def test_a_recording_batch_keeps_a_deal_of_any_length():
    batch, env = started("knock4", 1, record=True, max_rounds=200), golf_env.env("knock4", max_rounds=200)
    env.reset(seed=0)
    for _ in range(300):
        batch.step([env.action_of("pass")])
        env.step(env.action_of("pass"))
    assert batch.decisions([0]).view(0) == env.view("player_0")


@pytest.mark.parametrize("observation", ["features", "raw", "table"])
def test_only_the_calls_for_a_critic_change_with_cards_that_the_mover_has_not_seen(observation):
    batch, twin = (started("classic6", observation=observation, record=True) for _ in range(2))
    run(batch, 9)
    arrays, rows = batch.state_dict(), np.arange(16)
    unseen = arrays["tables.public.hands.seen_by"] >> batch.observe().seat[:, None, None] & 1 == 0
    arrays["tables.cards"][unseen] = (arrays["tables.cards"][unseen] + 1) % 13
    twin.load_state_dict(arrays)
    assert_same([batch.observe()], [twin.observe()])
    ours, theirs = batch.decisions(rows), twin.decisions(rows)
    assert ours.sights.tobytes() == theirs.sights.tobytes()
    assert [ours.view(row) for row in rows] == [theirs.view(row) for row in rows]
    assert (batch.hidden_cards() != twin.hidden_cards()).any(axis=(1, 2)).all()
    assert (batch.state() != twin.state()).any(axis=1).all()


def test_a_bot_chooses_for_some_tables():
    batch, bot = started(), golf_agents.load("heuristic", "classic4")
    for _ in range(20):
        actions = batch.random_actions()
        actions[[3, 5]] = bot.choose(batch.decisions([3, 5]))
        batch.step(actions)
    assert len(batch.decisions([])) == 0
    for rows, message in [([16], "no table 16"), ([-1], "no table -1"), ([True], "table numbers")]:
        with pytest.raises(GolfError, match=message):
            batch.decisions(rows)


@pytest.mark.parametrize("options", [{}, {"observation": "raw", "episode": "match"}, {"record": True}])
def test_a_batch_goes_on_exactly_from_a_state_dict(options):
    batch, twin = started("cabo", **options), golf_env.batch("cabo", 16, **options)
    run(batch, 30)
    arrays, ahead = batch.state_dict(), [batch.observe(), *run(batch, 60)]
    twin.load_state_dict(arrays)
    assert_same(ahead, [twin.observe(), *run(twin, 60)])
    np.testing.assert_equal(twin.state_dict(), batch.state_dict())


@pytest.mark.parametrize(
    "options",
    [{"tables": 8}, {"rules": "classic6"}, {"players": 5}, {"observation": "raw"}, {"record": True}],
)
def test_the_state_dict_of_another_kind_of_batch_is_refused(options):
    with pytest.raises(GolfError, match="same rules and keywords"):
        started().load_state_dict(started(**options).state_dict())


def test_a_view_or_a_longer_history_needs_a_recording_batch():
    decisions = started(observation="raw", history_length=4).decisions([0])
    assert decisions.history(4).shape == (1, 4, 5)
    for ask, argument in [(decisions.view, 0), (decisions.history, 5)]:
        with pytest.raises(GolfError, match="give record=True"):
            ask(argument)
