"""Training Golf bots: configs, learners, runs and export. Importing this package does not import torch."""

from importlib import import_module
from typing import TYPE_CHECKING

from golf_training.config import Config, load_config
from golf_training.runs.training import Result, train

if TYPE_CHECKING:
    from golf_training.best_response.response import exploit
    from golf_training.collector import Collector, Rollout
    from golf_training.export.to_bot import to_bot
    from golf_training.learner import Learner, Task

__all__ = [
    "Collector",
    "Config",
    "Learner",
    "Result",
    "Rollout",
    "Task",
    "exploit",
    "load_config",
    "to_bot",
    "train",
]

_NEED_TORCH = {
    "Collector": "collector",
    "Rollout": "collector",
    "Learner": "learner",
    "Task": "learner",
    "exploit": "best_response.response",
    "to_bot": "export.to_bot",
}


def __getattr__(name: str) -> object:
    if name not in _NEED_TORCH:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_NEED_TORCH[name]}"), name)
