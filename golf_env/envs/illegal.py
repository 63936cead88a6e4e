"""What the single-seat environments do about a move that the mask forbids."""

import warnings
from numbers import Real

import numpy as np

from golf_env.arrays import Flags, Ints
from golf_env.errors import GolfError, suggestion
from golf_env.moves import illegal_move, legal_masks, move_names
from golf_env.rules import Rules, score_table

POLICIES = ("penalize", "raise")


class IllegalMoveWarning(UserWarning):
    """A learner ignored the action mask, and its move was replaced and penalized."""


class Referee:
    """Raises, or puts the first legal move in an illegal one's place."""

    def __init__(self, rules: Rules, tables: int, reward: str, policy: str) -> None:
        if policy not in POLICIES:
            raise GolfError(f"illegal: {policy!r} is unknown; {suggestion(policy, POLICIES)}")
        self.penalties = np.full(tables, reward_span(rules, reward))
        """By table. At first, a deal with an illegal move pays no more than the worst deal without one."""
        self._rules, self._raises, self._warned = rules, policy == "raise", False

    def set_penalty(self, rows: Ints, penalty: float) -> None:
        if not isinstance(penalty, Real) or not 0 <= penalty < np.inf:
            raise GolfError(f"illegal_penalty: {penalty!r} is not a number from 0 up; it is subtracted")
        self.penalties[rows] = penalty

    def check(self, rows: Ints, actions: Ints, legal: Ints) -> tuple[Ints, Flags]:
        """The actions to play, and which of the given ones were illegal. `legal` has a mask for each."""
        illegal = legal >> actions & 1 == 0  # NumPy gives 0 for a shift that is negative or too long.
        if not illegal.any():
            return actions, illegal
        unknown = (actions < 0) | (actions >= len(move_names(self._rules)))
        first = (unknown if unknown.any() else illegal).argmax()
        error = illegal_move(self._rules, int(actions[first]), int(legal[first]))
        if self._raises or unknown.any():
            raise error
        if not self._warned:
            penalty = self.penalties[rows[first]]
            warnings.warn(
                f"{error}. Each illegal move is replaced by the first legal one, costs {penalty:g} and"
                ' is counted in info["illegal_moves"]. To avoid them, choose from action_masks() or'
                ' observation["action_mask"], as MaskablePPO does; illegal="raise" makes them errors.',
                IllegalMoveWarning,
                stacklevel=4,
            )
            self._warned = True
        return np.where(illegal, legal_masks(self._rules, legal).argmax(axis=1), actions), illegal


def reward_span(rules: Rules, reward: str) -> float:
    """A bound on how much the rewards of any two deals differ."""
    if reward == "win":
        return 1.0
    table = score_table(rules)[1:]
    per_card = table / np.bitwise_count(np.arange(1, len(table) + 1))[:, None]
    lowest, highest = min(0, rules.slots * per_card.min()), max(0, rules.slots * per_card.max())
    if rules.scoring == "knocker":
        lowest, highest = lowest - highest, max(highest, -lowest)
    lowest -= rules.closer_bonus + rules.closing_bonus + rules.lowest_bonus
    highest = highest * (2 if rules.closer_doubled else 1) + rules.closer_penalty
    highest += rules.tie_penalty + rules.failed_set_penalty * (rules.max_rounds + 1)
    return float(np.ceil(highest - lowest) * (2 if reward == "margin" else 1))
