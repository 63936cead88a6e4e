"""What the benchmarks of strength share."""

import torch

import golf_agents
from golf_training.export.model import network_of
from golf_training.networks.bot import NetworkBot


def in_torch(bot, rules):
    """A trained bot that plays through torch, which gives the moves of its file several times as fast."""
    torch.set_num_threads(1)
    return NetworkBot(network_of(golf_agents.load(bot, rules)))


def margin_text(result):
    return f"{result.margin:+.2f} ± {result.margin_ci95:.2f}"


def print_row(*cells, heading=False):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if heading:
        print_row("---", *["---:"] * (len(cells) - 1))
