"""What the single-seat environments do when a learner ignores the mask."""

import numpy as np
import pytest

import golf_env
from golf_env import VARIANTS, IllegalMoveError, IllegalMoveWarning

HARSH = {"base": "classic6", "closer_penalty": 300, "closer_bonus": 200, "closer_doubled": True, "players": 2}


def test_an_illegal_move_warns_once_with_the_fix_and_is_counted():
    env = golf_env.gym_env("classic6")
    env.reset(seed=0)
    with pytest.warns(IllegalMoveWarning, match=r"action_masks\(\).*illegal=\"raise\"") as caught:
        counts = [env.step(env.action_of("knock"))[4]["illegal_moves"] for _ in range(3)]
    assert counts == [1, 2, 3]
    assert [warning.filename for warning in caught] == [__file__]
    assert env.reset()[1]["illegal_moves"] == 0


@pytest.mark.filterwarnings("ignore::golf_env.IllegalMoveWarning")
def test_an_illegal_move_is_the_first_legal_one_with_a_penalty():
    careless, careful = (golf_env.gym_env("knock4", seat=0) for _ in range(2))
    careless.reset(seed=0)
    careful.reset(seed=0)
    penalized, paid = careless.step(0)[1], careful.step(careful.action_of("take 0"))[1]
    assert careless.view() == careful.view()
    assert penalized == paid - careless.illegal_penalty < paid


@pytest.mark.parametrize("reward", ["margin", "points", "win"])
@pytest.mark.parametrize("rules", [*VARIANTS, HARSH])
def test_the_best_deal_with_an_illegal_move_pays_no_more_than_the_worst_without(rules, reward):
    tables = golf_env.batch(rules, 256, seed=0, reward=reward)
    tables.reset()
    steps = (tables.step(tables.random_actions()) for _ in range(300))
    rewards = np.concatenate([step.rewards[step.terminated] for step in steps])
    assert rewards.max() - golf_env.gym_env(rules, reward=reward).illegal_penalty <= rewards.min()


@pytest.mark.parametrize(("policy", "action"), [("raise", 0), ("penalize", 21), ("penalize", -1)])
def test_raising_changes_nothing_and_is_what_a_number_outside_the_space_gets(policy, action):
    env = golf_env.gym_env("knock4", seat=0, illegal=policy)
    env.reset(seed=0)
    before = env.view()
    with pytest.raises(IllegalMoveError, match=r"the legal ones are: 8 \(take 0\)"):
        env.step(action)
    assert env.view() == before
    assert env.step(env.action_of("pass"))[4]["illegal_moves"] == 0
