"""The bot file of a user's own module, checked against the module on real positions."""

from collections.abc import Iterator, Mapping
from itertools import cycle

import numpy as np
import torch

from golf_agents import BotError
from golf_agents.bot_file.graph import Graph, Value
from golf_agents.bot_file.writing import write_bot_file
from golf_agents.bots.random import RandomBot
from golf_agents.bots.trained import TrainedBot
from golf_agents.user_code import blamed_on
from golf_env import Rules, load_rules
from golf_env.match import Matches
from golf_env.tables import Decisions
from golf_training.export.tracing import traced
from golf_training.networks.bot import NetworkBot
from golf_training.networks.own import OwnNetwork

BATCH_SIZES = (40, 1, 2, 7)
CHECKS, MOVES_BETWEEN = 16, 7
"""At each table size. Together they reach the ends of deals, and the later deals of a match."""
TOLERANCE = 2e-3


def module_to_onnx(network: OwnNetwork) -> bytes:
    def trace(graph: Graph, seen: Mapping[str, Value]) -> tuple[Value, Value | None]:
        logits, margin = graph.include(traced(network, network.example()), seen)
        return logits, margin if network.has_value else None

    with network.evaluating():
        content = write_bot_file(network.rules, {}, trace, network.shape, network.observer)
    check_export(network, content)
    return content


def check_export(network: OwnNetwork, content: bytes) -> None:
    """Refuses a file that does not give the network's probabilities and margins."""
    name, original = network.name, NetworkBot(network)
    exported = TrainedBot(f"the export of {name}", content)
    for decisions in _positions(network.rules, "match" if network.shape["reads_match"] else "deal"):
        where = f"{len(decisions)} decisions at tables of {decisions.sights['players'][0]}"
        exactly = torch.backends.cudnn.flags(enabled=False)  # On a GPU, it would round to 10 bits.
        with network.evaluating(), exactly, blamed_on(f"{name}, given {where},"):
            probabilities, margin = original.judge(decisions)
        if margin is None or not np.isfinite(probabilities.sum() + margin.sum()):
            raise BotError(f"{name}, given {where}, returns numbers that are not finite")
        try:
            found = exported.judge(decisions)
        except BotError as error:
            raise _unfaithful(name, f"fails on {where}") from error
        if not np.allclose(found.probabilities, probabilities, rtol=0, atol=TOLERANCE):
            raise _unfaithful(name, f"gives other probabilities for {where}")
        if found.margin is not None and not np.allclose(found.margin, margin, TOLERANCE, 10 * TOLERANCE):
            raise _unfaithful(name, f"gives other values for {where}")


def _positions(rules: Rules, episode: str) -> Iterator[Decisions]:
    """From random play, at the smallest, the usual and the largest table."""
    sizes = cycle(BATCH_SIZES)
    for players in sorted({min(rules.player_counts), rules.players, max(rules.player_counts)}):
        game = load_rules(rules, players=players)
        tables, mover = Matches(game, max(BATCH_SIZES), seed=0, episode=episode, record=True), RandomBot(game)
        mover.seed(0)
        tables.start(tables.rows)
        for _ in range(CHECKS):
            yield tables.decisions(tables.rows[: next(sizes)])
            for _ in range(MOVES_BETWEEN):
                tables.play(tables.rows, mover.choose(tables.decisions(tables.rows)))
                ended = tables.rows[tables.public["over"]]
                tables.settle(ended)
                tables.go_on(ended)


def _unfaithful(name: str, fault: str) -> BotError:
    return BotError(
        f"{name} cannot be exported: its export {fault}. An export records one call, so the module may not"
        " branch or loop on its inputs' values, pass them through NumPy or Python numbers, or remember"
        " earlier calls; torch.where can replace a branch"
    )
