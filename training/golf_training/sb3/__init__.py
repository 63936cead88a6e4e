"""Stable-Baselines3: a native `VecEnv`, `algorithm: sb3`, and bots from users' models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from golf_training.export.to_bot import to_bot
    from golf_training.sb3.vec_env import GolfVecEnv

__all__ = ["GolfVecEnv", "to_bot"]

_MODULES = {"GolfVecEnv": "sb3.vec_env", "to_bot": "export.to_bot"}


def __getattr__(name: str) -> Any:
    """Imports on first use, since reading a config needs this package's settings but not torch."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"golf_training.{_MODULES[name]}"), name)
