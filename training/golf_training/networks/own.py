"""A user's own torch module as a `Network`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from golf_agents import BotError
from golf_agents.user_code import blamed_on
from golf_env import Rules
from golf_env.moves import move_names
from golf_env.observers import Observer
from golf_env.tables import Tables
from golf_training.networks.base import Network, Seen

OWN = "own"
"""The kind of a network that only its maker's code can build."""

EXAMPLE_ROWS = 3


class OwnNetwork(Network):
    """Calls `module(observation)`, or `module(observation, history)`, which returns `(logits, value)`.

    Without `needs_value` logits alone will do, and the margin is then zero. Dropout and batch
    statistics are active only while the network learns.
    """

    def __init__(
        self, rules: Rules, observer: Observer, module: nn.Module, *, needs_value: bool = True
    ) -> None:
        super().__init__(rules, observer, kind=OWN, reads_match=False)
        if not isinstance(module, nn.Module):
            raise BotError(f"a network must be an instance of torch.nn.Module, not {module!r:.80}")
        self.module, self.name = module, type(module).__name__
        self.has_value = self._try_out()
        if needs_value and not self.has_value:
            raise BotError(
                f"{self.name} returns only logits, and this algorithm needs a value; return (logits, value)"
            )

    def read(self, seen: Seen) -> tuple[Tensor, Tensor]:
        self.module.train(self.training and torch.is_grad_enabled())
        outputs = self._call(seen)
        logits, value = outputs if self.has_value else (outputs, torch.zeros_like(outputs[:, 0]))
        return logits.float().contiguous(), value.float().reshape(-1)

    @contextmanager
    def inference_mode(self) -> Iterator[None]:
        with super().inference_mode(), self.evaluating():
            yield

    def example(self) -> Seen:
        """The first decisions of a few deals."""
        tables = Tables(self.rules, EXAMPLE_ROWS, seed=0, record=True)
        tables.deal(tables.rows)
        return self.see(tables.decisions(tables.rows))

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        """Puts the module in evaluation mode, and afterwards each of its parts back in its own."""
        modes = {part: getattr(part, "training", False) for part in self.modules()}  # Frozen scripts lack it.
        self.eval()
        try:
            yield
        finally:
            for part, training in modes.items():
                part.training = training

    def _call(self, seen: Seen) -> Any:
        kinds = {weights.dtype for weights in self.module.parameters()}
        observation = seen["observation"].to(kinds.pop()) if len(kinds) == 1 else seen["observation"]
        return self.module(observation, *([seen["history"]] if "history" in seen else []))

    def _try_out(self) -> bool:
        """Refuses a module that does not fit the game. Says whether it returns a value."""
        seen = self.example()
        given = " and ".join(f"{key} {list(seen[key].shape)}" for key in seen if key != "action_mask")
        with self.evaluating(), torch.no_grad(), blamed_on(f"{self.name}, given {given},"):
            outputs = self._call(seen)
        parts = outputs if isinstance(outputs, tuple | list) else [outputs]
        shapes = [list(part.shape) if isinstance(part, Tensor) else type(part).__name__ for part in parts]
        logits, value = [EXAMPLE_ROWS, len(move_names(self.rules))], [EXAMPLE_ROWS]
        if isinstance(outputs, Tensor) and shapes == [logits]:
            return False
        if shapes in ([logits, value], [logits, [*value, 1]]):
            return True
        raise BotError(
            f"{self.name}, given {given}, returns {' and '.join(map(str, shapes))};"
            f" under these rules it must return logits {logits} and a value {value}"
        )
