import numpy as np
import pytest
import torch

import golf_agents
from golf_env import GolfError, load_rules
from golf_env.moves import action_of, legal_masks
from golf_env.tables import Tables
from golf_training import train
from golf_training.export.model import network_of
from golf_training.recipes.distilling import Searcher
from small_runs import assert_resumes_exactly, learner_for, update

RULES = load_rules("classic6", players=2)


def champion():
    return network_of(golf_agents.load("champion", RULES))


def test_a_late_blunder_trails_the_moves_that_avoid_it_and_an_early_one_is_not_searched():
    tables, bot = Tables(RULES, 1, seed=0), golf_agents.load("heuristic", RULES)
    hands = ["K", "K", "2", "K", "K", "2", "3", "4", "5", "6", "7", "8", "Q"]
    deck = [rank for rank, count in zip(RULES.ranks, RULES.copies(2), strict=True) for _ in range(count)]
    for card in hands:
        deck.remove(card)
    tables.deal(tables.rows, deck=hands + deck)
    while tables.in_opening[0]:
        tables.play(tables.rows, bot.choose(tables.decisions(tables.rows)))
    sights, searcher = tables.sights(tables.rows), Searcher(champion(), 12, None)
    legal = legal_masks(RULES, sights["legal"])
    torch.manual_seed(0)
    blunder, draw = action_of(RULES, "take 0"), action_of(RULES, "draw")
    logits = np.zeros(legal.shape, np.float32)
    logits[0, [blunder, draw]] = 2, 1
    assert not searcher.leads(sights, logits, legal).any()

    own = sights["hands"][0, 0]
    for slot, card in enumerate(hands[:4]):
        if not own["public"] >> slot & 1:
            rank = RULES.ranks.index(card)
            own["cards"][slot] = rank
            own["holds"][rank] |= 1 << slot
            own["known_sum"] += RULES.values[card]
            sights["unseen"][0, rank] -= 1
    own["public"] = own["known"] = own["public"] | 15
    leads = searcher.leads(sights, logits, legal)[0]
    assert (leads[blunder], leads[draw] > 5) == (0, True)


@pytest.mark.parametrize("objective", ["margin", "match"])
def test_a_distilling_run_resumes_exactly_since_its_teacher_stays_the_start(objective):
    settings = {"distil": 2, "tables": 16, "batch": 512, "minibatches": 2, "learning_rate": 0.001}
    first, second = (learner_for(RULES, settings, network=champion(), objective=objective) for _ in range(2))
    update(first)
    assert first.state_dict()["collector"]["columns"]["leads"].any()
    assert_resumes_exactly(first, second)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"rules": "classic6"}, "add start_from"),
        ({"rules": "knock4", "start_from": "champion"}, "secret card"),
        ({"rules": "classic6", "start_from": "champion", "opponent": "heuristic"}, "none of opponent"),
    ],
)
def test_distilling_is_refused_where_it_cannot_work(config, cause, tmp_path):
    with pytest.raises(GolfError, match=cause):
        train({**config, "steps": 1, "ppo": {"distil": 4}}, tmp_path / "run")
