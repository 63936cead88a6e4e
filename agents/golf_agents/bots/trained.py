"""A trained bot. Exported files, champions and checkpoints all play through this class."""

import json
import warnings
from typing import Any

import numpy as np

from golf_agents.bot import Bot, BotError, Judgement
from golf_agents.bot_file.checks import forbidden_parts, metadata_of
from golf_agents.bot_file.format import FORMAT_VERSION, METADATA_KEY, inputs_of
from golf_env import Rules, load_rules
from golf_env.arrays import Ints
from golf_env.engine.structs import Records
from golf_env.moves import move_names
from golf_env.rules.compare import differences, obstacles
from golf_env.tables import Decisions

ROWS_AT_ONCE = 256
"""More would push the model's intermediate arrays out of the processor's cache."""


class TrainedBot(Bot):
    """Plays an ONNX model, under `rules` or else its own. `model` is the whole content of its file."""

    def __init__(self, name: str, model: bytes, rules: Rules | None = None) -> None:
        self.model = model
        self.metadata, self.trained_for = read_metadata(name, model)
        super().__init__(name, rules or self.trained_for)
        self._table_sizes: set[int] = set()
        self._check_table(self.rules.players)
        if changes := differences(self.trained_for, self.rules):
            warnings.warn(
                f"{name} was trained for other rules, and may play these badly:{_listed(changes)}",
                stacklevel=2,
            )
        self._session = self._open()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_session"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._session = self._open()

    def choose(self, decisions: Decisions) -> Ints:
        return self.pick(self.judge(decisions).probabilities)

    def judge(self, decisions: Decisions) -> Judgement:
        probabilities = np.empty((len(decisions), len(move_names(self.rules.slots))), np.float32)
        margin = np.empty(len(decisions), np.float32)
        players = decisions.sights["players"]
        for count in set(players.tolist()):
            self._check_table(count)
            same_size = np.flatnonzero(players == count)
            for start in range(0, len(same_size), ROWS_AT_ONCE):
                rows = same_size[start : start + ROWS_AT_ONCE]
                probabilities[rows], margin[rows] = self._run(decisions.sights.take(rows))
        return Judgement(probabilities, margin)

    def _check_table(self, players: int) -> None:
        if players not in self._table_sizes:
            if found := obstacles(self.trained_for, load_rules(self.rules, players=players)):
                found += [
                    change for change in differences(self.trained_for, self.rules) if change not in found
                ]
                raise BotError(
                    f"{self.name} was trained for other rules, and cannot play these:{_listed(found)}"
                    "\nTrain a bot for them with `golf train`, or use `search`."
                )
            self._table_sizes.add(players)

    def _run(self, sights: Records) -> Judgement:
        inputs = inputs_of(self.rules, sights)
        try:
            probabilities, margin = self._session.run(["probabilities", "margin"], inputs)
        except Exception as error:  # onnxruntime's errors have no base class of their own.
            raise _damaged(self.name, error) from None
        if probabilities.shape == inputs["legal"].shape and margin.shape == sights.shape:
            probabilities *= inputs["legal"]
            has_a_move = probabilities.min() >= 0 and abs(probabilities.sum(axis=1) - 1).max() < 1e-3
            if has_a_move and np.isfinite(margin).all():
                return Judgement(probabilities, margin)
        raise _damaged(self.name, "it gives no probabilities of the legal moves")

    def _open(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The model is too small to gain from more, and one survives a fork.
        options.log_severity_level = 4  # Its errors are raised, so it need not print them too.
        options.add_session_config_entry("session.load_model_format", "ONNX")
        try:
            return onnxruntime.InferenceSession(
                self.model, options, providers=["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:
            raise _damaged(self.name, error) from None


def read_metadata(name: str, model: bytes) -> tuple[dict[str, Any], Rules]:
    """A bot file's metadata and the rules in it. Refuses any other file."""
    try:
        text, forbidden = metadata_of(model).get(METADATA_KEY), next(forbidden_parts(model), None)
    except ValueError as error:
        raise BotError(f"{name} is not a bot: {error}. `golf export` makes bot files") from None
    if text is None:
        raise BotError(f"{name} is not a bot: it has no Golf metadata. `golf export` makes bot files")
    try:
        metadata = json.loads(text)
        is_newer = metadata["format"] > FORMAT_VERSION
        rules = None if is_newer else load_rules({**metadata["rules"]})
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise _damaged(name, f"its metadata cannot be read: {error}") from None
    if rules is None:
        raise BotError(f"{name} has the newer format {metadata['format']}; upgrade golf-env to play it")
    if forbidden:
        raise BotError(f"{name} is refused: it has {forbidden}, which no exported bot has")
    if (metadata.get("ranks"), metadata.get("moves")) != (list(rules.ranks), list(move_names(rules.slots))):
        raise _damaged(name, "its ranks and moves are not those of its rules")
    return metadata, rules


def _damaged(name: str, cause: object) -> BotError:
    return BotError(f"{name} is damaged ({str(cause)[:300]}); copy or export it again")


def _listed(lines: list[str]) -> str:
    return "".join(f"\n  {line}" for line in lines)
