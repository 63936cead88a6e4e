"""A wide draw of the house rules that people play, for training one network on all of them."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from golf_agents.bots.generalist import generalist_of
from golf_env import Rules, RulesError, load_rules

Change = dict[str, Any]

BASES = {
    "classic4": 3,
    "classic6": 4,
    "classic9": 2,
    "eight": 2,
    "locked6": 2,
    "skyjo": 2,
    "knock4": 2,
    "knock6": 3,
    "knock9": 3,
}
"""How often each is drawn. The knock games are the hardest to learn."""
PLAYERS = {2: 8, 3: 4, 4: 5, 5: 1, 6: 1}
GRIDS = [(1, 4), (2, 2), (2, 3), (2, 3), (3, 2), (2, 4), (2, 4), (3, 3), (3, 3), (2, 5), (3, 4), (2, 6)]
USUAL_VALUES = {"A": [-1, 0, 1, 11], "2": [-2, 2], "J": [0, 10, 11, 20], "Q": [10, 12, 20], "K": [0, 10, 13]}
HARD: list[Change] = [
    *({"rows": rows, "columns": columns} for rows, columns in GRIDS if rows * columns > 9),
    {"stock": "pass", "after_discard": "nothing"},
    {"scoring": "knocker"},
    {"new_cards": "face_down"},
    {"opening_peeks": 3, "closer_doubled": True},
    {"closer_penalty": 20},
]
"""Changes that are rare in the draw, and slow to be learned."""


def draw_rules(chance: Random) -> Rules:
    """A variant with a few changes or many. Each change that is not refused is kept."""
    rules = load_rules(chance.choices(list(BASES), list(BASES.values()))[0])
    rules = _varied(rules, chance, chance.uniform(0, 0.5), chance.choice([0, 0, 0.1, 0.2, 0.2, 0.3, 0.45]))
    return _changed(rules, {"players": chance.choices(list(PLAYERS), list(PLAYERS.values()))[0]})


def draw_like(rules: Rules, chance: Random) -> Rules:
    """A draw that the same network of the generalist would play as `rules`.

    It is changed once more, since what two rare options do together is learned only where they meet,
    and two in five also get one of the HARD changes.
    """
    while True:
        shares = [chance.choice([0, most / 2, most]) for most in (0.2, 0.3)]
        drawn = _varied(draw_rules(chance), chance, *shares)
        if chance.random() < 0.4:
            drawn = _changed(drawn, chance.choice(HARD))
        if generalist_of(drawn) == generalist_of(rules):
            return drawn


def _varied(rules: Rules, chance: Random, to_cards: float, to_play: float) -> Rules:
    """With about those shares of the changes of each kind."""
    for changes, share in ((_of_the_cards, to_cards), (_of_the_play, to_play)):
        for change in changes(rules, chance):
            if chance.random() < share:
                rules = _changed(rules, change)
    return rules


def _changed(rules: Rules, change: Change) -> Rules:
    with suppress(RulesError):
        return load_rules(rules, **change)
    return rules


def _of_the_cards(rules: Rules, chance: Random) -> Iterator[Change]:
    """Changes to the grid, the deck and what cards score."""
    choice = chance.choice
    rows, columns = choice(GRIDS)
    yield {"rows": rows, "columns": columns}
    packs = choice([0.5, 2, 2])
    yield {"deck": {rank: max(round(rules.deck[rank] * packs), 2) for rank in rules.ranks}}
    yield {"deck": {"X": choice([0, 2, 2, 4])}, "values": {"X": choice([-5, -4, -3, -2, -1, 0])}}
    yield {"values": {rank: choice(values) for rank, values in USUAL_VALUES.items() if rank in rules.ranks}}
    yield {"values": {choice(rules.ranks): choice([-5, -2, 0, 0, 15, 25])}}
    combinations: list[Change] = [
        {"column": choice([None, 0, 0, 0, -5, -10])},
        {"row": choice([None, 0, 0, -10])},
        {"equal": choice([{}, {2: 0}, {2: 0}, {2: 0}, {3: 0}, {4: -10}, {2: 0, 4: -20}])},
        {"diagonal": choice([0, -10])},
        {"square": choice([0, -10, -20, -25])},
        {"column_bonus": {2: choice([-10, -20])}},
        {"optional": not rules.combinations.optional},
        {"negatives_keep_value": not rules.combinations.negatives_keep_value},
    ]
    for change in (*combinations[:3], *chance.sample(combinations[3:], 3)):
        yield {"combinations": change}


def _of_the_play(rules: Rules, chance: Random) -> Iterator[Change]:
    """Changes to the opening, the turns, and how a deal ends and is scored."""
    choice, near_row = chance.choice, list(range(rules.slots - rules.columns, rules.slots))

    def drawn(*keys: str) -> Iterator[Change]:
        return ({key: rules.drawn(key, chance)} for key in keys)

    yield choice([*drawn("opening_flips"), {"flip_slots": near_row[: choice([2, 3])]}])
    yield choice([*drawn("opening_peeks"), {"peek_slots": near_row}])
    yield from drawn("ends_by", "stock", "after_discard", "closer_penalty")
    yield from drawn("flip_turn", "last_turn", "closer_doubled", "column_locks", "clear_columns")
    rare = [
        *drawn("new_cards", "scoring", "closer_bonus", "closer_ties", "zero_for", "starter", "max_rounds"),
        *drawn("start_pile", "discard_drawn", "replace_once", "stall_guard", "others_score_hand"),
    ]
    yield from chance.sample(rare, 6)
