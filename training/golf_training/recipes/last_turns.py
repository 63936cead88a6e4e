"""`ppo.last_turns`: lessons in a deal's last turn, where every move can be played to the end."""

import torch
from torch import Tensor

from golf_agents.search.lookahead import margins_of_moves
from golf_agents.search.positions import sloppy_last_turns
from golf_env.rules.scoring import unit_of
from golf_training.networks import Network
from golf_training.networks.bot import NetworkBot
from golf_training.ppo.ppo import masked_log_softmax
from golf_training.torch_settings import drawn_seed

SHUFFLES = 8
WEIGHT = 12
"""Of a position, in decisions of self-play, for each standard deviation of a card's value at stake."""


def last_turns_loss(network: Network, positions: int) -> Tensor | float:
    """The sum over new positions of a logistic loss for each pair of moves, weighted by their difference.

    Unlike a policy gradient it is steepest where the network is sure and wrong. However noisy the margins
    are, it is least when the moves stand in the order of their means (Beygelzimer et al., 2005).
    """
    if (tables := sloppy_last_turns(network.rules, positions, drawn_seed())) is None:
        return 0.0
    seen = network.see(tables.decisions(tables.rows))
    legal = seen["action_mask"] != 0
    with network.inference_mode():
        tried = margins_of_moves(tables, legal.cpu().numpy(), NetworkBot(network), SHUFFLES)
    margins = torch.from_numpy(tried).to(legal.device)
    log_probs = masked_log_softmax(network.read(seen)[0], legal)
    chances = log_probs.detach().exp()
    stakes = (margins[:, :, None] - margins[:, None]).relu() * (legal[:, :, None] & legal[:, None])
    stakes *= chances[:, :, None] + chances[:, None]  # The order of two unlikely moves matters little.
    losses = torch.nn.functional.softplus(log_probs[:, None] - log_probs[:, :, None])
    return WEIGHT * unit_of(network.rules) * (stakes * losses).sum()
