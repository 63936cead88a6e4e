"""Bots made of the user's own function: one from observations to logits, or one from a view to a move."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from golf_agents.bot import Bot, BotError, Judgement
from golf_agents.user_code import BotCodeError, blamed_on
from golf_env import GolfError, Rules, RulesLike, load_rules
from golf_env.arrays import Flags, Ints
from golf_env.documents.spelling import shown
from golf_env.moves import action_of, legal_masks, move_of
from golf_env.observers import Observer, observer_for
from golf_env.tables import Decisions, Seed
from golf_env.views.writing import View

Policy = Callable[[dict[str, NDArray[Any]]], Any]


def from_policy(
    policy: Policy,
    rules: RulesLike,
    observation: str = "features",
    *,
    history_length: int | None = None,
    reads_match: bool = False,
    sample: bool = False,
    seed: Seed = None,
    name: str | None = None,
) -> Bot:
    """A bot that plays the legal action with the highest logit, or with `sample` draws one by their softmax.

    `policy` gets `observation`, `action_mask` and under "raw" `history`, with a row for each decision.
    It returns a row of logits for each, as an array or a tensor. It is shown each deal as a lone one, unless
    `reads_match` says that it learned from matches.
    """
    game = load_rules(rules)
    observer = observer_for(game, observation, history_length)
    bot = PolicyBot(_name_of(policy, name), policy, game, observer, reads_match)
    bot.samples = sample
    bot.seed(seed)
    return bot


def from_function(
    function: Callable[[View], str], rules: RulesLike | None = None, *, name: str | None = None
) -> Bot:
    """A bot that asks `function` for the move, given a whole view. `rules` are for views that state none."""
    maker = partial(FunctionBot, _name_of(function, name), function)
    bot = maker(None if rules is None else load_rules(rules))
    bot.maker = maker
    return bot


def as_learned(decisions: Decisions, rules: Rules, reads_match: bool) -> Decisions:
    """As the environments show them. Where a view has no round, it is the least that the table shows."""
    sights = decisions.sights.copy()
    if not reads_match:
        match = sights["match"]
        match["totals"], match["deal"], match["deals"] = 0, 0, 1
    for row in np.flatnonzero(sights["round"] == -1):
        sight, players = sights[row], int(sights["players"][row])
        public = sum(mask.bit_count() for mask in sight["hands"]["public"][:players].tolist())
        turns = max(
            public - players * (rules.opening_flips + len(rules.flip_slots)), sight["discards"].sum() - 1, 0
        )
        sight["round"] = min(turns // players, rules.max_rounds)
    return replace(decisions, sights=sights)


class PolicyBot(Bot):
    def __init__(
        self, name: str, policy: Policy, rules: Rules, observer: Observer, reads_match: bool
    ) -> None:
        super().__init__(name, rules)
        self._reads_match = reads_match
        self._policy, self._observer, self.history_length = policy, observer, observer.history_length

    def choose(self, decisions: Decisions) -> Ints:
        return self.pick(self.judge(decisions).probabilities)

    def judge(self, decisions: Decisions) -> Judgement:
        seen = self._observer.observe(as_learned(decisions, self.rules, self._reads_match))
        with blamed_on(self.name):
            output = self._policy(seen)
        logits = self._checked(output, legal_masks(self.rules, decisions.sights["legal"]))
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        return Judgement(weights / weights.sum(axis=1, keepdims=True), None)

    def _checked(self, output: Any, legal: Flags) -> NDArray[Any]:
        """The output as an array, with minus infinity for the illegal actions."""
        wanted = f"return logits of shape {legal.shape}: a row for each decision, a column for each action"
        try:
            logits = np.asarray(
                output.detach().cpu().double().numpy() if hasattr(output, "detach") else output, np.float64
            )
        except (TypeError, ValueError, RuntimeError):
            raise BotCodeError(f"{self.name} returned {type(output).__name__}; {wanted}") from None
        if logits.shape != legal.shape:
            got = f"shape {logits.shape}" if logits.ndim else shown(output)
            raise BotCodeError(f"{self.name} returned {got}; {wanted}")
        logits = np.where(legal, np.minimum(logits, np.finfo(np.float32).max), -np.inf)
        if np.isnan(logits).any():
            move = move_of(self.rules, int(np.argwhere(np.isnan(logits))[0, 1]))
            raise BotCodeError(f"{self.name} returned NaN for the legal move {move!r}; check its weights")
        if np.isneginf(logits).all(axis=1).any():
            raise BotCodeError(
                f"{self.name} returned -inf for every legal move; check its use of action_mask"
            )
        return logits


class FunctionBot(Bot):
    needs_views = True

    def __init__(self, name: str, function: Callable[[View], str], rules: Rules | None) -> None:
        super().__init__(name, rules)
        self._function = function

    def choose(self, decisions: Decisions) -> Ints:
        return np.array([self._action(decisions.view(row)) for row in range(len(decisions))], np.int64)

    def _action(self, view: View) -> int:
        legal = list(view["legal"])  # The function may change its view.
        with blamed_on(self.name):
            move = self._function(view)
        with suppress(GolfError):
            if move_of(self.rules, action := action_of(self.rules, move)) in legal:
                return action
        raise BotCodeError(f"{self.name} returned {shown(move)}; return a legal move: {', '.join(legal)}")


def _name_of(function: object, name: str | None) -> str:
    if not callable(function):
        raise BotError(f"{shown(function)} is not a function; give the function itself, and do not call it")
    return name or getattr(function, "__name__", type(function).__name__).strip("<>")
