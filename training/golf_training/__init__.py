"""Training Golf bots: configs, learners, runs and export. Importing this package does not import torch."""

from importlib import import_module
from typing import TYPE_CHECKING

from golf_training.config import Config, load_config
from golf_training.config.baselines import DmcSettings, MmdSettings, NfspSettings
from golf_training.runs.training import Result, train

if TYPE_CHECKING:
    from golf_training.best_response.response import exploit
    from golf_training.collector import Collector, Columns, Rollout
    from golf_training.export.to_bot import to_bot
    from golf_training.learner import Learner, Task
    from golf_training.ppo.muon import Muon

__all__ = [
    "Collector",
    "Columns",
    "Config",
    "DmcSettings",
    "Learner",
    "MmdSettings",
    "Muon",
    "NfspSettings",
    "Result",
    "Rollout",
    "Task",
    "exploit",
    "load_config",
    "to_bot",
    "train",
]

_NEED_TORCH = {
    **dict.fromkeys(("Collector", "Columns", "Rollout"), "collector"),
    **dict.fromkeys(("Learner", "Task"), "learner"),
    "Muon": "ppo.muon",
    "exploit": "best_response.response",
    "to_bot": "export.to_bot",
}


def __getattr__(name: str) -> object:
    if name not in _NEED_TORCH:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_NEED_TORCH[name]}"), name)
