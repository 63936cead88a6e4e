"""The sum of a grid. This is the only place that knows what a combination is.

Every combination is of one rank, so a grid's sum is the sum over ranks of
`score_table(rules)[mask, rank]`, where bit i of the mask says that slot i holds the rank.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, Sized
from functools import cache, lru_cache, partial
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from golf_env.documents.spelling import shown
from golf_env.errors import GolfError
from golf_env.rules.loading import RulesLike, load_rules
from golf_env.rules.model import Rules
from golf_env.rules.options import Combinations
from golf_env.rules.ranks import read_rank

_IMPOSSIBLE = 10**9


def score(rules: RulesLike, grid: Sequence[str | int], /, **options: Any) -> int:
    """The sum of one finished grid, whose cards are given slot by slot."""
    rules = load_rules(rules, **options)
    if isinstance(grid, str | Mapping | Set) or not isinstance(grid, Sized):
        raise GolfError(f"the grid is {shown(grid)}; give a list of ranks, slot by slot")
    if len(grid) != rules.slots:
        raise GolfError(f"the grid has {len(grid)} cards, but these rules have {rules.slots} slots")
    cards = [read_rank(card, rules.ranks) for card in grid]
    cleared = {slot for line in cleared_lines(rules, cards) for slot in line}
    table = score_table(rules)
    points = sum(
        int(table[_mask({slot for slot, card in enumerate(cards) if card == rank} - cleared), index])
        for index, rank in enumerate(rules.ranks)
    )
    return 0 if points == rules.zero_at else points


def cleared_lines(rules: Rules, cards: Sequence[str | None]) -> Iterator[list[int]]:
    """What `clear_rows` leaves out of the sum of a grid that is shown, line by line. A gone slot is None."""
    left = {slot for slot, card in enumerate(cards) if card is not None}
    for line in (rules.shapes["column"] + rules.shapes["row"]) * rules.slots * rules.clear_rows:
        slots = [slot for slot in line if slot in left]
        if len(slots) > 1 and len({cards[slot] for slot in slots}) == 1:
            left.difference_update(slots)
            yield slots


@lru_cache(maxsize=64)
def score_table(rules: Rules) -> NDArray[np.int16]:
    """The points of the cards of one rank, by the mask of their slots and the rank."""
    cards = np.bitwise_count(np.arange(1 << rules.slots)).astype(int)
    table, lowest_of = np.empty((len(cards), len(rules.ranks)), np.int16), cache(partial(_lowest, rules))
    for index, rank in enumerate(rules.ranks):
        value, lowest = rules.values[rank], lowest_of(rules.combinations.of_rank(rank))
        if value < 0 and rules.combinations.negatives_keep_value:
            table[:, index] = lowest.min(axis=1) + value * cards
        else:
            table[:, index] = (lowest + value * np.arange(rules.slots + 1)).min(axis=1)
    table.flags.writeable = False
    return table


def _lowest(rules: Rules, scored: Combinations) -> NDArray[np.int64]:
    """By mask and n, the least that the combinations can score while n of the cards stay out of them."""
    tiled, masks = _tilings(rules, scored), np.arange(1 << rules.slots)
    may_lie_loose = np.ones(len(masks), bool)
    if not scored.optional:
        for shape in masks[tiled < _IMPOSSIBLE][1:]:
            may_lie_loose &= masks & shape != shape

    lowest = np.full((len(masks), rules.slots + 1), _IMPOSSIBLE)
    for combined in masks[tiled < _IMPOSSIBLE]:
        loose = masks[may_lie_loose & (masks & combined == 0)]
        cells = (loose | combined, np.bitwise_count(loose))
        lowest[cells] = np.minimum(lowest[cells], tiled[combined])
    return lowest


def _tilings(rules: Rules, scored: Combinations) -> NDArray[np.int64]:
    """For each mask, the least points of combinations that cover exactly those slots."""
    slots = rules.shapes
    masks = np.arange(1 << rules.slots)
    tiled = np.where(masks == 0, 0, _IMPOSSIBLE)
    if scored.column is not None:
        bonus = 0
        for count in range(1, rules.columns + 1):
            bonus = scored.column_bonus.get(count, bonus)
            for columns in combinations(slots["column"], count):
                tiled[sum(map(_mask, columns))] = count * scored.column + bonus

    pieces = [
        (_mask(shape), points)
        for kind, points in (("row", scored.row), ("diagonal", scored.diagonal), ("square", scored.square))
        if points is not None
        for shape in slots[kind]
    ]
    for count, points in scored.equal.items():
        pieces += [(_mask(shape), points) for shape in combinations(range(rules.slots), count)]
    for piece, points in pieces:
        rest = masks[(masks & piece == 0) & (tiled < _IMPOSSIBLE)]
        tiled[rest | piece] = np.minimum(tiled[rest | piece], tiled[rest] + points)
    return tiled


def _mask(slots: Iterable[int]) -> int:
    return sum(1 << slot for slot in slots)


def unit_of(rules: Rules) -> float:
    """1 over the standard deviation of a card's value, and at most 1. Learners count points in this unit."""
    pack = np.repeat([rules.values[rank] for rank in rules.ranks], [rules.deck[rank] for rank in rules.ranks])
    return float(np.float32(1 / max(1.0, pack.astype(np.float32).std())))


def points_per_unit(rules: Rules) -> float:
    """A margin of this many points is of ordinary size for the rules' deck."""
    return 2 / unit_of(rules)
