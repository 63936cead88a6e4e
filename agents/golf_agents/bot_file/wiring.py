"""Which numbers each layer of the slot network reads, under some rules and some layout of the features.

`golf_training.networks.slots` follows this in torch, and `slot_network` in ONNX. Stored weights depend on
the order and the meaning of everything here.
"""

from collections.abc import Sequence

import numpy as np

from golf_env import Rules
from golf_env.arrays import Floats, Ints
from golf_env.moves import PLAIN_VERBS, SLOT_VERBS, moves_of
from golf_env.observers import Observer
from golf_env.rules.scoring import shapes, unit_of

SECRET_VERBS = ("GIVE", "MARK")
"""These also pick an own slot, under powers or sets."""
PICKERS = {"theirs": ("SPY", "GET"), "targets": ("TARGET",)}
"""Blocks whose rows are picked by those verbs."""
GATED_LAYERS = ("slot_in", "trunk_in", "trunk")


class Wiring:
    """`also_reads` may name the blocks `next` and `ranks`, and `rules` and `rule_gates`.

    A network that reads `rules` is told them as numbers, and has the same weights under all rules without
    powers or sets. The numbers add to its biases, and with `rule_gates` they also scale its hidden units.
    """

    def __init__(self, observer: Observer, also_reads: Sequence[str] = ()) -> None:
        self.observer, self.rules, blocks = observer, observer.rules, observer.blocks
        self.ties = relations(self.rules)
        self.rule_numbers = rule_numbers(self.rules) if "rules" in also_reads else None
        self.gated = GATED_LAYERS if "rule_gates" in also_reads else ()
        self.kinds = list(shapes(self.rules) if "rules" in also_reads else self.ties)
        """The shapes that have weights."""
        later = ("match", "ending", "power") if "ending" in blocks else ()
        self.context = [block for block in ("deal", "seats", *later, *also_reads) if block in blocks]
        """The blocks that the trunk reads."""
        self.by_slot = [block for block in ("columns", "secrets") if block in blocks]
        """The blocks besides `own` that have a row for each own slot."""
        self.pickers = {block: verbs for block, verbs in PICKERS.items() if block in blocks}
        verbs = dict.fromkeys(verb for verb, _ in moves_of(self.rules))
        self.further_verbs = [verb.name for verb in verbs if verb not in SLOT_VERBS + PLAIN_VERBS]
        self.spans = {block: observer.span(block) for block in blocks}

    def row_size(self, block: str) -> int:
        return len(self.observer.blocks[block][1])

    def slot_inputs(self) -> dict[str, int]:
        """The names and sizes of the parts of what is read about one slot."""
        own = dict.fromkeys(["own", *self.kinds], self.row_size("own"))
        return own | {block: self.row_size(block) for block in self.by_slot}

    def read_slot_inputs(self) -> Ints:
        """Their positions, without those of the shapes that do not count in these rules."""
        parts = self.slot_inputs()
        is_read = [part in self.ties or part not in self.kinds for part in parts]
        return np.flatnonzero(np.repeat(is_read, [*parts.values()]))

    def trunk_inputs(self, slot_width: int) -> dict[str, int]:
        """The names and sizes of the parts of what the trunk reads."""
        spans = {block: self.spans[block] for block in self.context}
        return {block: span.stop - span.start for block, span in spans.items()} | {"slots": slot_width}


def relations(rules: Rules) -> dict[str, Floats]:
    """For each kind of shape that counts in these rules, how closely it ties each slot to each other."""
    matrices = {}
    for kind, groups in shapes(rules).items():
        if getattr(rules.combinations, kind) is not None or (kind == "column" and rules.column_locks):
            shared = np.zeros((rules.slots, rules.slots))
            for group in groups:
                shared[np.ix_(group, group)] += 1 / np.sqrt(max(len(group) - 1, 1))
            np.fill_diagonal(shared, 0)
            matrices[kind] = (shared / 2 if kind == "square" else shared).astype(np.float32)
    return matrices


def points_per_unit(rules: Rules) -> float:
    """A margin of this many points is of ordinary size for the rules' deck."""
    return 2 / unit_of(rules)


def rule_numbers(rules: Rules) -> Floats:
    """The rules of a deal as numbers of about -1 to 1. Points are measured by the spread of the deck."""
    values, copies = np.array([rules.values[rank] for rank in rules.ranks]), rules.copies(rules.min_players)
    mean, unit = np.average(values, weights=copies), points_per_unit(rules)
    scored = rules.combinations

    def saving(points: int | None, cards: int) -> float:
        return 0.0 if points is None else float(np.tanh((cards * mean - points) / unit / 4))

    several = min((count for count in scored.equal if count > 2), default=0)
    numbers = [
        rules.slots / 6 - 1,
        6 / max(rules.slots, 3) - 1,
        min(rules.rows, 4) - 2,
        *np.tanh([mean / unit, (values.min() - mean) / unit + 1, (values.max() - mean) / unit - 1]),
        np.tanh(sum(copies) / 50 - 1),
        saving(scored.column, rules.rows),
        saving(scored.row, rules.columns),
        saving(scored.diagonal, rules.rows),
        saving(scored.square, 4),
        saving(scored.equal.get(2), 2),
        saving(scored.equal.get(several), several),
        scored.optional,
        bool(scored.column_bonus),
        2 * (rules.opening_flips + len(rules.flip_slots)) / rules.slots,
        2 * (rules.opening_peeks + len(rules.peek_slots)) / rules.slots,
        rules.stock == "pass",
        not rules.discard_drawn,
        rules.after_discard != "nothing",
        rules.after_discard.startswith("must_flip"),
        rules.after_discard == "must_flip",
        rules.flip_turn,
        rules.new_cards == "face_down",
        rules.column_locks,
        rules.clear_columns,
        rules.replace_once,
        rules.stall_guard,
        rules.ends_by != "all_face_up",
        rules.ends_by != "knock",
        not rules.last_turn,
        5 / max(rules.max_rounds, 4),
        rules.scoring == "knocker",
        rules.others_score_hand,
        rules.zero_for != "nobody",
        rules.zero_for == "lowest",
        rules.closer_ties == "wrong",
        rules.closer_doubled,
        *np.tanh([rules.closer_penalty / unit / 2, rules.closer_bonus / unit]),
    ]
    return np.array(numbers, np.float32)
