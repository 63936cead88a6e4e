import numpy as np
import onnx
import pytest
import torch

import golf_agents
from golf_agents.bot_file.format import inputs_of
from golf_agents.bot_file.runtime import open_session
from golf_agents.bot_file.writing import write_bot_file
from golf_agents.bots.trained import TrainedBot
from golf_env import VARIANTS, load_rules
from golf_env.observers import observer_for
from golf_env.tables import Decisions, Tables
from golf_training.export.model import network_of, to_onnx
from golf_training.networks import SlotNetwork
from golf_training.networks.bot import NetworkBot
from rulebook.house_rules import any_rules, random_rules

RULES = [*map(load_rules, VARIANTS), *map(random_rules, range(6)), *map(any_rules, range(10))]


def positions(rules, players):
    """Sights from mostly sensible play, in matches and lone deals, some cut down to the least view."""
    tables = Tables(load_rules(rules, players=players), 24, seed=0, episode="match")
    tables.match["deals"][::5] = 1
    tables.deal(tables.rows)
    tables.match["totals"][1::5] = np.arange(12) * 7 % 30
    bots = [golf_agents.load(name, rules, seed=0) for name in ("random", "heuristic", "heuristic")]
    sights = []
    for move in range(25 * players):
        rows = tables.rows[move % 6 :: 6]
        sights.append(tables.sights(rows, least=(rows + move) % 7 == 0))
        tables.play(tables.rows, bots[move % 3].choose(tables.decisions(tables.rows)))
        tables.deal(np.flatnonzero(tables.public["over"]), new_match=False)
    sights = np.concatenate(sights, dtype=sights[0].dtype)
    match = sights["match"]  # A last deal without any points so far is a lone deal to a bot file.
    return sights[match["totals"].any(axis=1) | (match["deal"] == 0)]


def opinionated_network(rules):
    torch.manual_seed(0)
    network = SlotNetwork(rules, width=16, slot_width=8)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    return network


@pytest.mark.parametrize("layout", ["features-2", "raw", "table"])
@pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.base)
def test_the_file_computes_the_engines_observation(rules, layout):
    """Layout 2 begins with layout 1. The file gives its observation in place of the margin."""
    observer = observer_for(rules, layout, 0)
    content = write_bot_file(
        rules, {}, lambda _, seen: (seen["action_mask"], seen["observation"]), {}, observer
    )
    model = onnx.load_from_string(content)
    next(output for output in model.graph.output if output.name == "margin").type.tensor_type.ClearField(
        "shape"
    )
    session = open_session(model.SerializeToString())
    for players in {rules.player_counts[0], rules.player_counts[-1]}:
        sights = positions(rules, players)
        given = inputs_of(rules, sights)
        inputs = {
            each.name: np.zeros((len(sights), *each.shape[1:]), np.int32)
            for each in session.get_inputs()
            if each.name not in given
        }
        computed = session.run(["margin"], inputs | given)[0]
        wrong = ~np.isclose(computed, observer.of_sights(sights)["observation"], rtol=1e-3, atol=1e-3).all(
            axis=0
        )
        assert [name for name, differs in zip(observer.names, wrong, strict=True) if differs] == []


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_file_answers_as_the_network_does_in_training(variant):
    rules = load_rules(variant)
    network = opinionated_network(rules)
    sights = positions(rules, 3)
    observations, masks = network.observer.of_sights(sights).values()
    judgement = TrainedBot("bot", to_onnx(network)).judge(Decisions(sights, None, None))
    with torch.no_grad():
        logits, margins = network(torch.from_numpy(observations))
    probabilities = logits.masked_fill(torch.from_numpy(masks == 0), -torch.inf).softmax(1)
    np.testing.assert_allclose(judgement.probabilities, probabilities, atol=1e-4)
    np.testing.assert_allclose(judgement.margin, margins, atol=1e-3)


def test_the_file_is_valid_onnx_and_gives_its_network_back():
    network = opinionated_network(load_rules("knock9", players=3, max_rounds=20))
    model = to_onnx(network)
    onnx.checker.check_model(model, full_check=True)
    recovered = network_of(TrainedBot("bot", model))
    assert recovered.rules == network.rules
    torch.testing.assert_close(recovered.state_dict(), network.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("name", ["cabo-call", "skyjo-rows"])
def test_a_fitted_champion_is_the_same_network_in_torch(name):
    champion = golf_agents.load("champion", load_rules(f"configs/rules/{name}.yaml", empty_turn=True))
    decisions = Decisions(positions(champion.rules, 2), None, None)
    ours, theirs = (bot.judge(decisions) for bot in (NetworkBot(network_of(champion)), champion))
    np.testing.assert_allclose(ours.probabilities, theirs.probabilities, atol=1e-3)
    np.testing.assert_allclose(ours.margin, theirs.margin, atol=1e-2)
