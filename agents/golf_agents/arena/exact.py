"""Exact exploitability in a small two-player game: a best response in sequence form (Koller et al., 1994).

The tree is that of the OpenSpiel game. OpenSpiel's own best response gives the same number, but keeps every
node, which takes ten times as long and gigabytes of memory.
"""

from collections import defaultdict
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from golf_agents.arena.contestants import line_up
from golf_agents.bot import Bot, BotError
from golf_agents.loading import BotLike
from golf_env import GolfError, Rules, RulesLike, State
from golf_env.state import tables_of

MAX_NODES = 1_000_000
"""Of the game's tree, the chance nodes included."""
PROBES = 200


def exploitability(bot: BotLike, rules: RulesLike | None = None) -> float:
    """What a best response wins from the bot in a lone deal, in points: the mean over both seats.

    A bot that samples is taken as the mixed policy that it is. It needs the `openspiel` extra.
    """
    with line_up([bot], rules) as (game, (target,)):
        if game.players != 2:
            raise GolfError(f"an exact best response is for two players, not {game.players}; add --players 2")
        tree = _tree_of(game)
        places = list(tree.information_sets.values())
        chances = _chances(target, [place.state for place in places])

    reach, values = np.ones(tree.sequences), np.zeros(tree.sequences)
    for place, row in zip(places, chances, strict=True):
        reach[place.sequences] = reach[place.parent] * row[place.actions]
    for (first, second), margin in tree.margins.items():
        values[first] += reach[second] * margin
        values[second] -= reach[first] * margin
    for place in reversed(places):
        values[place.parent] += values[place.sequences].max()
    return float(values[:2].mean())


def _chances(bot: Bot, states: list[State]) -> NDArray[np.float64]:
    """By state and action, how likely the bot is to make that move."""
    tables, found = tables_of(states), []
    decisions = tables.decisions(tables.rows)
    for seed in range(2):
        bot.seed(seed)
        if bot.samples:
            found.append(bot.judge(decisions).probabilities.astype(np.float64))
        else:
            found.append(np.eye(tables.actions)[bot.checked_choice(decisions)])
    if not np.allclose(found[0], found[1]):
        raise BotError(
            f"{bot.name} varies its moves without giving their chances, so nothing exact can be said of it;"
            " leave out --exact"
        )
    return np.asarray(found[0] / found[0].sum(axis=1, keepdims=True))


class _InformationSet(NamedTuple):
    state: State
    """Any of those that its seat cannot tell apart."""
    parent: int
    """The sequence by which its seat came here."""
    actions: list[int]
    sequences: range
    """For each of the actions."""


class _Tree:
    """A sequence is a seat's own moves so far, as a number. 0 and 1 are the two seats' empty ones."""

    def __init__(self, game: Any) -> None:
        self.sequences, self._nodes = 2, 0
        self.information_sets: dict[str, _InformationSet] = {}
        """Each comes after all that lead to it."""
        self.margins: dict[tuple[int, ...], float] = defaultdict(float)
        """By the two sequences that end a deal: seat 0's margins, weighted by the chance of their cards."""
        _check_size(_estimated_nodes(game))
        self._walk(game.new_initial_state(), 1, (0, 1))

    def _walk(self, node: Any, chance: float, sequences: tuple[int, ...]) -> None:
        self._nodes += 1
        _check_size(self._nodes)
        if node.is_terminal():
            self.margins[sequences] += chance * node.returns()[0]
        elif node.is_chance_node():
            for card, share in node.chance_outcomes():
                self._walk(node.child(card), chance * share, sequences)
        else:
            seat, key, actions = node.current_player(), node.information_state_string(), node.legal_actions()
            if key not in self.information_sets:
                new = range(self.sequences, self.sequences + len(actions))
                self.information_sets[key] = _InformationSet(node.deal, sequences[seat], actions, new)
                self.sequences = new.stop
            for action, own in zip(actions, self.information_sets[key].sequences, strict=True):
                self._walk(node.child(action), chance, (*sequences[:seat], own, *sequences[seat + 1 :]))


@lru_cache(maxsize=1)
def _tree_of(rules: Rules) -> _Tree:
    try:
        from golf_env.openspiel import GolfGame
    except ModuleNotFoundError as error:
        raise GolfError(f"an exact best response needs OpenSpiel. {error.__notes__[-1]}") from None
    return _Tree(GolfGame(rules=rules))


def _estimated_nodes(game: Any) -> float:
    """Knuth's estimate, from the branching along random paths. It stops once it is over the limit."""
    random, nodes = Random(0), 0.0
    for _ in range(PROBES):
        node, width = game.new_initial_state(), 1
        while nodes <= MAX_NODES and (actions := node.legal_actions()):
            width *= len(actions)
            nodes += width / PROBES
            node.apply_action(random.choice(actions))
    return nodes


def _check_size(nodes: float) -> None:
    if nodes > MAX_NODES:
        raise GolfError(
            f"this game is too large to solve: the limit is {MAX_NODES:,} positions. Leave out --exact,"
            " or take fewer ranks, slots and rounds, as configs/rules/tiny.yaml does"
        )
