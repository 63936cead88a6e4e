"""`to_bot`: from a user's torch module or Stable-Baselines3 model to a bot."""

import os
from pathlib import Path

from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn

from golf_agents import Bot, BotError
from golf_agents.bots.trained import TrainedBot
from golf_env import RulesLike, load_rules
from golf_env.files import write_atomically
from golf_env.observers import observer_for
from golf_training.export.model import to_onnx
from golf_training.export.plain import plain
from golf_training.export.sb3_inputs import inputs_of
from golf_training.export.sb3_model import model_to_onnx
from golf_training.networks.own import OwnNetwork


def to_bot(
    model: nn.Module | BaseAlgorithm,
    rules: RulesLike,
    out: str | os.PathLike[str] | None = None,
    *,
    observation: str | None = None,
    history_length: int | None = None,
    reads_match: bool | None = None,
    normalize: VecNormalize | None = None,
) -> Bot:
    """A bot that plays the model's likeliest move. With `out`, it is also written there as a bot file.

    A module returns logits or `(logits, value)`, and reads `features` unless `observation` says otherwise.
    An SB3 model's spaces tell what it reads; `normalize` is the `VecNormalize` that it was trained in.
    The bot is shown each deal as a lone one, unless `reads_match` says that the model learned from matches.
    By default an SB3 model's last observations say so.
    """
    game = load_rules(rules)
    if isinstance(model, BaseAlgorithm):
        with plain(model.policy):
            inputs = inputs_of(model, game, observation, history_length, normalize)
            content = model_to_onnx(model, inputs, reads_match)
    elif not isinstance(model, nn.Module):
        raise BotError(
            f"give a torch module or a Stable-Baselines3 model, not {model!r:.80};"
            " MaskablePPO.load(path) reads a saved one"
        )
    elif normalize is not None:
        raise BotError("normalize: it is for SB3 models; let a module scale its own inputs")
    else:
        observer = observer_for(game, observation or "features", history_length)
        with plain(model):
            network = OwnNetwork(game, observer, model, needs_value=False)
            network.shape["reads_match"] = bool(reads_match)
            content = to_onnx(network)
    if out is not None:
        write_atomically(Path(out), content)
    return TrainedBot(type(model).__name__ if out is None else str(out), content)
