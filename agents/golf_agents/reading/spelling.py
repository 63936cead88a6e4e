"""Ranks and moves as a view spells them, with errors that name the field."""

from functools import cache
from typing import Any

from golf_env import GolfError, Rules, ViewError
from golf_env.engine.records import NONE, Verb
from golf_env.engine.spec import actions
from golf_env.moves import action_of, move_names
from golf_env.rules.ranks import read_rank

LONGEST_SPELLING = 40

Parts = tuple[int, Verb, int]
"""A move's action, its verb, and its slot as a mask: 0 if it has none."""


def rank_in(field: str, spelling: Any, rules: Rules) -> int:
    """The rank's position in `rules.ranks`, or NONE for null."""
    if spelling is None:
        return NONE
    if isinstance(spelling, list | dict) or (isinstance(spelling, str) and len(spelling) > LONGEST_SPELLING):
        raise ViewError(f"{field}: should be a rank, one of {' '.join(rules.ranks)}")
    try:
        return rules.ranks.index(spelling if spelling in rules.ranks else read_rank(spelling, rules.ranks))
    except GolfError as error:
        raise ViewError(f"{field}: {error}") from None


def move_in(field: str, spelling: str, slots: int) -> Parts:
    moves = _moves(slots)
    try:
        return moves.get(spelling) or moves[move_names(slots)[action_of(slots, spelling[:LONGEST_SPELLING])]]
    except GolfError as error:
        raise ViewError(f"{field}: {error}") from None


@cache
def _moves(slots: int) -> dict[str, Parts]:
    return {
        move_names(slots)[action]: (action, verb, 0 if slot is None else 1 << slot)
        for action, (verb, slot) in enumerate(actions(slots))
    }
