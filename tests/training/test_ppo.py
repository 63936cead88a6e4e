import numpy as np
import pytest
import torch

import golf_agents
from golf_env import load_rules
from golf_training import Task, train
from golf_training.networks import SlotNetwork
from golf_training.networks.adapt import adapted
from golf_training.networks.bot import NetworkBot
from golf_training.ppo.muon import Muon, orthogonalise
from golf_training.ppo.ppo import Ppo, priority_sample
from small_runs import assert_resumes_exactly, final_weights, learner_for, update, weights_of

SMALL = {"width": 32, "slot_width": 16, "tables": 256, "batch": 4096, "minibatches": 4}


def trained(rules, steps, seed=0, **settings):
    learner = learner_for(rules, SMALL | settings, seed)
    while learner.steps < steps:
        update(learner, learner.steps / steps)
    return learner


def margin(network):
    return golf_agents.evaluate(NetworkBot(network), "heuristic", network.rules, deals=3000)


@pytest.fixture(scope="module")
def classic6():
    return trained("classic6", 250_000).module


def test_self_play_learns_to_beat_the_heuristic(classic6):
    assert margin(trained("classic6", 0).module).margin < 0
    result = margin(classic6)
    assert result.margin > result.margin_ci95


def test_an_adapted_network_plays_another_grid_and_deck_at_once(classic6):
    rules = load_rules("eight")
    fresh = SlotNetwork(rules, width=32, slot_width=16)
    assert margin(adapted(classic6, rules)).margin > margin(fresh).margin + 10


def test_actions_are_drawn_by_their_probabilities_among_the_legal():
    learner, logits = trained("knock4", 0), torch.tensor([1.0, 100, 3, 100]).log().expand(20_000, 4)
    learner.module.read = lambda seen: (logits, torch.zeros(len(logits)))
    torch.manual_seed(0)
    drawn = learner.act({"action_mask": torch.tensor([1, 0, 1, 0], dtype=torch.int8).expand_as(logits)})
    assert drawn["action"].bincount().tolist() == [
        pytest.approx(5000, abs=200),
        0,
        pytest.approx(15_000, abs=200),
    ]
    torch.testing.assert_close(drawn["log_prob"].exp(), torch.where(drawn["action"] == 0, 0.25, 0.75))


def test_the_loss_is_the_clipped_objective_with_the_values_error_and_the_entropy():
    learner, probabilities = trained("knock4", 0), torch.tensor([[0.5, 0.5], [0.5, 0.5], [0.25, 0.75]])
    minibatch = {
        "action": torch.tensor([0, 1, 1]),
        "log_prob": torch.tensor([0.25, 0.25, 0.75]).log(),  # The ratios are 2, 2 and 1.
        "advantage": torch.tensor([1.0, -1, 3]),
        "return": torch.tensor([0.0, 2, 0]) * learner.task.unit,
        "weight": torch.tensor([1.0, 1, 2]),
    }
    entropy = torch.distributions.Categorical(probabilities).entropy() @ minibatch["weight"]
    expected = (-(1.2 - 2 + 2 * 3) + 0.5 * 4 - 0.06 * entropy) / 3
    torch.testing.assert_close(learner.loss(minibatch, probabilities.log(), torch.zeros(3), 0), expected)


@pytest.mark.parametrize("optimizer", ["muon", "adam"])
def test_a_restored_learner_goes_on_exactly(optimizer):
    first, second = (trained("knock6", steps, optimizer=optimizer) for steps in (4000, 0))
    assert_resumes_exactly(first, second, updates=2)


def test_saving_changes_nothing_and_a_learner_can_be_saved_before_it_has_played():
    first, saved = (trained("knock4", 0) for _ in range(2))
    assert_resumes_exactly(first, saved)
    saved.state_dict()
    assert update(first) == update(saved)


@pytest.mark.parametrize(
    "sizes",
    [{"batch": 512}, {"batch": 64, "minibatches": 32, "tables": 8}, {"batch": 64, "learned_share": 0.001}],
    ids=str,
)
def test_no_minibatch_is_empty_however_small_the_batch(sizes):
    learner = learner_for("classic6", {"width": 8, "slot_width": 4, **sizes})
    for _ in range(2):
        assert np.isfinite(list(update(learner).values())).all()


@pytest.mark.parametrize(("nesterov", "momentum"), [(True, 0.95), (False, 0.9)])
def test_a_hidden_layer_steps_the_way_that_torchs_momentum_points(nesterov, momentum):
    random, (weights, twin) = torch.Generator().manual_seed(0), torch.zeros(2, 16, 16)
    ours = Muon([weights], weight_decay=0, nesterov=nesterov)
    ours.param_groups[0]["lr"] = 1
    torchs = torch.optim.SGD([twin], lr=1, momentum=momentum, nesterov=nesterov)
    for _ in range(5):
        twin.zero_().grad = torch.randn(16, 16, generator=random) / 100
        weights.zero_().grad = twin.grad.clone()
        ours.step()
        torchs.step()
        torch.testing.assert_close(weights, 0.8 * orthogonalise(twin), rtol=0, atol=1e-3)


def test_a_bias_steps_as_under_torchs_adam():
    bias, twin = torch.zeros(2, 16)
    ours, torchs = (
        Muon([bias], weight_decay=0, nesterov=False),
        torch.optim.Adam([twin], 0.1, (0.9, 0.99), 1e-7),
    )
    ours.param_groups[0]["lr"] = 0.1
    for seed in range(5):
        bias.grad = twin.grad = torch.randn(16, generator=torch.Generator().manual_seed(seed))
        ours.step()
        torchs.step()
    torch.testing.assert_close(bias, twin)


def test_larger_advantages_are_drawn_more_often_and_weighted_back():
    torch.manual_seed(0)
    sizes, counts, totals = (
        torch.tensor([0.2, 0.2, 0.3, 0.3, 0.7, 1.2, 2.2, 3.2]),
        torch.zeros(8),
        torch.zeros(8),
    )
    for _ in range(4000):
        drawn, weights = priority_sample(sizes, 4)
        counts[drawn] += 1
        totals[drawn] += weights[drawn] / 4
    assert counts[-1] > 4 * counts[0]
    np.testing.assert_allclose(totals / 4000, 1 / 8, rtol=0.15)
    assert priority_sample(sizes, 8)[1].tolist() == [1] * 8


def test_plain_ppo_is_a_learner_like_anyones_and_the_recipes_add_nothing_unasked(tmp_path):
    config = {"rules": "locked6", "steps": 5000, "evaluation_deals": 100}
    plain = train({**config, "settings": SMALL}, tmp_path / "plain", learner=Ppo)
    none = dict.fromkeys(["other_counts", "least_views", "random_openings", "delay_cost"], 0)
    ours = train({**config, "ppo": SMALL | none}, tmp_path / "ours")
    assert final_weights(plain.path) == final_weights(ours.path)


def test_self_play_reads_nothing_back_from_its_device_for_a_move():
    """Each of these calls makes a GPU wait for the host."""

    class Reads(torch.overrides.TorchFunctionMode):
        count = 0

        def __torch_function__(self, function, types, args=(), kwargs=None):
            reads = {"item", "tolist", "cpu", "nonzero", "__bool__", "__int__", "__float__", "__index__"}
            by_mask = function.__name__ == "__getitem__" and getattr(args[1], "dtype", None) == torch.bool
            self.count += function.__name__ in reads or by_mask
            return function(*args, **kwargs or {})

    def reads_in(moves):
        learner = learner_for("classic6", SMALL | {"tables": 8})
        learner.collector.collect(learner.act, 8)
        with Reads() as reads:
            learner.collector.collect(learner.act, 8 * moves)
        return reads.count

    assert 0 < reads_in(2) == reads_in(40)


def test_a_parameter_that_is_given_new_storage_still_learns():
    learner = Ppo(Task(load_rules("knock4"), SMALL))
    for parameter in learner.module.parameters():
        parameter.data = parameter.data.clone()
    before = weights_of(learner.module)
    update(learner)
    assert (weights_of(learner.module) != before).float().mean() > 0.5
