import numpy as np
import pytest
import torch

import golf_agents
import golf_env
from golf_training import Collector, Rollout


def numbered_policy(log):
    """Random moves, each with a number of its own."""

    def policy(seen):
        numbers = torch.arange(len(seen["action_mask"])) + sum(map(len, log))
        log.append(numbers)
        return {
            "action": (torch.rand(seen["action_mask"].shape) + seen["action_mask"]).argmax(1),
            "number": numbers,
        }

    return policy


def test_sums_follow_each_seats_own_decisions():
    # One seat makes decisions 0, 2 and 3, and its deal ends. Another makes 1 and 4, and its deal goes on.
    rollout = Rollout({"next": torch.tensor([2, 4, 3, -1, -1]), "terminated": torch.arange(5) == 3})
    values = torch.tensor([1.0, 2, 4, 8, 16])
    assert rollout.has_target.tolist() == [True, True, True, True, False]
    assert rollout.at_next(values).tolist() == [4, 16, 8, 0, 0]
    assert rollout.discounted_sums(values, 0.5).tolist() == [1 + 2 + 2, 2 + 8, 4 + 4, 8, 16]


@pytest.mark.parametrize("opponent", [None, "random"])
@pytest.mark.parametrize("episode", ["deal", "match"])
def test_every_decision_comes_once_with_its_own_seats_reward_and_next_decision(opponent, episode):
    torch.manual_seed(0)
    sizes, log, found = np.array([2, 3, 4, 2, 3]), [], {}
    games = golf_env.batch("knock4", 5, seed=0, table_sizes=sizes, episode=episode, deals=2)
    collector = Collector(games, opponent=opponent and golf_agents.load(opponent, "knock4"))
    step, latest, expected = games.step, {}, {}

    def step_and_keep_the_books(actions):
        for table, seat in enumerate(games.observe().seat):
            if not opponent or seat == table % sizes[table]:
                if (table, seat) in latest:
                    expected[latest[table, seat]][1] = len(expected)
                latest[table, seat], expected[len(expected)] = len(expected), [0, None]
        result = step(actions)
        for (table, seat), number in list(latest.items()):
            expected[number][0] += result.rewards[table, seat]
            if result.terminated[table]:
                del latest[table, seat]
        return result

    games.step = step_and_keep_the_books
    for decisions in [7, 30, 1, 90, 12] * 4:
        rollout = collector.collect(numbered_policy(log), decisions)
        for row in rollout.has_target.nonzero()[:, 0]:
            following = None if rollout["terminated"][row] else int(rollout["number"][rollout["next"][row]])
            assert int(rollout["number"][row]) not in found
            found[int(rollout["number"][row])] = [
                pytest.approx(rollout["reward"][row].item(), abs=1e-4),
                following,
            ]
    assert sum(reward != 0 for reward, _ in expected.values()) > 30
    assert found == {number: facts for number, facts in expected.items() if number not in latest.values()}


def test_with_whole_episodes_every_decision_comes_once_with_the_return_of_its_deal():
    torch.manual_seed(0)
    games, log, found, expected, waiting = golf_env.batch("classic4", 5, seed=0), [], {}, {}, {}
    collector, step = Collector(games, whole_episodes=True), games.step

    def step_and_keep_the_books(actions):
        waiting.update(zip(log[-1].tolist(), enumerate(games.observe().seat), strict=True))
        result = step(actions)
        for number, (table, _) in list(waiting.items()):
            if result.terminated[table]:
                expected[number] = pytest.approx(result.rewards[waiting.pop(number)])
        return result

    games.step = step_and_keep_the_books
    for decisions in [7, 30, 1, 90, 12] * 4:
        rollout = collector.collect(numbered_policy(log), decisions)
        for part in rollout.minibatches(3, returns=rollout.discounted_sums(rollout["reward"], 1)):
            assert not found.keys() & part["number"].tolist()
            found.update(zip(part["number"].tolist(), part["returns"].tolist(), strict=True))
    assert len(found) > 300 and found == expected


def test_a_policy_is_shown_the_observation_and_its_place_and_nothing_else():
    shown = set()
    collector = Collector(golf_env.batch("cabo", 4, seed=0, observation="raw"))
    collector.collect(lambda seen: shown.update(seen) or {"action": seen["action_mask"].argmax(1)}, 20)
    assert shown == {"observation", "action_mask", "history", "table", "seat", "first"}
