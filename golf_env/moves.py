"""Moves as text, such as `take 2`, and their numbers as actions."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from golf_env.engine.spec import actions
from golf_env.errors import IllegalMoveError


@cache
def move_names(slots: int) -> tuple[str, ...]:
    """The move of each action, for a grid with that many slots."""
    return tuple(verb.name.lower() + ("" if slot is None else f" {slot}") for verb, slot in actions(slots))


def action_of(slots: int, move: str) -> int:
    try:
        return move_names(slots).index(" ".join(str(move).lower().split()))
    except ValueError:
        raise IllegalMoveError(
            f"{move!r} is not a move; write flip, peek, take or place with a slot from 0 to {slots - 1}"
            " (as in 'take 0'), or draw, discard, pass, knock or skip"
        ) from None


def move_of(slots: int, action: int) -> str:
    names = move_names(slots)
    if not 0 <= action < len(names):
        raise IllegalMoveError(f"{action} is not an action; they run from 0 to {len(names) - 1}")
    return names[action]


def moves_in(slots: int, legal: int) -> list[str]:
    """The moves in a mask of actions."""
    return [move for action, move in enumerate(move_names(slots)) if legal >> action & 1]


def illegal_move(slots: int, action: object, legal: int, where: str = "") -> IllegalMoveError:
    """The error for an action that is not in the mask `legal`."""
    names = move_names(slots)
    tried = (
        f"{action} ({names[action]})"
        if isinstance(action, int) and 0 <= action < len(names)
        else repr(action)
    )
    choices = ", ".join(f"{names.index(move)} ({move})" for move in moves_in(slots, legal))
    return IllegalMoveError(f"action {tried} is illegal{where}; the legal ones are: {choices or 'none'}")


def legal_masks(slots: int, legal: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Masks of actions as rows of flags."""
    return np.asarray(legal[:, None] >> np.arange(len(move_names(slots))) & 1, np.bool_)
