"""`algorithm: sb3`."""

from pathlib import Path

import pytest
import torch
from pydantic import ValidationError

from golf_agents import evaluate, load
from golf_agents.bots.trained import TrainedBot
from golf_env import load_rules
from golf_env.observers import observer_for
from golf_training import Task
from golf_training.config import load_config
from golf_training.export.model import to_onnx
from golf_training.networks import SlotNetwork
from golf_training.networks.bot import NetworkBot
from golf_training.networks.own import OwnNetwork
from golf_training.runs.packing import packed, unpacked
from golf_training.sb3.learner import Sb3Learner
from golf_training.sb3.settings import Sb3Settings
from golf_training.torch_settings import seeded
from small_runs import learner_for, update

RULES = load_rules("knock4")
SMALL = Sb3Settings(layers=(16,), tables=16, n_steps=8, opponents=("random",), snapshots=2, snapshot_every=2)


def sb3_learner(rules, settings, seed, opponent=None, **task):
    bots = {"opponent": opponent} if opponent else {name: load(name, rules) for name in settings.opponents}
    with seeded(seed):
        return Sb3Learner(Task(rules, settings.model_dump(), seed, bots=bots, **task))


def resume(learner, paused):
    learner.module.load_state_dict(paused.module.state_dict())
    learner.steps = paused.steps
    learner.load_state_dict(unpacked(packed(paused.state_dict())))


def weights(network):
    return torch.nn.utils.parameters_to_vector(network.parameters()).detach()


@pytest.mark.slow
def test_the_shipped_config_learns_to_beat_heuristic_and_exports():
    config = load_config(Path(__file__).parents[2] / "configs" / "sb3.yaml")
    learner = sb3_learner(config.rules, config.sb3, seed=0)
    for number in range(24):
        update(learner, number / 24)
    bot = TrainedBot("sb3", to_onnx(learner.module))
    result = evaluate(bot, load("heuristic", config.rules), config.rules, deals=4000)
    assert result.margin > result.margin_ci95


@pytest.mark.parametrize("pause", [0, 3])
def test_a_resumed_run_equals_an_undisturbed_one(pause):
    first, resumed = (sb3_learner(RULES, SMALL, seed=1) for _ in range(2))
    for _ in range(pause):
        first.iterate(0.2)
    resume(resumed, first)
    figures = [[update(learner) for _ in range(3)] for learner in (first, resumed)]
    assert figures[0] == figures[1]
    assert resumed.steps == first.steps == (pause + 3) * 128
    assert torch.equal(weights(first.module), weights(resumed.module))


def test_snapshots_are_past_selves_and_the_oldest_is_replaced():
    learner, past = sb3_learner(RULES, SMALL, seed=0), []
    for _ in range(7):
        learner.iterate(0)
        past.append(learner.module.actor[0].weight.clone())
    state = learner.state_dict()["snapshots"]
    assert torch.equal(state["0.actor.0.weight"], past[3])
    assert torch.equal(state["1.actor.0.weight"], past[5])


def test_an_opponent_replaces_the_whole_pool():
    def first_update(settings, **options):
        return update(sb3_learner(RULES, settings, seed=0, **options))

    alone = SMALL.model_copy(update={"opponents": ("heuristic",), "snapshots": 0})
    assert (
        first_update(SMALL, opponent=load("heuristic", RULES)) == first_update(alone) != first_update(SMALL)
    )


def test_it_goes_on_from_a_network_of_our_own_ppo():
    start = learner_for(RULES, {"tables": 8}).module
    before = weights(start)
    learner = sb3_learner(RULES, SMALL, seed=0, network=start)
    learner.iterate(0)
    assert isinstance(learner.module, SlotNetwork)
    assert 0 < (weights(learner.module) - before).abs().max() < 0.1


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
    first, resumed = (sb3_learner(rules, SMALL, seed=1, observation=observation) for _ in range(2))
    first.iterate(0)
    resume(resumed, first)
    assert update(first) == update(resumed)
    exported = TrainedBot("sb3", to_onnx(first.module))
    assert exported.observer.name == observer_for(rules, observation).name
    margins = [evaluate(bot, "heuristic", deals=8).margin for bot in (exported, NetworkBot(first.module))]
    assert margins[0] == margins[1]


def test_it_trains_a_users_module_on_the_history():
    class LastEvent(torch.nn.Embedding):
        def forward(self, observation, history):
            outputs = super().forward(history[:, -1, 0])
            return outputs[:, 1:], outputs[:, 0]

    start = OwnNetwork(RULES, observer_for(RULES, "raw", 4), LastEvent(32, 22))
    before = weights(start)
    sb3_learner(RULES, SMALL, seed=1, network=start).iterate(0)
    assert not torch.equal(weights(start), before)
