"""Training under the options that no variant has."""

import pytest

import golf_agents
from golf_env import load_rules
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
