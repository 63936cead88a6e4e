"""Ranks and moves as a view spells them, with errors that name the field."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from golf_env.engine.structs import NONE
from golf_env.errors import GolfError, ViewError
from golf_env.moves import action_of, move_names, moves_of, name_of
from golf_env.rules import Rules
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


def moves_in_view(field: str, spellings: Sequence[str], rules: Rules) -> list[Parts]:
    return _read(field, spellings, _moves(rules), lambda spelling: _move(spelling, rules))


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


def _move(spelling: str, rules: Rules) -> Parts:
    return _moves(rules)[move_names(rules)[action_of(rules, spelling[:LONGEST_SPELLING])]]


@lru_cache(maxsize=64)
def _moves(rules: Rules) -> dict[str, Parts]:
    return {
        name_of(verb, slot): Parts(action, verb.name.lower(), 0 if slot == NONE else 1 << slot)
        for action, (verb, slot) in enumerate(moves_of(rules))
    }
