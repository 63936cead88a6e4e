"""Training on a real GPU."""

import pytest
import torch

import golf_agents
from golf_training import train
from small_runs import SMALL, learner_for, update

pytestmark = pytest.mark.gpu

CUDA = torch.device("cuda")


def test_self_play_keeps_the_engine_and_every_decision_on_the_gpu():
    learner = learner_for("classic6", {"tables": 256, "batch": 4096}, device=CUDA)
    update(learner)
    assert learner.collector.games.device.startswith("cuda")
    assert all(column.is_cuda for column in learner.collect().columns.values())


def test_it_learns_to_beat_heuristic_and_goes_on_on_the_cpu(tmp_path):
    config = {"rules": "classic6", "steps": 2_000_000, "device": "cuda"}
    result = train(config, tmp_path)
    assert result.margin > 3
    assert train(tmp_path, overrides=["device=cpu", "steps=2100000"], resume=True).margin > 3


@pytest.mark.parametrize(
    "overrides",
    [
        ["observation=raw"],
        ["opponent=[self, past, heuristic]"],
        ["objective=match", "ppo.cancel_luck=true"],
        ["ppo.house_rules=2", "ppo.rule_terms=true", "ppo.imitation=1"],
    ],
    ids=str,
)
def test_the_recipes_train_and_resume_on_the_gpu(tmp_path, overrides):
    train({**SMALL, "device": "cuda"}, tmp_path, overrides=overrides)
    assert train(tmp_path, overrides=["steps=6000"], resume=True).steps >= 6000
    assert golf_agents.load(tmp_path).rules.base == "knock4"


@pytest.mark.parametrize("algorithm", ["dmc", "nfsp", "mmd"])
def test_a_baseline_learns_and_resumes_on_the_gpu(tmp_path, algorithm):
    train({"rules": "knock4", "algorithm": algorithm, "steps": 1_000_000, "device": "cuda"}, tmp_path)
    assert train(tmp_path, overrides=["steps=1100000"], resume=True).margin > -1
