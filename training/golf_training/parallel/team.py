"""Several workers that look like one learner, so that the training loop need not know of them.

The loop, and so the run's folder, stays in the process that the user started. Workers need none
of its files, and exchange gradients among themselves.
"""

import tempfile
import threading
import time
import warnings
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from statistics import fmean
from typing import Any, Self

import ray
from ray.train import RunConfig, ScalingConfig
from ray.train.torch import TorchTrainer
from safetensors.torch import load
from torch import Tensor

from golf_env import GolfError
from golf_env.observers import observer_for
from golf_training.networks import Network, build_network
from golf_training.parallel.cluster import cores, gpus
from golf_training.parallel.member import MeetingInFile, obey
from golf_training.parallel.relay import Order, Relay
from golf_training.runs.plan import Plan
from golf_training.runs.start import start_network
from golf_training.runs.weights import packed

NODE_WAIT_SECONDS = 300
"""How long a cluster that is too small has to grow, or to replace a lost node."""

EXIT_WAIT_SECONDS = 60


class WorkerLostError(Exception):
    """A worker, or its node, stopped in mid-run."""


class Team:
    """A `Learner` while its `with` block lasts. Ray must be connected."""

    def __init__(self, plan: Plan) -> None:
        self.steps = 0
        self._plan, self._workers = plan, plan.config.workers
        self._cores = plan.config.workers * plan.threads
        self._failure: BaseException | None = None

    def __enter__(self) -> Self:
        config = self._plan.config
        if cores() < self._cores:
            shortage = f"workers: {self._cores} cores are needed, and Ray has {cores()}"
            if config.address is None:
                raise GolfError(f"{shortage}; lower workers or threads, or give a cluster's address")
            warnings.warn(f"{shortage}; waiting {NODE_WAIT_SECONDS} seconds for more nodes", stacklevel=2)
        scaling = ScalingConfig(
            num_workers=self._workers,
            use_gpu=(use_gpu := gpus(config.device, self._workers) > 0),
            resources_per_worker={"CPU": self._plan.threads, "GPU": int(use_gpu)},
        )
        self._relay = ray.remote(num_cpus=0, max_concurrency=self._workers + 1)(Relay).remote(self._workers)
        self._fitting = threading.Thread(target=self._fit, args=(scaling,), daemon=True)
        self._fitting.start()
        try:
            ours = metadata.version("golf-env")
            if others := set(self._ask_all("version")) - {ours}:
                raise GolfError(f"address: a node has golf-env {min(others)}; install {ours} on every node")
            shape, layout = self._ask_all("build", self._plan)[0]
            own = start_network(self._plan) if self._plan.network else None
            self._network = own or build_network(config.rules, shape, observer_for(config.rules, **layout))
        except BaseException:
            ray.kill(self._relay)
            raise
        return self

    def __exit__(self, *_exception: object) -> None:
        ray.kill(self._relay)
        self._fitting.join(EXIT_WAIT_SECONDS)

    @property
    def network(self) -> Network:
        """A copy of the first worker's. The others' are equal to it."""
        self._network.load_state_dict(load(self._ask([("weights", None)])[0]))
        return self._network

    def iterate(self, progress: float) -> dict[str, float]:
        figures, steps = zip(*self._ask_all("iterate", progress), strict=True)
        self.steps = sum(steps)
        return {name: fmean(own[name] for own in figures if name in own) for name in figures[0]}

    def state(self) -> dict[str, Tensor]:
        """The first worker's names are plain, as in a run without Ray. The others' start with `N/`."""
        return {
            f"{worker}/{name}" if worker else name: tensor
            for worker, state in enumerate(self._ask_all("state"))
            for name, tensor in load(state).items()
        }

    def restore(self, state: dict[str, Tensor]) -> None:
        states: list[dict[str, Tensor]] = [{} for _ in range(self._workers)]
        for key, tensor in state.items():
            worker, _, name = key.partition("/")
            if worker.isdecimal():
                states[int(worker)][name] = tensor
            else:
                states[0][key] = tensor
        self.steps = sum(self._ask([("restore", packed(own)) for own in states]))

    def _fit(self, scaling: ScalingConfig) -> None:
        config = self._plan.config
        local = config.address is None and len(ray.nodes()) == 1
        try:
            with tempfile.TemporaryDirectory(prefix="golf-", ignore_cleanup_errors=True) as scratch:
                TorchTrainer(
                    obey,
                    train_loop_config={
                        "relay": self._relay,
                        "workers": config.workers,
                        "threads": self._plan.threads,
                        "meeting": str(Path(scratch, "meeting")) if local else None,
                    },
                    torch_config=MeetingInFile() if local else None,
                    scaling_config=scaling,
                    run_config=RunConfig(storage_path=scratch),
                ).fit()
        except Exception as error:
            self._failure = error

    def _ask_all(self, name: str, argument: Any = None) -> list[Any]:
        return self._ask([(name, argument)] * self._workers)

    def _ask(self, orders: Sequence[Order]) -> list[Any]:
        asked, deadline = self._relay.ask.remote(orders), time.monotonic() + NODE_WAIT_SECONDS
        while not ray.wait([asked], timeout=1)[0]:
            if not self._fitting.is_alive():
                raise WorkerLostError(str(self._failure))
            if time.monotonic() > deadline and cores() < self._cores:
                raise GolfError(f"workers: the cluster still has {cores()} of the {self._cores} cores needed")
        try:
            replies: list[Any] = ray.get(asked)
        except ray.exceptions.RayActorError as error:
            raise WorkerLostError(str(error)) from None
        for reply in replies:
            if isinstance(reply, Exception):
                raise reply
        return replies
