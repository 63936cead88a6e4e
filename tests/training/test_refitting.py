import pytest
import torch

from golf_agents import load
from golf_env import GolfError, load_rules
from golf_env.moves import action_of
from golf_training.collector import NONE, Rollout
from golf_training.export.model import network_of
from golf_training.recipes.refitting import refitted
from small_runs import assert_resumes_exactly, learner_for, update


def two_step_episodes(count, values):
    """The first decision is a bet of +1 or -1, and the second is always paid 3."""
    is_last = torch.arange(2 * count) % 2 == 1
    bets = torch.tensor([1.0, 0, -1, 0]).repeat(count // 2)
    return Rollout(
        {
            "hidden": torch.stack([~is_last, is_last], 1).float(),
            "value": torch.tensor(values).repeat(count),
            "reward": bets + 3 * is_last,
            "next": torch.where(is_last, NONE, torch.arange(2 * count) + 1),
            "terminated": is_last,
        }
    )


def td_errors(rollout):
    return rollout["reward"] + rollout.at_next(rollout["value"]) - rollout["value"]


def test_wrong_values_are_corrected_and_what_the_moves_earned_stays():
    rollout = two_step_episodes(4000, [-2.0, 7.0])
    fitted = refitted(rollout, td_errors)
    assert fitted["value"][:2].tolist() == pytest.approx([3, 3], abs=0.01)
    assert td_errors(fitted)[:4].tolist() == pytest.approx([1, 0, -1, 0], abs=0.01)
    assert rollout["value"][:2].tolist() == [-2, 7]


def test_a_few_decisions_change_the_values_little():
    fitted = refitted(two_step_episodes(2, [-2.0, 7.0]), td_errors)
    assert fitted["value"][:2].tolist() == pytest.approx([-2, 7], abs=1.5)


@pytest.mark.filterwarnings("ignore:champion.classic4 was trained for other rules")
def test_the_end_of_a_deal_is_no_surprise_under_rules_that_the_network_never_learned():
    rules, surprise = load_rules("classic4", players=2, closer_penalty=20), {}
    for refits in (False, True):
        settings = {"tables": 128, "batch": 16384, "other_counts": 0, "refit_values": refits}
        network = network_of(load("champion:classic4", rules))
        learner = learner_for(rules, settings, network=network)
        rollout = learner.collect()
        knocked = rollout["action"] == action_of(rules, "knock")
        surprise[refits] = abs(learner.td_errors(rollout)[knocked & rollout.has_target].mean())
    assert surprise[True] < surprise[False] / 2


def test_a_run_that_refits_its_values_resumes_exactly():
    settings = {"width": 16, "slot_width": 8, "tables": 32, "batch": 1024, "refit_values": True}
    first, second = (learner_for("knock4", settings) for _ in range(2))
    update(first)
    assert_resumes_exactly(first, second)


def test_refitting_is_refused_for_a_network_whose_units_are_unknown():
    with pytest.raises(GolfError, match=r"ppo\.refit_values.*remove this key"):
        learner_for("knock4", {"refit_values": True}, observation="raw")
