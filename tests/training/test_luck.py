import numpy as np
import pytest
import torch

from golf_agents import load
from golf_env import GolfError, load_rules
from golf_env.observers import observer_for
from golf_env.tables import Tables
from golf_training import load_config
from golf_training.export.model import network_of
from golf_training.ppo.advantages import NO_DECISION
from golf_training.ppo.learner import PpoLearner
from golf_training.ppo.luck import Luck
from golf_training.ppo.rollout import Rollout
from golf_training.ppo.settings import PpoSettings
from golf_training.ppo.share import gather_share
from small_runs import assert_resumes_exactly


def last_movers_margins(rules, deals, player="heuristic"):
    """What really came of a bot's deals, and the means over the unseen cards."""
    tables, bot = Tables(rules, deals, seed=0), load(player, rules, seed=0)
    luck, real, means = Luck(tables, observer_for(rules)), [], []
    tables.deal(tables.rows)
    while len(rows := np.flatnonzero(~tables.public["over"])):
        movers = tables.movers(rows)
        luck.note_seen()
        tables.play(rows, bot.choose(tables.decisions(rows)))
        ended = tables.public["over"][rows]
        real += list(tables.margins()[rows[ended], movers[ended]])
        means += list(luck.mean_margins(rows[ended])[np.arange(ended.sum()), movers[ended]])
    return np.array(real), np.array(means)


@pytest.mark.parametrize(
    "rules",
    [
        load_rules("knock6"),
        load_rules("classic4", closer_penalty=10, last_turn=False),
        load_rules("skyjo", rows=2, columns=2, deck={"11": 100, "12": 100}, last_turn=False),
    ],
    ids=["knocker", "a penalty and new stocks", "cleared columns"],
)
def test_the_mean_over_unseen_cards_is_the_margin_with_less_noise(rules):
    real, means = last_movers_margins(rules, 6000, "random" if rules.clear_columns else "heuristic")
    noise = real - means
    assert abs(noise.mean()) < 3 * noise.std() / len(noise) ** 0.5
    assert means.var() < real.var()


def test_where_every_card_was_seen_the_mean_is_the_margin():
    real, means = last_movers_margins(load_rules("classic4", peek_slots=[0, 1, 2, 3]), 50)
    np.testing.assert_allclose(means, real, atol=1e-4)


def test_a_lucky_draw_is_credited_to_its_seat_and_shared_against_the_others():
    rules = load_rules("classic6", players=3)
    tables, observer = Tables(rules, 3, seed=0), observer_for(rules)
    tables.deal(tables.rows)
    tables.public["mover"] = [0, 2, 1]
    observations = np.zeros((3, observer.size), np.float32)
    for name, column in {"drawn": [1, 1, 0], "offer_gain": [6, 0, 9], "draw_gain": [1, 3, 1]}.items():
        observations[:, observer.names.index(f"deal.{name}")] = column
    decisions, luck = np.array([[0, 1, 2], [3, NO_DECISION, 4], [5, 6, 7]]), np.zeros(8, np.float32)
    Luck(tables, observer).credit_draws(tables.rows, observations, decisions, luck)
    assert luck.tolist() == [4, -2, -2, 2, -4, 0, 0, 0]  # 5 and -3, less their mean


@pytest.mark.parametrize("variant", ["classic6", "knock6"])
def test_advantages_are_much_less_noisy_without_the_luck(variant):
    network, noise = network_of(load("generalist", load_rules(variant, players=2))), {}
    for cancel_luck in (False, True):
        settings = PpoSettings(tables=64, batch=8192, cancel_luck=cancel_luck)
        rollout = Rollout(network, settings, np.random.SeedSequence(0))
        share = gather_share(rollout, settings, np.random.default_rng(0))
        noise[cancel_luck] = np.var(share.batch.returns - rollout.experience.columns["values"])
    assert noise[True] < 0.7 * noise[False]


def test_a_run_resumes_exactly_with_the_luck_of_its_deals_in_progress():
    settings = PpoSettings(width=16, slot_width=8, tables=32, batch=1024, minibatches=2, cancel_luck=True)
    first, second = (
        PpoLearner(load_rules("classic6"), settings, seed=0, device=torch.device("cpu"), objective="match")
        for _ in range(2)
    )
    first.iterate(0)
    assert first.state()["rollout.luck"].any()
    assert_resumes_exactly(first, second)


@pytest.mark.parametrize(("rules", "observation"), [("cabo", "features"), ("classic6", "raw")])
def test_luck_cannot_be_told_under_powers_or_from_the_raw_observation(rules, observation):
    with pytest.raises(GolfError, match=r"ppo\.cancel_luck.*remove this key"):
        load_config(rules, ["ppo.cancel_luck=true", f"observation={observation}"])
