"""A draw of the house rules that people play, for training one network on all of them."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from golf_env import Rules, RulesError, load_rules
from golf_env.rules import differences

Change = dict[str, Any]

BASES = {
    **{"cabo": 12, "classic4": 14, "classic6": 6, "classic9": 2, "eight": 2},
    **{"locked6": 5, "skyjo": 3, "knock4": 6, "knock6": 6, "knock9": 5},
}
"""How often each is drawn. Games with a knock are the hardest to learn, and their deals are short."""
POWER_GOLF, PENALTY = 0.25, 0.2
"""The shares of classic4 that start with power cards, and with a penalty. Each makes it another game."""
CHANGES = {0: 1, 1: 7, 2: 7, 3: 2, 5: 2, 8: 1}
"""How often a draw has that many changes. People write one or two."""
GRIDS = [
    (1, 3),
    (1, 5),
    (1, 6),
    (2, 2),
    (2, 3),
    (2, 3),
    (3, 2),
    (2, 4),
    (2, 4),
    (3, 3),
    (3, 3),
    (2, 5),
    (3, 4),
]
USUAL_VALUES = {"A": [-1, 0, 1, 11], "2": [-2, 2], "J": [0, 10, 11, 20], "Q": [10, 12, 20], "K": [0, 10, 13]}
MATCHES: list[Change] = [{}, {}, {}, {"deals": 4}, {"deals": 18, "points_limit": 100}, {"starter": "closer"}]
AS_POWERS_NEED: Change = {
    **{"opening_flips": 0, "opening_peeks": 2, "new_cards": "face_down", "stock": "draw", "ends_by": "knock"},
    **dict.fromkeys(["flip_turn", "column_locks", "replace_once", "stall_guard"], False),
}
OFTEN = (
    *("closer_penalty", "closer_doubled", "others_score_hand", "last_turn", "knock_after_turn", "zero_at"),
    *("powers", "stock", "opening_peeks"),
)
"""Options that are popular, and change much."""


def draw_rules(chance: Random) -> Rules:
    """A variant with some changes, at its own table, the smallest, the largest, or any that it allows."""
    rules = load_rules(_weighted(BASES, chance), **chance.choice(MATCHES))
    if rules.base == "classic4" and chance.random() < POWER_GOLF:
        rules = load_rules(rules, powers=rules.drawn("powers", chance))
    if rules.base == "classic4" and chance.random() < PENALTY:
        rules = load_rules(rules, closer_penalty=chance.choice([5, 10, 10, 20]))
    for _ in range(_weighted(CHANGES, chance)):
        rules = _changed(rules, chance)
    counts = rules.player_counts
    players = chance.choice([rules.players, counts[0], counts[-1], *chance.choices(counts, k=3)])
    return load_rules(rules, players=players)


def _weighted(weights: dict[Any, int], chance: Random) -> Any:
    return chance.choices([*weights], [*weights.values()])[0]


def _changed(rules: Rules, chance: Random) -> Rules:
    """By one change that is not refused, and that bears on play."""
    while True:
        change = chance.choice([*_of_the_cards(rules, chance), *_of_the_play(rules, chance)])
        with suppress(RulesError):
            if differences(rules, changed := load_rules(rules, **change)):
                return changed


def _of_the_cards(rules: Rules, chance: Random) -> Iterator[Change]:
    """Changes to the grid, the deck and what cards score."""
    choice, packs = chance.choice, chance.choice([0.5, 2, 2])
    for rows, columns in chance.sample(GRIDS, 4):
        yield {"rows": rows, "columns": columns}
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
    for change in (*combinations[:3], *chance.sample(combinations[3:], 2)):
        yield {"combinations": change}


def _of_the_play(rules: Rules, chance: Random) -> Iterator[Change]:
    """What each option declares, and the changes that take several."""
    for key in (*Rules.drawable(), *OFTEN):
        yield {key: rules.drawn(key, chance)}
    near_row = list(range(rules.slots - rules.columns, rules.slots))
    yield chance.choice([{"flip_slots": near_row[: chance.choice([2, 3])]}, {"peek_slots": near_row}])
    yield AS_POWERS_NEED | {"powers": rules.drawn("powers", chance), "exchange_sets": chance.random() < 0.3}
    yield {"stock": "pass", "after_discard": "nothing"}
    yield {"clear_columns": True, "clear_rows": True}
    yield {"closer_penalty": 10, "closer_doubled": chance.random() < 0.3}
