import numpy as np
import pytest

import golf_env
from deals import MANY_RULES, played_out, states_of
from golf_env import GolfError, State, load_rules
from golf_env.events import KINDS
from golf_env.observers import observer_for

many_rules = pytest.mark.parametrize("rules", MANY_RULES, ids=lambda rules: rules.base)


def named(state, seat, layout):
    numbers = state.observation(seat, layout)["observation"].tolist()
    return dict(zip(golf_env.observation_names(state.rules, layout), numbers, strict=True))


def test_the_match_block_has_the_lead_in_the_totals_and_the_deals_left():
    state = golf_env.new_state("classic4", 0, players=3).in_match([10, 40, 4], 5)
    deviation = np.std([*range(11), 10, 10])
    numbers = named(state, 0, "features")
    assert numbers["match.lead"] == pytest.approx(np.tanh((22 - 10) / deviation / 10))
    assert numbers["match.lead_over_best"] == pytest.approx(np.tanh((4 - 10) / deviation / 10))
    assert numbers["match.deals_left"] == 0.5


def test_layout_2_begins_with_layout_1():
    for state in states_of(load_rules("knock9"), every=9):
        first = state.observation(0, "features-1")["observation"]
        np.testing.assert_allclose(
            state.observation(0, "features-2")["observation"][: len(first)], first, atol=1e-5
        )


def test_layout_2_has_the_gain_of_clearing_a_column():
    cards = ["9", None, None, None, "9", *[None] * 19, "9"]
    state = State.replay(
        load_rules("skyjo", players=2), cards, ["flip 0", "flip 4", "flip 0", "flip 1"], starter=0
    )
    numbers, deviation = named(state, 0, "features"), np.repeat(range(-2, 13), [5, 10, 15, *[10] * 12]).std()
    assert numbers["columns[8].clear_gain"] == pytest.approx(18 / deviation + numbers["deal.mean"], rel=1e-4)
    assert [slot for slot in range(12) if numbers[f"columns[{slot}].clear_gain"]] == [8]


def test_layout_2_has_the_gains_of_a_set_and_of_a_swap_and_who_knows_a_card():
    state = State.replay(
        load_rules("cabo", players=2), ["9", "9", "1", "2", "3", "4", "5", "6", "4"], ["peek 0", "peek 1"] * 2
    )
    numbers, deviation = named(state, 0, "features"), np.repeat(range(14), [2, *[4] * 12, 2]).std()
    assert numbers["power.set_gain"] == pytest.approx((9 + 9 - 4) / deviation)
    assert numbers["power.swap_gain"] == pytest.approx(9 / deviation - numbers["deal.mean"], rel=1e-4)
    assert [numbers[f"secrets[{slot}].look_gain"] > 0 for slot in range(4)] == [False, False, True, True]
    assert [numbers[f"theirs[{slot}].owner_knows"] for slot in range(4)] == [1, 1, 0, 0]


def test_the_raw_observation_counts_seats_from_the_observer_and_hides_unseen_cards():
    cards = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "K"]
    state = State.replay(load_rules("classic4", players=2), cards, ["draw", "place 0"])
    numbers = named(state, 1, "raw")
    assert [numbers[f"seats[0].cards[{slot}]"] for slot in range(4)] == [0, 0, 7, 8]
    assert [numbers[f"seats[1].replaced[{slot}]"] for slot in range(4)] == [1, 0, 0, 0]
    assert (numbers["deal.top"], numbers["discards.9"], numbers["deal.mover"]) == (1, 1, 1)
    dealt, turned, draw, place = (KINDS.index(kind) + 1 for kind in ("dealt", "turned", "draw", "place"))
    assert state.observation(1, "raw", 6)["history"].tolist() == [
        [0, 0, 0, 0, 0],
        [dealt, 1, 3, 7, 0],
        [dealt, 1, 4, 8, 0],
        [turned, 0, 0, 9, 9],
        [draw, 2, 0, 0, 9],
        [place, 2, 1, 0, 1],
    ]
    assert state.observation(0, "raw", 1)["history"].tolist() == [[place, 1, 1, 13, 1]]


@many_rules
def test_no_layout_changes_with_the_cards_that_the_seat_has_not_seen(rules):
    for index, state in enumerate(states_of(rules, every=9)):
        seat = index % rules.players
        for layout in ("features-2", "raw", "table"):
            np.testing.assert_equal(
                state.resample(seat, 1).observation(seat, layout), state.observation(seat, layout)
            )


@many_rules
def test_a_long_history_tells_apart_just_what_the_key_does(rules):
    states = [
        played_out(golf_env.new_state(rules, 0), 0),
        *states_of(rules, most=40),
        *states_of(rules, 1, most=40),
    ]
    pairs = {(state.key(1), state.observation(1, "raw", 4096)["history"].tobytes()) for state in states}
    assert len(pairs) == len(dict(pairs)) == len({history for _, history in pairs})


@many_rules
def test_the_table_observation_is_the_raw_one_without_the_cards_that_must_be_remembered(rules):
    for index, state in enumerate(states_of(rules, every=7)):
        seat = index % rules.players
        expected = named(state, seat, "raw")
        for name in expected:
            is_face_down = ".cards[" in name and not expected[name.replace("cards", "face_up")]
            expected[name] *= not (is_face_down or name.startswith("discards"))
        assert named(state, seat, "table") == expected
        np.testing.assert_equal(*(state.observation(seat, name)["history"] for name in ("table", "raw")))


def test_under_table_a_card_that_was_looked_at_is_only_in_the_history():
    one, other = (
        State.replay("cabo", [first, *"23456789123", "4"], ["peek 0", "peek 1"] * 3).observation(0, "table")
        for first in ("1", "9")
    )
    np.testing.assert_equal(one["observation"], other["observation"])
    assert (one["history"] != other["history"]).sum() == 1


@pytest.mark.parametrize(
    ("variant", "layout"), [("knock4", "raw"), ("skyjo", "raw"), ("cabo", "raw"), ("cabo", "table")]
)
def test_every_environment_gives_the_same_observation_with_a_history(variant, layout):
    options = {"observation": layout, "history_length": 9}
    batch, env = golf_env.batch(variant, 1, seed=5, **options), golf_env.env(variant, **options)
    step = batch.reset()
    env.reset(seed=5)
    for _ in range(400):
        seen = env.observe(env.agent_selection)
        assert env.observation_space(env.agent_selection).contains(seen)
        np.testing.assert_equal({key: getattr(step, key)[0] for key in seen}, seen)
        actions = batch.random_actions()
        _, _, _, _, terminated, _ = step = batch.step(actions)
        env.reset() if terminated[0] else env.step(actions[0])
    gym = golf_env.gym_env(variant, "random", seat=1, **options)
    np.testing.assert_equal(gym.reset(seed=0)[0], gym.snapshot().observation(1, layout, 9))
    vector = golf_env.vector_env(variant, 2, opponent="random", **options)
    assert vector.observation_space.contains(vector.reset(seed=0)[0])


@pytest.mark.parametrize(
    ("rules", "arguments", "cause"),
    [
        ("knock4", ("rwa",), "did you mean 'raw'"),
        ("knock4", ("features-9",), "newer golf-env"),
        ("knock4", ("features", 8), "only `observation: raw`"),
        ("knock4", ("raw", -1), "history_length: -1"),
        ("knock4", ("raw", 10**6), "from 0 to 4096"),
        ("cabo", ("features-1",), "use features-2"),
    ],
)
def test_an_observation_that_cannot_be_is_refused(rules, arguments, cause):
    with pytest.raises(GolfError, match=cause):
        observer_for(load_rules(rules), *arguments)
