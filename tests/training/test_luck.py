import numpy as np
import pytest

from golf_agents import load
from golf_env import GolfError, load_rules
from golf_env.moves import action_of
from golf_env.tables import Tables
from golf_training import load_config
from golf_training.export.model import network_of
from golf_training.recipes.luck import UnseenCards, draw_luck
from small_runs import assert_resumes_exactly, learner_for, update


def last_movers_margins(rules, deals, player="heuristic"):
    """What really came of a bot's deals, and the means over the unseen cards."""
    tables, bot = Tables(rules, deals, seed=0), load(player, rules, seed=0)
    luck, real, means = UnseenCards(tables), [], []
    tables.deal(tables.rows)
    while len(rows := np.flatnonzero(~tables.public["over"])):
        movers = tables.movers(rows)
        luck.note_seen(rows)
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
        load_rules("cabo", opening_peeks=0, powers=dict.fromkeys(range(5, 14), "swap")),
    ],
    ids=["knocker", "a penalty and new stocks", "cleared columns", "swaps and sets"],
)
def test_the_mean_over_unseen_cards_is_the_margin_with_less_noise(rules):
    real, means = last_movers_margins(
        rules, 6000, "random" if rules.clear_columns or rules.powers else "heuristic"
    )
    noise = real - means
    assert abs(noise.mean()) < 3 * noise.std() / len(noise) ** 0.5
    assert means.var() < real.var()


def test_where_every_card_was_seen_the_mean_is_the_margin():
    real, means = last_movers_margins(load_rules("classic4", peek_slots=[0, 1, 2, 3]), 50)
    np.testing.assert_allclose(means, real, atol=1e-4)


def test_a_draws_luck_is_its_gain_beyond_the_mean_of_the_stock():
    deck = dict.fromkeys("A23456789", 0) | dict.fromkeys(["10", "J", "Q"], 0) | {"A": 6, "9": 14, "K": 0}
    rules = load_rules("classic4", players=2, deck=deck, peek_slots=[0, 1, 2, 3], combinations=None)
    tables = Tables(rules, 2, 0)
    for row, stock in enumerate(["A999", "9A99"]):  # The other seat hides five of the six aces.
        tables.deal(np.array([row]), deck=[*"9999AAAAA", *stock, *"9" * 7])
    luck = draw_luck(tables, np.full(2, action_of(rules, "draw")))
    np.testing.assert_allclose(luck, [8 - 8 / 11, -8 / 11], rtol=1e-5)
    assert not draw_luck(tables, np.full(2, action_of(rules, "take 0"))).any()


def test_the_luck_of_draws_has_a_mean_of_zero_where_seats_keep_good_cards_in_secret():
    rules = load_rules("classic4", players=8, closer_penalty=10)
    tables, bot, luck = Tables(rules, 2000, 0), load("heuristic", rules), []
    tables.deal(tables.rows)
    while len(tables.rows):
        actions = bot.choose(tables.decisions(tables.rows))
        luck += list(draw_luck(tables, actions)[actions == action_of(rules, "draw")])
        tables.play(tables.rows, actions)
        tables.hold(tables.state[~tables.public["over"]])
    assert abs(np.mean(luck)) < 3 * np.std(luck) / len(luck) ** 0.5 < 0.02


def test_a_lucky_draw_is_credited_to_its_seat_and_shared_against_the_others():
    settings = {"tables": 8, "batch": 2000, "cancel_luck": True, "other_counts": 0}
    learner = learner_for(load_rules("classic6", players=3), settings)
    rollout, observer = learner.collect(), learner.module.observer
    drew = rollout["action"] == action_of(observer.rules, "draw")
    gain = rollout.at_next(rollout["observation"][:, observer.names.index("deal.offer_gain")])
    assert np.corrcoef(rollout["luck"][drew], gain[drew])[0, 1] > 0.3
    assert abs(rollout["luck"].sum()) < 1e-4 * rollout["luck"].abs().sum()


@pytest.mark.parametrize("variant", ["classic6", "classic4", "knock6"])
def test_advantages_are_much_less_noisy_without_the_luck(variant):
    rules, noise = load_rules(variant, players=2), {}
    for cancel_luck in (False, True):
        settings = {"tables": 64, "batch": 8192, "cancel_luck": cancel_luck}
        learner = learner_for(rules, settings, network=network_of(load("generalist", rules)))
        noise[cancel_luck] = update(learner)["advantage_std"] ** 2
    assert noise[True] < 0.7 * noise[False]


def test_a_run_resumes_exactly_with_the_luck_of_its_deals_in_progress():
    settings = {
        "width": 16,
        "slot_width": 8,
        "tables": 32,
        "batch": 1024,
        "minibatches": 2,
        "cancel_luck": True,
    }
    first, second = (learner_for("classic6", settings, objective="match") for _ in range(2))
    update(first)
    assert first.state_dict()["collector"]["columns"]["luck"].any()
    assert_resumes_exactly(first, second)


@pytest.mark.parametrize("setting", ["cancel_luck=true", "sloppy_starts=0.1", "last_turns=0.1"])
def test_a_recipe_that_needs_the_features_is_refused_without_them(setting):
    with pytest.raises(GolfError, match=rf"ppo\.{setting.partition('=')[0]}.*remove this key"):
        load_config("classic6", [f"ppo.{setting}", "observation=raw"])
