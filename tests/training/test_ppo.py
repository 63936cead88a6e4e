import numpy as np
import pytest
import torch

import golf_agents
from golf_env import load_rules
from golf_env.rules.scoring import unit_of
from golf_training.networks import SlotNetwork
from golf_training.networks.adapt import adapted
from golf_training.networks.bot import NetworkBot
from golf_training.ppo.advantages import FINAL, WAITING, draw_telling, estimate_advantages
from golf_training.ppo.learner import PpoLearner
from golf_training.ppo.loss import Batch, Terms, loss_slopes
from golf_training.ppo.optimiser import Optimiser, Weights, orthogonalise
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


def weights_of(learner):
    return learner.state()["optimiser.weights"]


def margin(network):
    return golf_agents.evaluate(NetworkBot(network), "heuristic", network.rules, deals=3000)


@pytest.fixture(scope="module")
def classic6():
    return trained("classic6", 250_000).network


def test_advantages_follow_each_seats_own_decisions():
    # One seat makes decisions 0, 2 and 3, pays 2 and wins 4. Another makes 1 and 4, and its deal goes on.
    values, rewards = np.float32([1, -1, 2, 3, 0.5]), np.float32([-2, 0, 0, 4, 0])
    advantages = np.empty(5, np.float32)
    estimate_advantages(values, rewards, np.array([2, 4, 3, FINAL, WAITING]), 0.5, advantages)
    assert advantages.tolist() == [-2 + 1 + 0.5 * (1 + 0.5 * 1), 1.5, 1 + 0.5 * 1, 4 - 3, 0]


def test_each_seat_is_paid_its_own_margin_even_across_batches():
    rules = load_rules("knock4")
    settings = PpoSettings(tables=8, batch=64, other_counts=0)
    rollout = Rollout(SlotNetwork(rules, width=8, slot_width=4), settings, np.random.SeedSequence(0))
    tables, owed, paid, deal = rollout.tables, [], [], rollout.tables.deal

    def note_and_deal(rows):
        for table in tables.state[rows]:
            lead = table["scores"][1] - table["scores"][0]
            owed.extend([lead, -lead][: min(table["turns"], 2)])  # After a first-turn knock, one has moved.
        deal(rows)

    tables.deal, random = note_and_deal, np.random.default_rng(0)
    for _ in range(10):
        rollout.gather(random)
        columns = rollout.experience.columns
        paid.extend(columns["rewards"][columns["successors"] == FINAL])
    assert len(paid) > 100
    assert sorted(paid) == sorted(owed)


def test_actions_are_sampled_by_their_probabilities_among_the_legal():
    logits = np.tile(np.log(np.float32([1, 100, 3, 100])), (1000, 1))
    draws, masks = (
        np.linspace(0.0005, 0.9995, 1000, dtype=np.float32),
        np.tile(np.int8([1, 0, 1, 0]), (1000, 1)),
    )
    actions, log_chances = np.empty(1000, np.int64), np.empty(1000, np.float32)
    sample_actions(logits, masks, draws, np.zeros_like(logits), actions, log_chances)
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


@pytest.mark.parametrize("threads", [1, 2])
def test_a_seed_repeats_and_another_differs(threads):
    weights = [weights_of(trained("knock6", 8000, seed, threads=threads)) for seed in (0, 0, 1)]
    assert torch.equal(weights[0], weights[1])
    assert not torch.equal(weights[0], weights[2])


def test_a_restored_learner_goes_on_exactly_or_with_other_threads_from_its_weights():
    first = trained("knock6", 8000, threads=2)
    same, other = (trained("knock6", 0, threads=threads) for threads in (2, 4))
    for learner in (same, other):
        learner.restore(first.state())
        assert torch.equal(weights_of(learner), weights_of(first))
    for learner in (first, same, other):
        learner.iterate(0.5)
    assert torch.equal(weights_of(same), weights_of(first))
    assert other.steps > 8000 + SMALL.batch / 4


def test_saving_changes_nothing_and_a_restored_learner_can_be_saved_at_once():
    first, saved, restored = (trained("knock4", 3000, threads=2) for _ in range(3))
    restored.iterate(0)
    restored.restore(saved.state())
    restored.restore(restored.state())
    for learner in (first, saved, restored):
        for _ in range(2):
            learner.iterate(0.5)
    assert torch.equal(weights_of(saved), weights_of(first))
    assert torch.equal(weights_of(restored), weights_of(first))


@pytest.mark.parametrize(
    "sizes",
    [{"batch": 512}, {"batch": 64, "minibatches": 32, "tables": 8}, {"batch": 64, "learned_share": 0.001}],
    ids=str,
)
def test_no_minibatch_is_empty_however_small_the_batch(sizes):
    settings = PpoSettings(width=8, slot_width=4, random_openings=1, **sizes)
    learner = PpoLearner(load_rules("classic6"), settings, seed=0, device=CPU, threads=9)
    for _ in range(2):
        assert np.isfinite(list(learner.iterate(0).values())).all()


def test_the_loss_has_the_slopes_that_autograd_finds():
    random, rows, terms = np.random.default_rng(0), np.arange(200), Terms(0.2, 0.05, 0.5, 3.0)
    masks, actions = (random.random((200, 7)) < 0.5).astype(np.int8), random.integers(7, size=200)
    masks[rows, actions] = 1
    old_log_probs = np.log(random.uniform(0.1, 0.6, 200), dtype=np.float32)
    values, advantages, returns, weights = random.standard_normal((4, 200), np.float32)
    logits = random.standard_normal((200, 7), np.float32)
    batch = Batch(actions, old_log_probs, advantages, returns, weights)
    slopes = np.zeros_like(logits), np.zeros_like(values)
    figures = loss_slopes(terms, batch, masks, logits, values, *slopes)

    masks, actions, old_log_probs, advantages, returns, weights = map(torch.from_numpy, (masks, *batch))
    outputs = logits, values = [torch.tensor(output, requires_grad=True) for output in (logits, values)]
    policy = torch.distributions.Categorical(logits=logits.masked_fill(masks == 0, -1e4))
    ratio = (policy.log_prob(actions) - old_log_probs).exp()
    policy_loss = -torch.minimum(ratio * advantages, ratio.clamp(0.8, 1.2) * advantages) @ weights
    value_loss, entropy = ((values - returns) / 3).square() @ weights, policy.entropy() @ weights
    expected = torch.autograd.grad(policy_loss + 0.5 * value_loss - 0.05 * entropy, outputs)
    for found, slope in zip(slopes, expected, strict=True):
        np.testing.assert_allclose(found, slope, atol=1e-4)
    assert figures[:3] == pytest.approx([policy_loss.item(), value_loss.item(), entropy.item()], abs=1e-3)


@pytest.mark.parametrize(("nesterov", "momentum"), [(True, 0.95), (False, 0.9)])
def test_a_hidden_layer_steps_the_way_that_torchs_momentum_points(nesterov, momentum):
    random = torch.Generator().manual_seed(0)
    layer, twin = torch.nn.Linear(16, 16, bias=False), torch.zeros(16, 16)
    ours = Optimiser(Weights(layer), None, decay=0, nesterov=nesterov)
    torchs = torch.optim.SGD([twin], lr=1, momentum=momentum, nesterov=nesterov)
    for _ in range(5):
        ours.weights.zero_()
        twin.zero_().grad = torch.randn(16, 16, generator=random) / 100
        ours.step(twin.grad.flatten().clone(), 1)
        torchs.step()
        torch.testing.assert_close(layer.weight.detach(), 0.8 * orthogonalise(twin), rtol=0, atol=1e-3)


def test_telling_decisions_are_drawn_more_often_and_weighted_back():
    random, advantages = np.random.default_rng(0), np.float32([0, 0, 0.1, -0.1, 0.5, -1, 2, -3])
    counts, totals = np.zeros(8), np.zeros(8)
    for _ in range(4000):
        drawn, weights = draw_telling(advantages, 4, random)
        counts[drawn] += 1
        totals[drawn] += weights / 4
    assert counts[-1] > 4 * counts[0]
    np.testing.assert_allclose(totals / 4000, 1 / 8, rtol=0.15)


def test_training_tables_seat_every_number_of_players():
    network = SlotNetwork(load_rules("classic6"), width=8, slot_width=4)
    players = Rollout(network, SMALL, np.random.SeedSequence(0)).tables.public["players"]
    assert set(players.tolist()) == set(range(2, 9))
    assert np.mean(players == 4) == pytest.approx(1 - SMALL.other_counts, abs=0.01)


def test_only_the_turns_of_an_overlong_deal_cost_and_each_round_costs_more():
    rules = load_rules("knock4", max_rounds=15)
    network, settings = (
        SlotNetwork(rules, width=8, slot_width=4),
        PpoSettings(tables=8, batch=240, other_counts=0),
    )
    network.plain_out.bias.data[3] = -100  # It never knocks.
    rollout = Rollout(network, settings, np.random.SeedSequence(0))
    rollout.gather(np.random.default_rng(0))
    first_seat = rollout.experience.columns["rewards"][::16]
    np.testing.assert_allclose(-first_seat[:14] * unit_of(rules), [0] * 11 + [0.03, 0.06, 0.09], atol=1e-6)
