"""`ppo.distil`: searches some of the learner's decisions as `search` does, with the network as the guide."""

import numpy as np
import torch
from torch import Tensor

from golf_agents.search.lookahead import CANDIDATES, margins_of_moves
from golf_env.rules.scoring import unit_of
from golf_training.collector import Columns
from golf_training.networks import Network
from golf_training.networks.bot import NetworkBot
from golf_training.recipes.collector import RecipeCollector

DISTILLING_WEIGHT = 20.0
"""A search's findings are far less noisy than PPO's advantages."""
LATE = 2
"""A decision is searched once the mover has no more cards face down. Earlier ones cost more and gain less."""
LOGITS_A_UNIT = 20
"""What a move's logit gains for a lead of one standard deviation of a card's value."""


def leads(network: Network, collector: RecipeCollector, seen: Columns, shuffles: int) -> Tensor:
    """By table and action, what to add to its logit for its lead over the likeliest move."""
    tables, legal = collector.games.matches, seen["action_mask"] != 0
    hands = tables.public["hands"][tables.rows, tables.movers(tables.rows)]
    is_late = collector.on_device(np.bitwise_count(hands["present"] & ~hands["public"]) <= LATE)
    ranked = network.read(seen)[0].masked_fill(~legal, -torch.inf).topk(CANDIDATES).indices
    tried = torch.zeros_like(legal).scatter(1, ranked, True) & legal & (is_late & (legal.sum(1) > 1))[:, None]
    found = margins_of_moves(
        tables, tried.cpu().numpy(), NetworkBot(network), shuffles, collector.match_model
    )
    margins = collector.on_device(found)
    return (margins - margins.gather(1, ranked[:, :1])) * tried * LOGITS_A_UNIT * unit_of(network.rules)
