"""From `Rules` to the record that compiled code reads."""

from functools import lru_cache

import numpy as np

from golf_env.engine.structs import NONE, SPEC, AfterDiscard, Power, Spec, Starter, ZeroFor
from golf_env.moves import moves_of
from golf_env.rules import Rules, score_table
from golf_env.rules.scoring import shapes, unit_of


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
    derived = {
        "ranks": len(rules.ranks),
        "most_players": rules.player_counts[-1],
        "all_slots": (1 << rules.slots) - 1,
        "peek_slots": sum(1 << slot for slot in rules.peek_slots),
        "flip_slots": sum(1 << slot for slot in rules.flip_slots),
        "opening_moves": rules.opening_flips + rules.opening_peeks,
        "after_discard": AfterDiscard[rules.after_discard.upper()],
        "starter": Starter[rules.starter.upper()],
        "zero_for": ZeroFor[rules.zero_for.upper()],
        "points_limit": rules.points_limit or np.iinfo(np.int64).max,
        "passes": rules.stock == "pass",
        "new_cards_face_up": rules.new_cards == "face_up",
        "may_knock": rules.ends_by != "all_face_up",
        "ends_face_up": rules.ends_by != "knock",
        "knocker_scores": rules.scoring == "knocker",
        "ties_are_right": rules.closer_ties == "right",
        "has_powers": bool(rules.powers),
    }
    for name in SPEC.names or ():
        if name in derived or (SPEC[name].shape == () and hasattr(rules, name)):
            spec[name] = derived[name] if name in derived else getattr(rules, name)
    for column in shapes(rules)["column"]:
        spec["column"][column] = sum(1 << slot for slot in column)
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
