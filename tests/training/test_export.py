import numpy as np
import onnx
import pytest
import torch

import golf_agents
from golf_agents.bot_file.format import inputs_of
from golf_agents.bot_file.runtime import open_session
from golf_agents.bots.trained import TrainedBot
from golf_env import VARIANTS, load_rules, observation_names
from golf_env.engine.kernels import forget_sights, observe_sights
from golf_env.tables import Decisions, Tables
from golf_training.export.model import network_of, to_onnx
from golf_training.networks import SlotNetwork
from rulebook.house_rules import random_rules

RULES = [*map(load_rules, VARIANTS), *map(random_rules, range(12))]


class Window(SlotNetwork):
    """Exports its observation in place of the margin."""

    def trace(self, graph, observations):
        return super().trace(graph, observations)[0], observations


def positions(rules, players):
    """Sights from mostly sensible play, some cut down to the least view, with their observations."""
    tables = Tables(load_rules(rules, players=players), 24, seed=0)
    tables.deal(tables.rows)
    bots = [golf_agents.load(name, rules, seed=0) for name in ("random", "heuristic", "heuristic")]
    sights = []
    for move in range(25 * players):
        decisions = tables.decisions(tables.rows)
        tables.play(tables.rows, bots[move % 3].choose(decisions))
        tables.deal(np.flatnonzero(tables.public["over"]))
        sights.append(decisions.sights[move % 6 :: 6])
    sights = np.concatenate(sights, dtype=decisions.sights.dtype)
    forget_sights(tables.spec, sights, np.arange(len(sights)) % 5 == 0)
    observations = np.empty((len(sights), tables.observation_size), np.float32)
    masks = np.empty((len(sights), tables.actions), np.int8)
    observe_sights(tables.spec, sights, observations, masks)
    return sights, observations, masks


def opinionated_network(rules):
    torch.manual_seed(0)
    network = SlotNetwork(rules, width=16, slot_width=8)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    return network


@pytest.mark.parametrize("rules", RULES, ids=lambda rules: rules.base)
def test_the_file_computes_the_engines_observation(rules):
    model = onnx.load_from_string(to_onnx(Window(rules, width=8, slot_width=4)))
    model.graph.output[1].type.tensor_type.ClearField("shape")
    session = open_session(model.SerializeToString())
    for players in {rules.player_counts[0], rules.player_counts[-1]}:
        sights, observations, _ = positions(rules, players)
        computed = session.run(["margin"], inputs_of(rules, sights))[0]
        wrong = ~np.isclose(computed, observations, rtol=1e-3, atol=1e-3).all(axis=0)
        assert [name for name, differs in zip(observation_names(rules), wrong, strict=True) if differs] == []


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_file_answers_as_the_network_does_in_training(variant):
    rules = load_rules(variant)
    network = opinionated_network(rules)
    sights, observations, masks = positions(rules, 3)
    judgement = TrainedBot("bot", to_onnx(network)).judge(Decisions(sights, None))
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
