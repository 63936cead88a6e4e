"""Ranks and moves as a view spells them, with errors that name the field."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar

from golf_env import GolfError, Rules, ViewError
from golf_env.engine.spec import actions
from golf_env.engine.structs import NONE
from golf_env.moves import action_of, move_names
from golf_env.rules.ranks import read_rank

LONGEST_SPELLING = 40

Meaning = TypeVar("Meaning")


class Parts(NamedTuple):
    action: int
    verb: str
    slot: int
    """As a mask: 0 if the move has none."""


def ranks_in(field: str, spellings: Sequence[Any], rules: Rules) -> list[int]:
    """Positions in `rules.ranks`, and NONE for null. `field` has `{}` for the index of a wrong one."""
    return _read(field, spellings, _ranks(rules.ranks), lambda spelling: _rank(spelling, rules.ranks))


def moves_in_view(field: str, spellings: Sequence[str], slots: int) -> list[Parts]:
    return _read(field, spellings, _moves(slots), lambda spelling: _move(spelling, slots))


def _read(
    field: str, spellings: Sequence[Any], usual: Mapping[Any, Meaning], read: Callable[[Any], Meaning]
) -> list[Meaning]:
    try:
        return [usual[spelling] for spelling in spellings]
    except (KeyError, TypeError):
        meanings: list[Meaning] = []
    try:
        for spelling in spellings:
            meanings.append(read(spelling))
    except GolfError as error:
        raise ViewError(f"{field.format(len(meanings))}: {error}") from None
    return meanings


def _rank(spelling: Any, ranks: tuple[str, ...]) -> int:
    if spelling is None:
        return NONE
    if isinstance(spelling, list | dict) or len(text := str(spelling)) > LONGEST_SPELLING:
        raise GolfError(f"should be a rank, one of {' '.join(ranks)}")
    return _position(text, ranks)


@lru_cache(maxsize=1024)
def _position(spelling: str, ranks: tuple[str, ...]) -> int:
    return ranks.index(read_rank(spelling, ranks))


@lru_cache(maxsize=64)
def _ranks(ranks: tuple[str, ...]) -> dict[str | None, int]:
    return {None: NONE, **{rank: position for position, rank in enumerate(ranks)}}


def _move(spelling: str, slots: int) -> Parts:
    return _moves(slots)[move_names(slots)[action_of(slots, spelling[:LONGEST_SPELLING])]]


@cache
def _moves(slots: int) -> dict[str, Parts]:
    return {
        move_names(slots)[action]: Parts(action, verb.name.lower(), 0 if slot is None else 1 << slot)
        for action, (verb, slot) in enumerate(actions(slots))
    }
