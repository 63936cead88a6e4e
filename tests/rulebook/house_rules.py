"""Seeded random rules files."""

import random
from contextlib import suppress

from golf_env import VARIANTS, Rules, RulesError, load_rules

FLAGS = [key for key, field in Rules.model_fields.items() if field.annotation is bool]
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


def random_file(seed):
    """A file that may well be refused."""
    chance = random.Random(seed)
    content = {"base": chance.choice(VARIANTS)}
    for change in chance.sample(random_changes(chance), chance.randint(1, 8)):
        content |= change
    return content


def random_rules(seed):
    """Playable rules, far from any variant: each change that is not refused is kept."""
    chance = random.Random(seed)
    rules = load_rules(chance.choice(VARIANTS))
    for change in chance.sample(random_changes(chance), 24):
        with suppress(RulesError):
            rules = load_rules(rules, **change)
    return rules
