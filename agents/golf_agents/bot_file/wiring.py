"""Which numbers each layer of the slot network reads, under some rules and some layout of the features.

`golf_training.networks.slots` follows this in torch, and `slot_network` in ONNX. Stored weights depend on
the order and the meaning of everything here.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np

from golf_agents.bot_file.folding import FIRST_NUMBERS, Array, Join, folded, rule_numbers
from golf_env import Rules
from golf_env.arrays import Floats
from golf_env.moves import PLAIN_VERBS, SLOT_VERBS, move_names, moves_of
from golf_env.observers import Observer, layout
from golf_env.rules.scoring import unit_of

TOLD = ("rules", "rule_gates", "rule_terms", "any_rules")
"""The ways in which a network can be told its rules."""
BY_SLOT = ("columns", "secrets", "further_slots")
"""The blocks besides `own` that have a row for each own slot."""
OCCASIONAL = {
    "power": layout.POWER_SIZE,
    "secrets": layout.SECRET_SLOT_SIZE,
    "theirs": layout.THEIR_SLOT_SIZE,
    "targets": layout.TARGET_SIZE,
    "further": layout.FURTHER_SIZE,
    "further_slots": layout.FURTHER_SLOT_SIZE,
}
"""The blocks of layout 2 that only some rules have, and the sizes of their rows."""
HEADS = {"secret_out": "secrets", "pickers": "theirs", "skip_out": "further"}
"""The layers that go with those blocks."""
SECRET_VERBS = ("GIVE", "MARK")
"""These also pick an own slot, under powers or sets."""
PICKERS = {"theirs": ("SPY", "GET"), "targets": ("TARGET",)}
"""Blocks whose rows are picked by those verbs."""
SKIPS = ("further.call", "further.empty_turn")
"""Where one of these numbers is 1, its output of the layer `skip_out` is added to the logit of `skip`."""
AVERSION = 8
"""How far a logit falls for each standard deviation of a card's value that a failed exchange would cost."""


class Wiring:
    """`also_reads` may name the blocks `next` and `ranks`, and the parts of TOLD.

    A network that reads `rules` has the same weights under all rules that it can play; see `folding`. Only
    with `any_rules` has it weights for the blocks that some rules lack.
    """

    def __init__(self, observer: Observer, also_reads: Sequence[str] = ()) -> None:
        self.observer, self.rules, blocks = observer, observer.rules, observer.blocks
        self.ties, self.rule_numbers = relations(self.rules), None
        if "rules" in also_reads:
            self.rule_numbers = rule_numbers(self.rules)[
                : None if "any_rules" in also_reads else FIRST_NUMBERS
            ]
        self.kinds = list(self.rules.shapes if "rules" in also_reads else self.ties)
        """The shapes that have weights."""
        self.row_sizes = {block: len(numbers) for block, (_, numbers) in blocks.items()}
        """By each block that has weights."""
        if "any_rules" in also_reads:
            self.row_sizes |= OCCASIONAL
        later = ("match", "ending", "power") if "ending" in blocks else ()
        self._context = ("deal", "seats", *later, *also_reads, "further")
        self.context = [block for block in self._context if block in blocks]
        """The blocks that the trunk reads."""
        self.by_slot = [block for block in BY_SLOT if block in blocks]
        self.pickers = {block: verbs for block, verbs in PICKERS.items() if block in blocks}
        verbs = dict.fromkeys(verb for verb, _ in moves_of(self.rules))
        self.further_verbs = [verb.name for verb in verbs if verb not in SLOT_VERBS + PLAIN_VERBS]
        self.spans = {block: observer.span(block) for block in blocks}

    def slot_inputs(self) -> dict[str, int]:
        """The names and sizes of the parts of what is read about one slot."""
        own = dict.fromkeys(["own", *self.kinds], self.row_sizes["own"])
        return own | {block: self.row_sizes[block] for block in BY_SLOT if block in self.row_sizes}

    def trunk_inputs(self, slot_width: int) -> dict[str, int]:
        """The names and sizes of the parts of what the trunk reads."""
        sizes = self.row_sizes | {block: span.stop - span.start for block, span in self.spans.items()}
        return {block: sizes[block] for block in self._context if block in sizes} | {"slots": slot_width}

    def ordinary(self, weights: Mapping[str, Array], numbers: Array, join: Join) -> dict[str, Array]:
        """From a network that is told the rules' `numbers`, the weights of an untold one that plays alike."""
        layers, present = folded(weights, numbers, join), {*self.spans, *self.ties, "slots"}
        inputs = {"slot_in": self.slot_inputs(), "trunk_in": self.trunk_inputs(len(layers["advice.bias"]))}
        for layer, parts in inputs.items():
            columns = np.flatnonzero(np.repeat([part in present for part in parts], [*parts.values()]))
            layers[f"{layer}.weight"] = layers[f"{layer}.weight"][:, columns]
        heads = tuple(head for head, block in HEADS.items() if block in present)
        return layers | {name: weight for name, weight in weights.items() if name.startswith(heads)}

    def further_outputs(self, further: Array, skips: Array, constant: Callable[[Floats], Array]) -> Array:
        """What the further blocks and `skip_out` add to the logits and, last, to the margin."""
        direct, gates, to_skip = map(constant, self._further_matrices)
        return further @ direct + (skips * (further @ gates)) @ to_skip

    @cached_property
    def _further_matrices(self) -> tuple[Floats, Floats, Floats]:
        """Failed exchanges cost what the rules say, so no network has to learn that."""
        names, outputs = (
            self.observer.names[self.spans["further"].start :],
            [*move_names(self.rules), "margin"],
        )
        links = {("further.own_failed", "margin"): -1 / unit_of(self.rules)}
        links["further.others_failed", "margin"] = 1 / unit_of(self.rules)
        for slot in range(self.rules.slots):
            for verb, risk in (("mark", "mark"), ("take", "exchange"), ("place", "exchange")):
                links[f"further_slots[{slot}].{risk}_risk", f"{verb} {slot}"] = -AVERSION
        return (
            np.array([[links.get((name, output), 0) for output in outputs] for name in names], np.float32),
            np.array([[name == gate for gate in SKIPS] for name in names], np.float32),
            np.array([[output == "skip" for output in outputs] for _ in SKIPS], np.float32),
        )


def relations(rules: Rules) -> dict[str, Floats]:
    """For each kind of shape that counts in these rules, how closely it ties each slot to each other."""
    matrices = {}
    for kind, groups in rules.shapes.items():
        if rules.combinations.scores(kind) or (kind == "column" and rules.column_locks):
            shared = np.zeros((rules.slots, rules.slots))
            for group in groups:
                shared[np.ix_(group, group)] += 1 / np.sqrt(max(len(group) - 1, 1))
            np.fill_diagonal(shared, 0)
            matrices[kind] = (shared / 2 if kind == "square" else shared).astype(np.float32)
    return matrices
