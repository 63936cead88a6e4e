"""The table of moves that some rules have: as text, such as `take 2`, and as numbered actions."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from golf_env.arrays import Flags, Ints
from golf_env.engine.chance import take_numbers
from golf_env.engine.kernels import pick_at_random
from golf_env.engine.structs import NONE, Verb
from golf_env.errors import IllegalMoveError
from golf_env.rules import Rules

SLOT_VERBS = (Verb.FLIP, Verb.PEEK, Verb.TAKE, Verb.PLACE)
PLAIN_VERBS = (Verb.DRAW, Verb.DISCARD, Verb.PASS, Verb.KNOCK, Verb.SKIP)
"""With `SLOT_VERBS`, the verbs that all rules have actions for."""

TARGETS = 7
"""Rules with powers seat up to eight. All have the same `target` moves, whatever their own limit."""

Moves = tuple[tuple[Verb, int], ...]
"""By action: the verb, and the slot or NONE. `target n` has n - 1 for its slot."""


def moves_of(rules: Rules) -> Moves:
    """Those of every game first, so that they keep their numbers; then any that these rules add."""
    return _moves(*_needs(rules))


def move_names(rules: Rules) -> tuple[str, ...]:
    return _names(*_needs(rules))


def _needs(rules: Rules) -> tuple[int, bool, bool, bool]:
    powers = rules.powers.values()
    return rules.slots, "spy" in powers, "swap" in powers, rules.exchange_sets


@cache
def _moves(slots: int, spies: bool, swaps: bool, marks: bool) -> Moves:
    each, once = range(slots), [NONE]
    verbs = {
        **dict.fromkeys(SLOT_VERBS, each),
        **dict.fromkeys(PLAIN_VERBS, once),
        Verb.TARGET: range(TARGETS if spies or swaps else 0),
        Verb.SPY: each if spies else (),
        **dict.fromkeys((Verb.GIVE, Verb.GET), each if swaps else ()),
        Verb.MARK: each if marks else (),
    }
    return tuple((verb, slot) for verb, chosen in verbs.items() for slot in chosen)


@cache
def _names(*needs: int) -> tuple[str, ...]:
    return tuple(name_of(verb, slot) for verb, slot in _moves(*needs))


@cache
def name_of(verb: int, slot: int) -> str:
    return Verb(verb).name.lower() + ("" if slot == NONE else f" {slot + (verb == Verb.TARGET)}")


def action_of(rules: Rules, move: str) -> int:
    names = move_names(rules)
    try:
        return names.index(" ".join(str(move).lower().split()))
    except ValueError:
        with_slot = ", ".join(name[:-2] for name in names if name.endswith(" 0"))
        targets = " or 'target 1' for the next seat," if "target 1" in names else ""
        raise IllegalMoveError(
            f"{move!r:.60} is not a move; write one of {with_slot} with a slot from 0 to {rules.slots - 1}"
            f" (as in 'take 0'),{targets} or draw, discard, pass, knock or skip"
        ) from None


def move_of(rules: Rules, action: int) -> str:
    names = move_names(rules)
    if not 0 <= action < len(names):
        raise IllegalMoveError(f"{action} is not an action; they run from 0 to {len(names) - 1}")
    return names[action]


def moves_in(rules: Rules, legal: int) -> list[str]:
    """The moves in a mask of actions."""
    return [move for action, move in enumerate(move_names(rules)) if legal >> action & 1]


def illegal_move(rules: Rules, action: object, legal: int, where: str = "") -> IllegalMoveError:
    """The error for an action that is not in the mask `legal`."""
    names = move_names(rules)
    tried = (
        f"{action} ({names[action]})"
        if isinstance(action, int) and 0 <= action < len(names)
        else repr(action)
    )
    choices = ", ".join(f"{names.index(move)} ({move})" for move in moves_in(rules, legal))
    return IllegalMoveError(f"action {tried} is illegal{where}; the legal ones are: {choices or 'none'}")


def legal_masks(rules: Rules, legal: Ints) -> Flags:
    """Masks of actions as rows of flags."""
    return np.asarray(legal[:, None] >> np.arange(len(move_names(rules))) & 1, np.bool_)


def random_actions(legal: Ints, stream: NDArray[np.uint64]) -> Ints:
    """Any one action of each mask. It advances the one random stream that `stream` holds."""
    actions = np.empty(len(legal), np.int64)
    pick_at_random(np.ascontiguousarray(legal), take_numbers(stream, len(legal)), actions)
    return actions
