"""A network whose weights are shared between slots.

Each slot is read together with the slots that it can combine with. A trunk reads the slots' mean
and the state of the deal, and a head scores each slot's moves in the light of the trunk. What is
learned about one slot or rank thus holds for all of them.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from golf_agents.bot_file.folding import LAYERS
from golf_agents.bot_file.graph import Graph, Value
from golf_agents.bot_file.slot_network import trace_slots
from golf_agents.bot_file.wiring import PICKERS, SECRET_VERBS, SKIPS, Wiring
from golf_env import Rules
from golf_env.moves import PLAIN_VERBS, SLOT_VERBS
from golf_env.observers import Observer, observer_for
from golf_env.rules.scoring import points_per_unit
from golf_training.networks.base import Network

Layers = dict[str, Tensor]

PICKER_WIDTH, ENCODER_WIDTH, CODE_WIDTH = 16, 192, 64
GATED = ("slot_in", "trunk_in", "trunk")
SHIFTED, OUTPUTS = (*GATED, "advice"), ("slot_out", "plain_out")
TERMS = dict(zip(LAYERS, (32, 96, 96, 32, 24, 8, 16), strict=True))
"""How many matrices of rank one the rules add to each layer."""


class SlotNetwork(Network):
    """`Wiring` explains `also_reads`."""

    ties: Tensor
    rule_numbers: Tensor
    hidden: Tensor
    """The units that the latest call's margins were read from."""
    _cached_layers: Layers | None = None

    def __init__(
        self,
        rules: Rules,
        observer: Observer | None = None,
        *,
        width: int,
        slot_width: int,
        also_reads: Sequence[str] = (),
    ) -> None:
        options = {"also_reads": list(also_reads)} if also_reads else {}
        super().__init__(rules, observer, kind="slots", width=width, slot_width=slot_width, **options)
        wiring = self._wire()
        self.inputs = {"slot_in": wiring.slot_inputs(), "trunk_in": wiring.trunk_inputs(slot_width)}
        """For the layers that read the observation, the names and sizes of their inputs."""
        self.slot_in = nn.Linear(sum(self.inputs["slot_in"].values()), slot_width)
        self.trunk_in = nn.Linear(sum(self.inputs["trunk_in"].values()), width)
        self.trunk = nn.Linear(width, width)
        self.advice = nn.Linear(width, slot_width)
        self.slot_head = nn.Linear(slot_width, slot_width, bias=False)
        self.slot_out = nn.Linear(slot_width, len(SLOT_VERBS))
        self.plain_out = nn.Linear(width, len(PLAIN_VERBS) + 1)
        self.pickers, self.told, self.gates = nn.ModuleDict(), nn.ModuleDict(), nn.ModuleDict()
        if "secrets" in wiring.row_sizes:
            for block, verbs in PICKERS.items():
                self.pickers[block] = _Picker(wiring.row_sizes[block], width, len(verbs))
            self.secret_out = nn.Linear(slot_width, len(SECRET_VERBS))
        if "further" in wiring.row_sizes:
            self.skip_out = nn.Linear(width, len(SKIPS))
        if wiring.rule_numbers is not None:
            self._add_rule_layers(len(wiring.rule_numbers), also_reads)
        self._initialise()

    def under(self, rules: Rules) -> Self:
        """For a network that is told its rules: itself under others. The two share their weights."""
        other = copy(self)
        other.rules, other.observer, other._buffers = rules, observer_for(rules, self.observer.name), {}
        other._wire()
        return other.to(self.ties.device)

    def readers(self, layer: str) -> dict[tuple[str, str], Tensor]:
        """The weights that read one of `inputs`: a view for each matrix and each part, by their names."""
        parts, weights = self.inputs[layer], self.state_dict()
        return {
            (name, part): columns
            for name in weights.keys() & {f"{layer}.weight", f"terms.{layer}.reads.weight"}
            for part, columns in zip(parts, weights[name].split_with_sizes([*parts.values()], 1), strict=True)
        }

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        wiring, size, slots = self.wiring, len(observations), self.rules.slots
        layers = self._cached_layers or self._layers()

        def layer(name: str) -> tuple[Tensor, Tensor]:
            return layers[f"{name}.weight"], layers[f"{name}.bias"]

        def rows(block: str) -> Tensor:
            """By row and then by decision: mixing the slots is then one matrix product."""
            return (
                observations[:, wiring.spans[block]].view(size, -1, wiring.row_sizes[block]).transpose(0, 1)
            )

        own = rows("own").contiguous()
        related = [(ties @ own.view(slots, -1)).view_as(own) for ties in self.ties]
        about_slots = torch.cat([own, *related, *map(rows, wiring.by_slot)], 2).flatten(0, 1)
        each = nn.functional.linear(about_slots, *layer("slot_in")).relu_().view(slots, size, -1)

        # Two products, so that no gradient is worked out for the observations.
        context = torch.cat([observations[:, wiring.spans[block]] for block in wiring.context], 1)
        weight, bias = layer("trunk_in")
        context_reader, slots_reader = weight.T.tensor_split([context.shape[1]])
        trunk = torch.addmm(bias, context, context_reader)
        trunk = trunk.addmm_(each.sum(0), slots_reader, alpha=2 / slots).relu_()
        trunk = nn.functional.linear(trunk, *layer("trunk")).relu_()
        self.hidden = trunk.detach()
        advice = nn.functional.linear(trunk, *layer("advice"))
        advised = nn.functional.linear(each, layers["slot_head.weight"]).add_(advice).relu_()

        by_slot = _by_output(advised, *layer("slot_out"))
        plain, margin = torch.split(_by_output(trunk, *layer("plain_out")), len(PLAIN_VERBS))
        further: dict[str, Tensor] = {}
        if wiring.pickers:
            further.update(zip(SECRET_VERBS, _by_output(advised, *self.secret_out.parameters()), strict=True))
        for block, verbs in wiring.pickers.items():
            further.update(zip(verbs, self.pickers[block](rows(block), trunk), strict=True))
        logits = [by_slot.view(-1, size), plain, *(further[verb] for verb in wiring.further_verbs)]
        joined, points = torch.cat([part.T for part in logits], 1), margin[0] * self.points_per_unit
        if "further" not in wiring.spans:
            return joined, points
        numbers = observations[:, wiring.spans["further"].start :]
        added = wiring.further_outputs(numbers, self.skip_out(trunk), numbers.new_tensor)
        return joined + added[:, :-1], points + added[:, -1]

    @contextmanager
    def inference_mode(self) -> Iterator[None]:
        with super().inference_mode():
            outer = self._cached_layers
            self._cached_layers = outer or self._layers()
            try:
                yield
            finally:
                self._cached_layers = outer

    def trace(self, graph: Graph, observations: Value) -> tuple[Value, Value]:
        return trace_slots(graph, self.wiring, observations)

    def _wire(self) -> Wiring:
        self.wiring = wiring = Wiring(self.observer, self.shape.get("also_reads", ()))
        self.points_per_unit = points_per_unit(self.rules)
        ties = np.array([*wiring.ties.values()], np.float32)
        self.register_buffer("ties", torch.from_numpy(ties), persistent=False)
        if wiring.rule_numbers is not None:
            self.register_buffer("rule_numbers", torch.from_numpy(wiring.rule_numbers), persistent=False)
        return wiring

    def _add_rule_layers(self, numbers: int, also_reads: Sequence[str]) -> None:
        """`folded` says what each does."""
        has_terms = "rule_terms" in also_reads
        code = numbers + CODE_WIDTH * has_terms
        for name in [*SHIFTED, *OUTPUTS * has_terms]:
            self.told[name] = nn.Linear(code, getattr(self, name).out_features, bias=False)
        for name in GATED * ("rule_gates" in also_reads):
            self.gates[name] = nn.Linear(numbers, getattr(self, name).out_features, bias=False)
        if has_terms:
            self.encoder = nn.ModuleList(
                map(nn.Linear, (numbers, ENCODER_WIDTH), (ENCODER_WIDTH, CODE_WIDTH))
            )
            self.terms = nn.ModuleDict(
                {name: _terms(getattr(self, name), code, TERMS[name]) for name in TERMS}
            )

    def _initialise(self) -> None:
        for name, layer in self.named_modules():
            if isinstance(layer, nn.Linear):
                is_idle = name.startswith(("told", "gates")) or name.endswith("writes")
                nn.init.orthogonal_(layer.weight, 0 if is_idle else 0.05 if name.endswith("out") else 1.0)
        for (_, block), weights in self.readers("trunk_in").items():
            if block in ("match", "ending"):  # So that totals change nothing unless it has learned from them.
                weights.zero_()

    def _layers(self) -> Layers:
        """The weights, with what the rules do to them."""
        weights: Layers = dict(self.named_parameters())
        return self.wiring.ordinary(weights, self.rule_numbers, torch.cat) if self.told else weights


def _terms(layer: nn.Linear, code: int, count: int) -> nn.ModuleDict:
    sizes = {
        "reads": (layer.in_features, count),
        "writes": (count, layer.out_features),
        "sizes": (code, count),
    }
    return nn.ModuleDict({name: nn.Linear(*size, bias=False) for name, size in sizes.items()})


class _Picker(nn.Module):
    """Scores each row of a block, such as another seat's slots, in the light of the trunk."""

    def __init__(self, row_size: int, width: int, verbs: int) -> None:
        super().__init__()
        self.row_in = nn.Linear(row_size, PICKER_WIDTH)
        self.advice = nn.Linear(width, PICKER_WIDTH)
        self.out = nn.Linear(PICKER_WIDTH, verbs)

    def forward(self, rows: Tensor, trunk: Tensor) -> Tensor:
        return _by_output(
            (self.row_in(rows.contiguous()) + self.advice(trunk)).relu_(), *self.out.parameters()
        )


def _by_output(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """A linear layer's outputs with the last axis first. With few, it is twice as fast this way round."""
    return torch.addmm(bias[:, None], weight, inputs.flatten(0, -2).T).view(-1, *inputs.shape[:-1])
