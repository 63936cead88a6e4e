"""The bot file of a network that another library traced, checked against the network on real positions."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np
from onnx import GraphProto

from golf_agents.bot import BotError
from golf_agents.bot_file.graph import OPSET, Graph, Value
from golf_agents.bot_file.learned import magnified
from golf_agents.bot_file.writing import write_bot_file
from golf_agents.bots.random import RandomBot
from golf_agents.bots.trained import TrainedBot
from golf_agents.user_code import blamed_on
from golf_env import Rules, load_rules
from golf_env.arrays import Floats
from golf_env.match import Matches
from golf_env.observers import Observer
from golf_env.observers.observer import Observation
from golf_env.tables import Decisions

BATCH_SIZES = (40, 1, 2, 7)
CHECKS, MOVES_BETWEEN = 16, 7
"""At each table size. Together they reach the ends of deals, and the later deals of a match."""
TOLERANCE = 2e-3

_RANDOM = (
    "Bernoulli",
    "Multinomial",
    "RandomNormal",
    "RandomNormalLike",
    "RandomUniform",
    "RandomUniformLike",
)
_REFUSED = {
    **dict.fromkeys(("If", "Loop", "Scan"), "a bot file has no loops or branches"),
    **dict.fromkeys(_RANDOM, "a bot file draws no random numbers"),
}


class Original(NamedTuple):
    """The network that a file must play as."""

    name: str
    observer: Observer
    shape: Mapping[str, Any]
    read: Callable[[Observation], tuple[Floats, Floats]]
    """Gives the logits and the margins."""

    def given(self, seen: Observation, where: str) -> tuple[Floats, Floats]:
        with blamed_on(f"{self.name}, given {where},"):
            return self.read(seen)


def write_traced(original: Original, traced: GraphProto, has_value: bool) -> bytes:
    """`traced` takes the parts of an observation by name, and gives what `original.read` does."""
    for node in traced.node:
        reason = f"ONNX's operator set {OPSET} lacks it" if node.domain else _REFUSED.get(node.op_type)
        if reason:
            raise BotError(
                f"the module needs the operator {node.op_type} (at {node.name}), and {reason};"
                " write that step with other operations"
            )
    observer = original.observer
    samples = {players: _sample(observer, players) for players in observer.rules.player_counts}
    held, usual = magnified(observer, samples, lambda seen: original.given(seen, "many decisions")[0])

    def hold(observation: Any) -> Any:
        return observation * (~held).astype(np.float32) + usual * held if held.any() else observation

    def trace(graph: Graph, seen: Mapping[str, Value]) -> tuple[Value, Value | None]:
        logits, margin = graph.include(traced, {**seen, "observation": hold(seen["observation"])})
        return logits, margin if has_value else None

    content = write_bot_file(observer.rules, {}, trace, original.shape, observer)
    holding = original._replace(
        read=lambda seen: original.read(seen | {"observation": hold(seen["observation"])})
    )
    check_file_against(holding, content)
    return content


def check_file_against(original: Original, content: bytes) -> None:
    """Refuses a file that does not give the network's probabilities and margins."""
    name, observer = original.name, original.observer
    exported = TrainedBot(f"the export of {name}", content)
    rules, episode = observer.rules, "match" if original.shape["reads_match"] else "deal"
    for decisions in _positions(
        rules, episode, sorted({rules.player_counts[0], rules.players, rules.player_counts[-1]})
    ):
        where = f"{len(decisions)} decisions at tables of {decisions.sights['players'][0]}"
        seen = observer.observe(decisions)
        logits, margin = original.given(seen, where)
        logits = np.where(seen["action_mask"], logits, -np.inf)
        best = logits.max(1, keepdims=True)
        if not (np.isfinite(best).all() and np.isfinite(margin).all()):
            raise BotError(f"{name}, given {where}, returns numbers that are not finite")
        weights = np.exp(logits - best)
        try:
            found = exported.judge(decisions)
        except BotError as error:
            raise _unfaithful(name, f"fails on {where}") from error
        if not np.allclose(
            found.probabilities, weights / weights.sum(1, keepdims=True), rtol=0, atol=TOLERANCE
        ):
            raise _unfaithful(name, f"gives other probabilities for {where}")
        if found.margin is not None and not np.allclose(found.margin, margin, TOLERANCE, 10 * TOLERANCE):
            raise _unfaithful(name, f"gives other values for {where}")


def _sample(observer: Observer, players: int) -> Observation:
    parts = [observer.observe(each) for each in islice(_positions(observer.rules, "deal", [players]), 5)]
    return {key: np.concatenate([seen[key] for seen in reversed(parts)]) for key in parts[0]}


def _positions(rules: Rules, episode: str, table_sizes: Iterable[int]) -> Iterator[Decisions]:
    """From random play."""
    sizes = cycle(BATCH_SIZES)
    for players in table_sizes:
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
