"""From `Rules` to the record that compiled code reads."""

from functools import lru_cache
from typing import get_args

import numpy as np

from golf_env.engine.structs import NEVER, NONE, PACKED, SPEC, Power, Spec
from golf_env.moves import moves_of
from golf_env.rules import Rules, score_table
from golf_env.rules.scoring import unit_of


@lru_cache(maxsize=64)
def spec_of(rules: Rules) -> Spec:
    """The spec of these rules, for all their player counts. It is shared: never change it."""
    spec = np.zeros(1, SPEC)[0]
    _fill_options(spec, rules)
    _fill_actions(spec, rules)
    _fill_deck(spec, rules)
    _fill_scoring(spec, rules)
    return spec


def _fill_options(spec: Spec, rules: Rules) -> None:
    for key in PACKED:
        value, choices = getattr(rules, key), get_args(Rules.model_fields[key].annotation)
        spec[key] = choices.index(value) if isinstance(value, str) else NEVER if value is None else value
    derived = {
        "slots": rules.slots,
        "ranks": len(rules.ranks),
        "most_players": rules.player_counts[-1],
        "all_slots": (1 << rules.slots) - 1,
        "peek_slots": sum(1 << slot for slot in rules.peek_slots),
        "flip_slots": sum(1 << slot for slot in rules.flip_slots),
        "opening_moves": rules.opening_flips + rules.opening_peeks,
        "resets": len(rules.total_resets),
        "passes": rules.stock == "pass",
        "new_cards_face_up": rules.new_cards == "face_up",
        "knock_is_a_turn": rules.ends_by != "all_face_up" and not rules.knock_after_turn,
        "ends_face_up": rules.ends_by != "knock",
        "knocker_scores": rules.scoring == "knocker",
        "ties_are_right": rules.closer_ties == "right",
        "has_powers": bool(rules.powers),
        "has_further": rules.is_further,
    }
    for name, value in derived.items():
        spec[name] = value
    lines = [(kind, line) for kind in ("column", "row") for line in rules.shapes[kind]]
    for index, (kind, line) in enumerate(lines):
        spec["lines"][index] = spec[kind][line] = sum(1 << slot for slot in line)
    for index, reset in enumerate(rules.total_resets.items()):
        spec["total_resets"][index] = reset
    spec["power"] = NONE
    for index, rank in enumerate(rules.ranks):
        if power := rules.powers.get(rank):
            spec["power"][index] = Power[power.upper()]


def _fill_actions(spec: Spec, rules: Rules) -> None:
    for action, (verb, slot) in enumerate(moves_of(rules)):
        spec["verb"][action], spec["slot"][action] = verb, slot
        if slot <= 0:
            spec["first_action"][verb] = action
        spec["actions"] += 1


def _fill_deck(spec: Spec, rules: Rules) -> None:
    ranks = len(rules.ranks)
    for players in rules.player_counts:
        spec["copies"][players, :ranks] = rules.copies(players)
    spec["deck_size"] = spec["copies"].sum(axis=1)
    pack = np.repeat(np.arange(ranks), [rules.deck[rank] for rank in rules.ranks])
    spec["deck"] = np.resize(pack, len(spec["deck"]))
    spec["values"][:ranks] = [rules.values[rank] for rank in rules.ranks]
    spec["highest_value"] = spec["values"][:ranks].max()
    spec["unit"] = unit_of(rules)


def _fill_scoring(spec: Spec, rules: Rules) -> None:
    table = score_table(rules)
    masks, ranks = np.arange(len(table)), table.shape[1]
    spec["sums"][masks, :ranks] = table
    for slot in range(rules.slots):
        costs = table[masks | 1 << slot] - table[masks & ~(1 << slot)]
        spec["costs"]["slot"][: len(masks), :ranks, slot] = costs
        combines = (costs != spec["values"][:ranks]) & (masks >> slot & 1 == 0)[:, None]
        spec["completes"][: len(masks), :ranks] |= combines.astype(np.int16) << slot
    spec["combines"] = spec["completes"].any()
