"""The parts of a sweep that need no cluster. test_cluster.py runs a whole one."""

import pytest

from golf_env import GolfError
from golf_training import load_config
from golf_training.experiments.trials import configured, search_space


def space_of(ranges):
    config = load_config({"rules": "knock4", "sweep": {"ranges": ranges}})
    return config, search_space(config, config.sweep.ranges, "sweep.yaml")


def test_every_point_of_the_ranges_is_a_config():
    config, space = space_of(
        {
            "PPO.Learning-Rate": {"low": "1e-4", "high": "1e-2", "log": "yes"},
            "ppo.epochs": {"low": 1, "high": 2},
            "ppo.width": {"choices": ["32", 64]},
        }
    )
    points = [{key: values.sample(random_state=seed) for key, values in space.items()} for seed in range(20)]
    tried = [configured(config, point) for point in points]
    assert {each.ppo.epochs for each in tried} == {1, 2}
    assert {each.ppo.width for each in tried} == {32, 64}
    assert all(1e-4 <= each.ppo.learning_rate <= 1e-2 and each.sweep is None for each in tried)


@pytest.mark.parametrize(
    ("key", "values", "message"),
    [
        ("ppo.widht", {"choices": [8]}, "'width'"),
        ("ppo.learning_rate", {"low": 0.1, "high": 5}, "too large"),
        ("sb3.tables", {"choices": [8]}, "algorithm: sb3"),
        ("players", {"choices": [2, 3]}, "cannot be searched"),
    ],
)
def test_a_wrong_range_is_refused_before_any_trial(key, values, message):
    with pytest.raises(GolfError, match=f"sweep.yaml: sweep.ranges.{key}: .*{message}"):
        space_of({key: values})
