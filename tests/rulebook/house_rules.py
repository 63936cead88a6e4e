"""Seeded random rules files.

`random_rules` keeps to the games that layout 1 of the features describes. `any_rules` draws every option.
"""

import random
from contextlib import suppress
from functools import cache

from golf_env import RulesError, load_rules

BASES = ("locked6", "knock4", "knock6", "knock9", "classic4", "classic6", "classic9", "eight")
FLAGS = (
    "start_pile", "discard_drawn", "flip_turn", "column_locks", "replace_once", "stall_guard", "last_turn",
    "others_score_hand", "closer_doubled",
)  # fmt: skip
POWERS = ("peek", "spy", "swap")
FURTHER_BASES = (
    {"base": "skyjo"},
    {"base": "skyjo", "rows": 2, "opening_flips": 5},
    {"base": "classic6", "clear_columns": True, "opening_flips": 4},
    {"base": "eight", "clear_columns": True},
    {"base": "knock9", "clear_columns": True, "combinations": {"column": 0}, "flip_turn": True},
    {"base": "cabo"},
    {"base": "cabo", "columns": 6, "deck": dict.fromkeys(range(14), 0) | {9: 8, 11: 40}},
    {"base": "classic4", "powers": {7: "peek", 8: "peek", 9: "spy", 10: "spy", "J": "swap", "Q": "swap"}},
    {"base": "knock6", "exchange_sets": True, "stock": "draw", "replace_once": False, "stall_guard": False},
)
GRIDS = [(rows, columns) for rows in range(1, 7) for columns in range(1, 7) if rows * columns <= 12]
RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K", "X"]


def random_changes(chance):
    """Changes to a rules file, each of options that belong together. Many contradict each other."""
    rows, columns = chance.choice(GRIDS)
    scale = chance.choice([10, 10, 30, 1000])
    most = chance.choice([1, 2, 4, 8])

    def points():
        return chance.randint(-scale, scale)

    ranks = chance.sample(RANKS, chance.randint(1, len(RANKS)))
    combinations = {kind: chance.choice([points(), None]) for kind in ("column", "row", "diagonal", "square")}
    combinations |= {kind: {chance.randint(2, 4): points()} for kind in ("equal", "column_bonus")}
    combinations |= {flag: chance.random() < 0.5 for flag in ("optional", "negatives_keep_value")}
    options = {
        "players": chance.randint(2, 5),
        "max_rounds": chance.choice([1, 3, 12]),
        "double_deck_from": chance.randint(2, 6),
        "opening_flips": chance.randint(0, 4),
        "opening_peeks": chance.randint(0, 3),
        "peek_slots": chance.sample(range(6), chance.randint(0, 3)),
        "stock": chance.choice(["draw", "pass"]),
        "after_discard": chance.choice(["nothing", "may_flip", "must_flip", "must_flip_unless_last"]),
        "new_cards": chance.choice(["face_up", "face_down"]),
        "ends_by": chance.choice(["all_face_up", "knock", "either"]),
        "scoring": chance.choice(["own_hand", "knocker"]),
        "closer_penalty": abs(points()),
        "closer_bonus": abs(points()),
        **{flag: chance.random() < 0.5 for flag in FLAGS},
    }
    return [
        {"rows": rows, "columns": columns},
        {"max_players": 12, "players": chance.randint(2, 12)},
        {"deck": {rank: chance.randint(0, most) for rank in ranks}, "values": {r: points() for r in ranks}},
        *({"combinations": {kind: value}} for kind, value in combinations.items()),
        *({key: value} for key, value in options.items()),
    ]


def further_changes(chance, rules):
    """More changes, which go beyond layout 1. A small deck of few ranks brings sets, ties and reshuffles."""
    few = chance.sample(rules.ranks, min(chance.randint(1 + rules.slots // 5, 4), len(rules.ranks)))
    copies = (rules.players * rules.slots + chance.randint(2, 8)) // len(few) + 1
    options = {
        "starter": chance.choice(["rotate", "fixed", "closer", "highest"]),
        "flip_slots": chance.sample(range(rules.slots), chance.randint(0, min(rules.slots, 3))),
        "powers": {rank: chance.choice([*POWERS, *POWERS, None]) for rank in few},
        "closer_ties": chance.choice(["right", "wrong"]),
        "zero_for": chance.choice(["nobody", "closer", "lowest"]),
        **{flag: chance.random() < 0.7 for flag in ("clear_columns", "closer_immune", "exchange_sets")},
    }
    deck = dict.fromkeys(rules.ranks, 0) | dict.fromkeys(few, copies)
    return [{"deck": deck}, *({key: value} for key, value in options.items())]


def added_changes(chance, rules):
    """Changes to the options that no variant has. Small numbers make the exact sums and the ties come up."""
    size, low = chance.choice([5, 5, 1000]), sorted(rules.values[rank] for rank in rules.ranks)[:3]
    kinds = {
        kind: chance.choice([chance.randint(-9, 9), None]) for kind in ("column", "row", "diagonal", "square")
    }
    kinds |= {"equal": chance.choice([{1: 1}, {2: -4}, {1: 9, 3: 0}, None]), "column_bonus": {2: -20}}
    by_rank = {
        rank: dict(chance.sample(sorted(kinds.items()), chance.randint(1, 2)))
        for rank in chance.sample(rules.ranks, min(2, len(rules.ranks)))
    }
    options = {
        "zero_at": sum(chance.choices(low, k=rules.slots)),
        "total_resets": {chance.randint(-5, 40): chance.randint(-9, 9) for _ in range(16)},
        **dict.fromkeys(("knock_after_turn", "empty_turn"), True),
        **{key: chance.randint(1, size) for key in ("closing_bonus", "lowest_bonus", "tie_penalty")},
        "failed_set_penalty": chance.randint(1, size),
    }
    only_columns = dict.fromkeys([*kinds, "by_rank"]) | {"column": 0}
    return [
        {"clear_rows": True, "combinations": only_columns},
        {"combinations": {"by_rank": by_rank}},
        *({key: value} for key, value in options.items()),
    ]


def random_file(seed):
    """A file of any options, which may well be refused."""
    chance = random.Random(seed)
    base = chance.choice([*BASES, "skyjo", "cabo"])
    changes = random_changes(chance) + further_changes(chance, load_rules(base))
    changes += added_changes(chance, load_rules(base))
    chosen = chance.sample(changes, chance.randint(1, 6))
    return {"base": base} | {key: value for change in chosen for key, value in change.items()}


@cache
def random_rules(seed):
    """Playable rules, far from any variant."""
    chance = random.Random(seed)
    return _changed(load_rules(chance.choice(BASES)), chance.sample(random_changes(chance), 24))


@cache
def any_rules(seed):
    """Playable rules, most of them with cleared columns, powers or sets, and with options of no variant."""
    chance = random.Random(seed)
    rules = load_rules(chance.choice([*FURTHER_BASES, chance.choice(BASES), chance.choice(BASES)]))
    rules = _changed(rules, chance.sample(random_changes(chance), 12))
    rules = _changed(rules, [change for change in further_changes(chance, rules) if chance.random() < 0.7])
    share = chance.choice([0.7, 0.7, 0.4, 0])
    return _changed(rules, [change for change in added_changes(chance, rules) if chance.random() < share])


def _changed(rules, changes):
    """Keeps each change that is not refused."""
    for change in changes:
        with suppress(RulesError):
            rules = load_rules(rules, **change)
    return rules
