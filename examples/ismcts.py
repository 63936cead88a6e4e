"""Information-set Monte Carlo tree search on `State`, as a bot. From this folder:

golf eval py:ismcts:make --rules knock4 --deals 200
"""

import math
import random
from collections import Counter

import golf_agents
import golf_env

WAVE = 64
"""Descents whose playouts are run together."""
EXPANSION = 32
"""An information set chooses its own moves once this many playouts have started there."""
EXPLORATION = 8.0
"""In points."""


class Tree:
    """The statistics of each move, by what its seat knew. Every seat plays for its own margin."""

    def __init__(self, root):
        self.root = root.key(root.seat)
        self.reached = Counter({self.root: EXPANSION})
        self.tries, self.finished, self.won = Counter(), Counter(), Counter()

    def descend(self, state):
        """Plays the state down to a leaf, and gives the path."""
        path = []
        while not state.is_over:
            key = state.key(state.seat) if path else self.root
            self.reached[key] += 1
            if self.reached[key] <= EXPANSION:
                break
            move = max(state.legal, key=lambda move: self.promise(key, move))
            self.tries[key, move] += 1
            path.append((state.seat, key, move))
            state.play(move)
        return path

    def promise(self, key, move):
        if not self.finished[key, move]:
            return 1e9 - self.tries[key, move]
        doubt = math.sqrt(math.log(self.reached[key]) / self.tries[key, move])
        return self.won[key, move] / self.finished[key, move] + EXPLORATION * doubt

    def back_up(self, path, margins):
        for seat, key, move in path:
            self.finished[key, move] += 1
            self.won[key, move] += margins[seat]


def make(rules, waves=12, seed=0):
    heuristic, seeds = golf_agents.load("heuristic", rules), random.Random(seed)

    def choose(view):
        root = golf_env.state_from_view(view, seed=0)
        tree = Tree(root)
        for _ in range(waves):
            worlds = [root.resample(root.seat, seeds.getrandbits(63)) for _ in range(WAVE)]
            paths = [tree.descend(world) for world in worlds]
            for path, margins in zip(paths, golf_agents.play_on(worlds, heuristic), strict=True):
                tree.back_up(path, margins)
        return max(root.legal, key=lambda move: tree.tries[tree.root, move])

    return golf_agents.from_function(choose)
