"""A trained bot. Exported files, champions and checkpoints all play through this class."""

from functools import partial
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from golf_agents.bot import Bot, BotError, Judgement
from golf_agents.bot_file.format import damaged, inputs_of, observer_in
from golf_agents.bot_file.runtime import open_session
from golf_env import Rules, load_rules
from golf_env.arrays import Floats, Ints, Records
from golf_env.moves import move_names
from golf_env.observers.raw import HISTORY_COLUMNS
from golf_env.rules.compare import differences, obstacles
from golf_env.tables import Decisions

ROWS_AT_ONCE = 256
"""More would push the model's intermediate arrays out of the processor's cache."""


class TrainedBot(Bot):
    """Plays an ONNX model, under `rules` or else its own. `model` is the whole content of its file."""

    def __init__(
        self, name: str, model: bytes, rules: Rules | None = None, *, digest: str | None = None
    ) -> None:
        self.model, self.sha256 = model, digest or sha256(model).hexdigest()
        self.metadata, self.trained_for = read_metadata(name, model)
        super().__init__(name, rules or self.trained_for)
        self.observer = observer_in(self.metadata, self.trained_for)
        self.history_length, self.samples = self.observer.history_length, self.metadata.get("samples") is True
        self._table_sizes: set[int] = set()
        self._check_table(self.rules.players)
        if changes := differences(self.trained_for, self.rules):
            self.warn(f"{name} was trained for other rules, and may play these badly:{_listed(changes)}")
        self._session = self._open()
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_session"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._session = self._open()

    def choose(self, decisions: Decisions) -> Ints:
        return self.pick(self.judge(decisions).probabilities)

    def judge(self, decisions: Decisions) -> Judgement:
        probabilities = np.empty((len(decisions), len(move_names(self.rules))), np.float32)
        margin = np.empty(len(decisions), np.float32)
        players = decisions.sights["players"]
        if self.metadata["network"]["shape"].get("kind") == "own":
            history = self.observer.histories(decisions)
        else:  # Only a user's own network reads it.
            history = np.zeros((len(decisions), self.history_length, len(HISTORY_COLUMNS)), np.int64)
        for count in set(players.tolist()):
            self._check_table(count)
            same_size = np.flatnonzero(players == count)
            for start in range(0, len(same_size), ROWS_AT_ONCE):
                rows = same_size[start : start + ROWS_AT_ONCE]
                probabilities[rows], margin[rows] = self._run(decisions.sights.take(rows), history[rows])
        return Judgement(probabilities, margin if "margin" in self._outputs else None)

    def inputs_for(self, sights: Records, history: Ints) -> dict[str, NDArray[np.int32]]:
        """The tensors that this file takes, by name."""
        inputs = {
            **inputs_of(self.rules, sights, self.metadata["format"]),
            "history": history.astype(np.int32),
        }
        return {name: inputs[name] for name in self._inputs}

    def _make_sibling(self, rules: Rules) -> Bot:
        """Only whoever loads a file can have it play another game. A view that states one is refused."""
        is_one_file = isinstance(self.maker, partial)  # The makers of `champion` and `generalist` fit theirs.
        if (
            is_one_file
            and _another_game(self.rules, rules)
            and (found := _another_game(self.trained_for, rules))
        ):
            raise BotError(
                f"rules: {self.name} was trained for other rules, and cannot play these:{_listed(found)}"
                "\n`golf export champion --rules FILE --out FILE.onnx` makes a bot for them."
            )
        return super()._make_sibling(rules)

    def _check_table(self, players: int) -> None:
        if players not in self._table_sizes:
            if found := obstacles(self.trained_for, load_rules(self.rules, players=players)):
                found += [
                    change for change in differences(self.trained_for, self.rules) if change not in found
                ]
                raise BotError(
                    f"{self.name} was trained for other rules, and cannot play these:{_listed(found)}"
                    "\nTrain a bot for them with `golf train`, or use `champion`, which plays any."
                )
            self._table_sizes.add(players)

    def _run(self, sights: Records, history: Ints) -> tuple[Floats, Floats]:
        inputs = self.inputs_for(sights, history)
        try:
            results = self._session.run(self._outputs, inputs)
            outputs = dict(zip(self._outputs, results, strict=True))
            probabilities, margin = outputs["probabilities"], outputs.get("margin", np.zeros(len(sights)))
        except Exception as error:  # onnxruntime's errors have no base class of their own.
            raise damaged(self.name, error) from None
        if probabilities.shape == inputs["legal"].shape and margin.shape == sights.shape:
            probabilities *= inputs["legal"]
            has_a_move = probabilities.min() >= 0 and abs(probabilities.sum(axis=1) - 1).max() < 1e-3
            if has_a_move and np.isfinite(margin).all():
                return probabilities, margin
        raise damaged(self.name, "it gives no probabilities of the legal moves")

    def _open(self) -> Any:
        from golf_agents.bot_file.graph import without_lapses  # As in `read_metadata`.

        try:
            return open_session(without_lapses(self.model))
        except Exception as error:
            raise damaged(self.name, error) from None


def read_metadata(name: str, model: bytes) -> tuple[dict[str, Any], Rules]:
    """A bot file's metadata and the rules in it. Refuses any other file."""
    from golf_agents.bot_file.checks import check_file  # It imports onnx, which other bots do not need.

    return check_file(name, model)


def _another_game(own: Rules, asked: Rules) -> list[str]:
    harmless = Rules.of_scope("limit", "moves")
    return [each for each in differences(own, asked) if not any(f"({key})" in each for key in harmless)]


def _listed(lines: list[str]) -> str:
    return "".join(f"\n  {line}" for line in lines)
