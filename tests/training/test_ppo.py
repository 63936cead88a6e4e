import numpy as np
import pytest
import torch

import golf_agents
from golf_env import load_rules
from golf_training.networks import SlotNetwork
from golf_training.networks.adapt import adapted
from golf_training.networks.bot import NetworkBot
from golf_training.ppo.advantages import FINAL, WAITING, estimate_advantages
from golf_training.ppo.learner import PpoLearner
from golf_training.ppo.rollout import Rollout
from golf_training.ppo.sampling import sample_actions
from golf_training.ppo.settings import PpoSettings

CPU = torch.device("cpu")
SMALL = PpoSettings(width=32, slot_width=16, tables=256, batch=4096, minibatches=4)


def trained(rules, steps, seed=0, **options):
    learner = PpoLearner(load_rules(rules), SMALL, seed=seed, device=CPU, **options)
    while learner.steps < steps:
        learner.iterate(learner.steps / steps)
    return learner


def margin(network):
    return golf_agents.evaluate(NetworkBot(network), "heuristic", network.rules, deals=3000)


@pytest.fixture(scope="module")
def classic6():
    return trained("classic6", 250_000).network


def test_advantages_follow_each_seats_own_decisions():
    # One seat makes decisions 0, 2 and 3, and wins 4. Another makes 1 and 4, and its deal goes on.
    values, rewards = np.float32([1, -1, 2, 3, 0.5]), np.float32([0, 0, 0, 4, 0])
    advantages = np.empty(5, np.float32)
    estimate_advantages(values, rewards, np.array([2, 4, 3, FINAL, WAITING]), 0.5, advantages)
    assert advantages.tolist() == [1 + 0.5 * (1 + 0.5 * 1), 1.5, 1 + 0.5 * 1, 4 - 3, 0]


def test_each_seat_is_paid_its_own_margin_even_across_batches():
    rules = load_rules("knock4")
    settings = PpoSettings(tables=8, batch=64, other_counts=0)
    rollout = Rollout(rules, settings, np.random.SeedSequence(0), None, workers=1)
    tables, owed, paid, deal = rollout.tables, [], [], rollout.tables.deal

    def note_and_deal(rows):
        for table in tables.state[rows]:
            lead = table["scores"][1] - table["scores"][0]
            owed.extend([lead, -lead][: min(table["turns"], 2)])  # After a first-turn knock, one has moved.
        deal(rows)

    tables.deal = note_and_deal
    network, random = SlotNetwork(rules, width=8, slot_width=4), np.random.default_rng(0)
    for _ in range(10):
        rollout.gather(network, random)
        columns = rollout.experience.columns()
        paid.extend(columns["rewards"][columns["successors"] == FINAL])
        rollout.keep_waiting_decisions()
    assert len(paid) > 100
    assert sorted(paid) == sorted(owed)


def test_actions_are_sampled_by_their_probabilities_among_the_legal():
    logits = np.tile(np.log(np.float32([1, 100, 3, 100])), (1000, 1))
    luck = np.linspace(0.0005, 0.9995, 1000, dtype=np.float32)
    actions, log_chances = np.empty(1000, np.int64), np.empty(1000, np.float32)
    sample_actions(logits, np.full(1000, 0b0101), luck, actions, log_chances)
    assert np.bincount(actions).tolist() == [250, 0, 750]
    np.testing.assert_allclose(np.exp(log_chances), np.where(actions == 0, 0.25, 0.75), rtol=1e-5)


def test_self_play_learns_to_beat_the_heuristic(classic6):
    assert margin(trained("classic6", 0).network).margin < 0
    result = margin(classic6)
    assert result.margin > result.margin_ci95


def test_an_adapted_network_plays_another_grid_and_deck_at_once(classic6):
    rules = load_rules("eight")
    fresh = SlotNetwork(rules, width=32, slot_width=16)
    assert margin(adapted(classic6, rules)).margin > margin(fresh).margin + 10


def test_a_seed_repeats_and_another_differs():
    weights = [trained("knock6", 8000, seed).state()["optimiser.weights"] for seed in (0, 0, 1)]
    assert torch.equal(weights[0], weights[1])
    assert not torch.equal(weights[0], weights[2])


def test_training_tables_seat_every_number_of_players():
    rules = load_rules("classic6")
    players = Rollout(rules, SMALL, np.random.SeedSequence(0), None, workers=1).tables.public["players"]
    assert set(players.tolist()) == set(range(2, 9))
    assert np.mean(players == 4) == pytest.approx(1 - SMALL.other_counts, abs=0.01)
