"""`algorithm: sb3`."""

from pathlib import Path

import pytest
import torch
from pydantic import ValidationError
from safetensors.torch import load as load_tensors
from safetensors.torch import save as save_tensors

from golf_agents import evaluate, load
from golf_agents.bots.trained import TrainedBot
from golf_env import load_rules
from golf_env.observers import observer_for
from golf_training.config import load_config
from golf_training.export.model import to_onnx
from golf_training.networks import SlotNetwork
from golf_training.networks.bot import NetworkBot
from golf_training.networks.own import OwnNetwork
from golf_training.ppo.learner import PpoLearner
from golf_training.ppo.settings import PpoSettings
from golf_training.sb3.learner import Sb3Learner
from golf_training.sb3.settings import Sb3Settings

RULES, CPU = load_rules("knock4"), torch.device("cpu")
SMALL = Sb3Settings(layers=(16,), tables=16, n_steps=8, opponents=("random",), snapshots=2, snapshot_every=2)


def weights(network):
    return torch.nn.utils.parameters_to_vector(network.parameters()).detach()


def test_the_shipped_config_learns_to_beat_heuristic_and_exports():
    config = load_config(Path(__file__).parents[2] / "configs" / "sb3.yaml")
    learner = Sb3Learner(config.rules, config.sb3, seed=0, device=CPU)
    for update in range(24):
        learner.iterate(update / 24)
    bot = TrainedBot("sb3", to_onnx(learner.network))
    result = evaluate(bot, load("heuristic", config.rules), config.rules, deals=4000)
    assert result.margin > result.margin_ci95


@pytest.mark.parametrize("pause", [0, 3])
def test_a_resumed_run_equals_an_undisturbed_one(pause):
    first, resumed = (Sb3Learner(RULES, SMALL, seed=1, device=CPU) for _ in range(2))
    for _ in range(pause):
        first.iterate(0.2)
    resumed.restore(load_tensors(save_tensors(first.state())))
    figures = [[learner.iterate(0.5) for _ in range(3)] for learner in (first, resumed)]
    assert figures[0] == figures[1]
    assert resumed.steps == first.steps == (pause + 3) * 128
    assert torch.equal(weights(first.network), weights(resumed.network))


def test_snapshots_are_past_selves_and_the_oldest_is_replaced():
    learner, past = Sb3Learner(RULES, SMALL, seed=0, device=CPU), []
    for _ in range(7):
        learner.iterate(0)
        past.append(learner.state()["network.actor.0.weight"])
    state = learner.state()
    assert torch.equal(state["snapshots.0.actor.0.weight"], past[3])
    assert torch.equal(state["snapshots.1.actor.0.weight"], past[5])


def test_an_opponent_replaces_the_whole_pool():
    def first_update(settings, **options):
        return Sb3Learner(RULES, settings, seed=0, device=CPU, **options).iterate(0)

    alone = SMALL.model_copy(update={"opponents": ("heuristic",), "snapshots": 0})
    assert (
        first_update(SMALL, opponent=load("heuristic", RULES)) == first_update(alone) != first_update(SMALL)
    )


def test_it_goes_on_from_a_network_of_our_own_ppo():
    start = PpoLearner(RULES, PpoSettings(tables=8), seed=0, device=CPU).network
    before = weights(start)
    learner = Sb3Learner(RULES, SMALL, seed=0, device=CPU, start=start)
    learner.iterate(0)
    assert isinstance(learner.network, SlotNetwork)
    assert 0 < (weights(learner.network) - before).abs().max() < 0.1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"opponents": []}, "nobody to play against"),
        ({"minibatches": 7}, "equal parts"),
        ({"tables": 65_536, "n_steps": 64}, "over the limit"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        Sb3Settings(**settings)


@pytest.mark.parametrize(("name", "observation"), [("knock4", "raw"), ("skyjo", "features"), ("cabo", "raw")])
def test_it_learns_resumes_and_exports_on_every_observation_and_game(name, observation):
    rules = load_rules(name)
    first, resumed = (
        Sb3Learner(rules, SMALL, seed=1, device=CPU, observer=observer_for(rules, observation))
        for _ in range(2)
    )
    first.iterate(0)
    resumed.restore(load_tensors(save_tensors(first.state())))
    assert first.iterate(0.5) == resumed.iterate(0.5)
    exported = TrainedBot("sb3", to_onnx(first.network))
    assert exported.observer.name == observer_for(rules, observation).name
    margins = [evaluate(bot, "heuristic", deals=8).margin for bot in (exported, NetworkBot(first.network))]
    assert margins[0] == margins[1]


def test_it_trains_a_users_module_on_the_history():
    class LastEvent(torch.nn.Embedding):
        def forward(self, observation, history):
            outputs = super().forward(history[:, -1, 0])
            return outputs[:, 1:], outputs[:, 0]

    start = OwnNetwork(RULES, observer_for(RULES, "raw", 4), LastEvent(32, 22))
    before = weights(start)
    Sb3Learner(RULES, SMALL, seed=1, device=CPU, start=start).iterate(0)
    assert not torch.equal(weights(start), before)
