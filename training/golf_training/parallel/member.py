"""What each of Ray Train's workers runs: a learner that takes its orders from the training loop."""

from contextlib import suppress
from importlib import metadata
from typing import Any

import ray
import ray.train.torch
import torch.distributed
from ray.train.backend import Backend
from safetensors.torch import load
from torch import Tensor

from golf_env import GolfError
from golf_training.runs.faults import memory_explained
from golf_training.runs.plan import Plan
from golf_training.runs.weights import packed
from golf_training.runs.worker import build_learner
from golf_training.torch_settings import torch_set_up


class MeetingInFile(ray.train.torch.TorchConfig):  # type: ignore[misc]
    """Leaves it to `obey` to join the workers. Ray Train's own way listens on every network interface.

    They then use Gloo on loopback, even between GPUs.
    """

    backend_cls = Backend


class Member:
    """Each public method is an order. Tensors travel as safetensors bytes."""

    def __init__(self, worker: int) -> None:
        self._worker = worker

    def version(self, _nothing: None) -> str:
        return metadata.version("golf-env")

    def build(self, plan: Plan) -> tuple[dict[str, Any], dict[str, Any]]:
        """Returns its network's shape and observer."""
        workers = plan.config.workers
        team = {"worker": self._worker, "workers": workers, "average": _average} if workers > 1 else {}
        self._learner = build_learner(plan, ray.train.torch.get_device(), **team)
        return self._learner.network.shape, self._learner.network.observer.as_json()

    def iterate(self, progress: float) -> tuple[dict[str, float], int]:
        return self._learner.iterate(progress), self._learner.steps

    def weights(self, _nothing: None) -> bytes:
        return packed(self._learner.network.state_dict())

    def state(self, _nothing: None) -> bytes:
        return packed(self._learner.state())

    def restore(self, state: bytes) -> int:
        self._learner.restore(load(state))
        return self._learner.steps


def obey(settings: dict[str, Any]) -> None:
    """Carries out orders until the relay is gone."""
    relay, worker = settings["relay"], ray.train.get_context().get_world_rank()
    if meeting := settings["meeting"]:
        store = torch.distributed.FileStore(meeting, settings["workers"])  # type: ignore[attr-defined]
        torch.distributed.init_process_group("gloo", store=store, world_size=settings["workers"], rank=worker)
    member = Member(worker)
    with torch_set_up(settings["threads"]), suppress(ray.exceptions.RayActorError):
        name, argument = ray.get(relay.next_order.remote(worker))
        while True:
            try:
                with memory_explained():
                    reply = getattr(member, name)(argument)
            except (GolfError, FloatingPointError) as error:  # A restart would not help.
                reply = error
            name, argument = ray.get(relay.reply.remote(worker, reply))


def _average(tensor: Tensor) -> None:
    torch.distributed.all_reduce(tensor)
    tensor /= torch.distributed.get_world_size()
