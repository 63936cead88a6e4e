"""A trained bot. Exported files, champions and checkpoints all play through this class."""

import json
from typing import Any

import numpy as np

from golf_agents.bot import Bot, BotError, Judgement
from golf_agents.bot_file import FORMAT_VERSION, METADATA_KEY, inputs_of
from golf_env import load_rules
from golf_env.engine.kernels import Ints
from golf_env.moves import move_names
from golf_env.tables import Decisions

ROWS_AT_ONCE = 256
"""More would push the model's intermediate arrays out of the processor's cache."""


class TrainedBot(Bot):
    """Plays the likeliest move of an ONNX model. `model` is the whole content of its file."""

    def __init__(self, name: str, model: bytes) -> None:
        self.name, self.model = name, model
        self._session = self._open()
        self.metadata: dict[str, Any] = json.loads(
            self._session.get_modelmeta().custom_metadata_map[METADATA_KEY]
        )
        if self.metadata["format"] > FORMAT_VERSION:
            raise BotError(f"{name} has format {self.metadata['format']}; upgrade golf-env to play it")
        super().__init__(name, load_rules(self.metadata["rules"]))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_session"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._session = self._open()

    def choose(self, decisions: Decisions) -> Ints:
        return np.asarray(self.judge(decisions).probabilities.argmax(axis=1), np.int64)

    def judge(self, decisions: Decisions) -> Judgement:
        probabilities = np.empty((len(decisions), len(move_names(self.rules.slots))), np.float32)
        margin = np.empty(len(decisions), np.float32)
        players = decisions.sights["players"]
        for count in set(players.tolist()):
            same_size = np.flatnonzero(players == count)
            for start in range(0, len(same_size), ROWS_AT_ONCE):
                rows = same_size[start : start + ROWS_AT_ONCE]
                inputs = inputs_of(self.rules, decisions.sights[rows])
                probabilities[rows], margin[rows] = self._session.run(["probabilities", "margin"], inputs)
        return Judgement(probabilities, margin)

    def _open(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The model is too small to gain from more, and one survives a fork.
        return onnxruntime.InferenceSession(self.model, options, providers=["CPUExecutionProvider"])
