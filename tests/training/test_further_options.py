"""Training under the options that no variant has."""

import pytest

import golf_agents
from golf_env import GolfError, load_rules
from golf_training import train
from small_runs import SMALL

CONFIGS = {
    "cabo-call": {"objective": "match"},
    "skyjo-rows": {"start_from": "champion"},
    "lobby": {"start_from": "generalist", "ppo": SMALL["ppo"] | {"cancel_luck": True}},
}


@pytest.mark.filterwarnings("ignore:.*start_from keeps its own size")
@pytest.mark.parametrize("name", CONFIGS)
def test_a_run_gives_a_bot_that_plays_those_rules(tmp_path, name):
    rules = load_rules(f"configs/rules/{name}.yaml", empty_turn=True, players=2, max_rounds=8)
    config = SMALL | {"rules": rules.as_file(), "steps": 1000} | CONFIGS[name]
    bot = golf_agents.load(train(config, tmp_path / "run", quiet=True).path)
    assert bot.rules == rules
    assert "further.call" in bot.observer.names
    assert golf_agents.evaluate(bot, "random", deals=20).deals == 20


def test_a_network_that_is_told_its_rules_refuses_those_that_it_cannot_be_told(tmp_path):
    config = SMALL | {"rules": {"base": "knock4", "knock_after_turn": True}}
    with pytest.raises(GolfError, match="cannot be told of knock_after_turn"):
        train(config | {"ppo": SMALL["ppo"] | {"house_rules": 2}}, tmp_path / "run", quiet=True)
