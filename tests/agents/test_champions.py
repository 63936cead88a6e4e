import pytest

import golf_agents
from golf_agents.bots.champion import FOLDER
from golf_agents.bots.trained import TrainedBot
from golf_env import VARIANTS, load_rules
from golf_training import load_config

GAMES = {**{name: name for name in VARIANTS}, "benchmark": "configs/rules/benchmark.yaml"}


@pytest.mark.parametrize("name", GAMES)
def test_a_champion_is_small_and_is_the_network_of_its_config(name):
    champion, config = (
        golf_agents.load("champion", GAMES[name]),
        load_config(f"configs/champions/{name}.yaml"),
    )
    assert isinstance(champion, TrainedBot)
    assert champion.model == (FOLDER / f"{name}.onnx").read_bytes()
    assert len(champion.model) <= 1_000_000
    assert champion.trained_for == config.rules
    shape = champion.metadata["network"]["shape"]
    assert (shape["width"], shape["slot_width"]) == (config.ppo.width, config.ppo.slot_width)


@pytest.mark.parametrize("name", GAMES)
def test_a_champion_beats_the_heuristic_at_the_smallest_and_the_largest_table(name):
    rules = load_rules(GAMES[name])
    deals = 20_000 if rules.slots == 4 else 1500  # With four cards, the heuristic is close behind.
    for players in (rules.player_counts[0], rules.player_counts[-1]):
        result = golf_agents.evaluate(
            "champion", "heuristic", load_rules(rules, players=players), deals=deals
        )
        assert result.margin > result.margin_ci95
