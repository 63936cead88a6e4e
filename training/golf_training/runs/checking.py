"""Finds the mistakes in a new run's plan, before any training and before its folder is made."""

import warnings

from golf_agents.parallel.cluster import check_ray_device
from golf_env import GolfError
from golf_training.export.model import to_onnx
from golf_training.networks.own import OwnNetwork
from golf_training.parallel.group import OneHere
from golf_training.runs.faults import memory_explained
from golf_training.runs.plan import Plan
from golf_training.runs.ranks import Ranks
from golf_training.runs.worker import Worker


def check_plan(plan: Plan) -> None:
    """The device and the learner can be had, and a checkpoint could hold it."""
    config = plan.config
    if config.uses_ray:
        check_ray_device(config.device)
    with memory_explained():
        worker = Worker(plan, "cpu" if config.uses_ray else config.device)
        if is_own := isinstance(network := worker.network, OwnNetwork):
            to_onnx(network)
        if plan.learner:
            Ranks(worker, OneHere(worker)).iterate(0)
            worker.load_state(worker.state(), 0)
    if config.workers > 1 and not worker.learner.data_parallel:
        raise GolfError("workers: a learner that is not `data_parallel` runs in one process; remove this key")
    if not plan.learner and (plan.network or config.start_from):
        for key in sorted(config.section.model_fields_set & {"width", "slot_width", "layers"}):
            if getattr(config.section, key) != network.shape.get(key):
                cause = "your network has" if is_own else "start_from keeps"
                warnings.warn(f"{config.algorithm}.{key} is unused: {cause} its own size", stacklevel=2)
