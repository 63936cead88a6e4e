"""Builds a learner, in this process or in one of Ray's."""

from typing import Any

import torch

from golf_env import GolfError
from golf_training.config import Config
from golf_training.learner import Learner
from golf_training.parallel.cluster import check_ray_device
from golf_training.ppo.learner import PpoLearner
from golf_training.ppo.settings import for_warming_up
from golf_training.runs.faults import memory_explained
from golf_training.runs.plan import Plan
from golf_training.runs.start import check_start, start_network
from golf_training.sb3.settings import Sb3Settings


def device_named(name: str) -> torch.device:
    gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if name.lower() == "auto":
        return torch.device("cuda" if gpus else "cpu")
    kind, _, index = name.lower().partition(":")
    if (kind == "cuda" and int(index or 0) >= gpus) or (
        kind == "mps" and not torch.backends.mps.is_available()
    ):
        raise GolfError(f"device: torch {torch.__version__} finds no {name} here; use `auto` or `cpu`")
    return torch.device(kind, int(index)) if index else torch.device(kind)


def check_plan(plan: Plan) -> None:
    """Finds out whether the device and the first network can be had."""
    if plan.config.uses_ray:
        check_ray_device(plan.config.device)
    else:
        device_named(plan.config.device)
    with memory_explained():
        check_start(plan)


def build_learner(plan: Plan, device: torch.device, **team: Any) -> Learner:
    """A learner that has nothing left to compile. `team` is its place among several workers."""
    config = plan.config
    _warm_up(config, device)
    opponent = plan.opponent("opponent") if config.opponent else None
    if pool := [plan.opponent(key) for key in config.bots() if key.startswith("sb3.")]:
        config = config.model_copy(update={"sb3": config.sb3.model_copy(update={"opponents": pool})})
    return _learner(config, device, start=start_network(plan), opponent=opponent, **team)


def _warm_up(config: Config, device: torch.device) -> None:
    """Runs every kernel once, on a small learner that is thrown away."""
    small = {"threads": 1, "ppo": for_warming_up(config.ppo), "sb3": Sb3Settings(tables=8, n_steps=32)}
    _learner(config.model_copy(update=small), device).iterate(0)


def _learner(config: Config, device: torch.device, **options: Any) -> Learner:
    options |= {"seed": config.seed, "device": device, "observer": config.observer}
    if config.algorithm == "sb3":
        from golf_training.sb3.learner import Sb3Learner

        return Sb3Learner(config.rules, config.sb3, **options)
    threads = int(config.threads)
    return PpoLearner(config.rules, config.ppo, objective=config.objective, threads=threads, **options)
