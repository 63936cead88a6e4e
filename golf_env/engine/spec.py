"""From `Rules` to the record that compiled code reads."""

from functools import lru_cache

import numpy as np

from golf_env.engine.structs import SLOT_VERBS, SPEC, AfterDiscard, Spec, Verb
from golf_env.rules import Rules, score_table
from golf_env.rules.scoring import shapes


def actions(slots: int) -> list[tuple[Verb, int | None]]:
    """The verb and slot of each action."""
    verbs = list(Verb)
    with_slot: list[tuple[Verb, int | None]] = [
        (v, slot) for v in verbs[:SLOT_VERBS] for slot in range(slots)
    ]
    return with_slot + [(verb, None) for verb in verbs[SLOT_VERBS:]]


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
    options = {
        "slots": rules.slots,
        "ranks": len(rules.ranks),
        "lanes": -(-len(rules.ranks) // 4) * 4,
        "all_slots": (1 << rules.slots) - 1,
        "peek_slots": sum(1 << slot for slot in rules.peek_slots),
        "opening_flips": rules.opening_flips,
        "opening_moves": rules.opening_flips + rules.opening_peeks,
        "after_discard": AfterDiscard[rules.after_discard.upper()],
        "max_rounds": rules.max_rounds,
        "points_limit": np.iinfo(np.int64).max if rules.points_limit is None else rules.points_limit,
        "closer_penalty": rules.closer_penalty,
        "closer_bonus": rules.closer_bonus,
        "rotates": rules.starter == "rotate",
        "start_pile": rules.start_pile,
        "passes": rules.stock == "pass",
        "discard_drawn": rules.discard_drawn,
        "flip_turn": rules.flip_turn,
        "new_cards_face_up": rules.new_cards == "face_up",
        "column_locks": rules.column_locks,
        "replace_once": rules.replace_once,
        "stall_guard": rules.stall_guard,
        "may_knock": rules.ends_by != "all_face_up",
        "ends_face_up": rules.ends_by != "knock",
        "last_turn": rules.last_turn,
        "knocker_scores": rules.scoring == "knocker",
        "others_score_hand": rules.others_score_hand,
        "closer_doubled": rules.closer_doubled,
    }
    for name, value in options.items():
        spec[name] = value
    for column in shapes(rules)["column"]:
        spec["column"][column] = sum(1 << slot for slot in column)


def _fill_actions(spec: Spec, rules: Rules) -> None:
    for action, (verb, slot) in enumerate(actions(rules.slots)):
        spec["verb"][action] = verb
        spec["slot"][action] = slot or 0
        if not slot:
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
    spec["unit"] = 1 / max(1.0, spec["values"][pack].std())


def _fill_scoring(spec: Spec, rules: Rules) -> None:
    table = score_table(rules)
    masks, ranks = np.arange(len(table)), table.shape[1]
    spec["sums"][masks, :ranks] = table
    for slot in range(rules.slots):
        without = masks[masks >> slot & 1 == 0]
        combines = table[without | 1 << slot] - table[without] != spec["values"][:ranks]
        spec["completes"][without, :ranks] |= combines.astype(np.int16) << slot
    spec["combines"] = spec["completes"].any()
