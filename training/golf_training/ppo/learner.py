"""Proximal policy optimisation: gather a batch, estimate advantages, take some clipped steps."""

from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from golf_agents import Bot
from golf_env import Rules
from golf_training.learner import Average
from golf_training.networks import Network, SlotNetwork
from golf_training.ppo.optimiser import Optimiser
from golf_training.ppo.rollout import Rollout
from golf_training.ppo.settings import PpoSettings
from golf_training.ppo.share import Share
from golf_training.ppo.threads import Threads
from golf_training.schedules import entropy_at, learning_rate_at


class PpoLearner:
    """One worker's part of a run.

    `start` is a network to go on from. With an `opponent`, the learner plays against that bot and
    not itself. Worker number `worker` of `workers` plays its part of the tables, and `average`
    keeps all their weights equal. Each of its `threads` has a share of that part.
    """

    def __init__(
        self,
        rules: Rules,
        settings: PpoSettings,
        *,
        seed: int,
        device: torch.device,
        start: Network | None = None,
        opponent: Bot | None = None,
        threads: int = 1,
        worker: int = 0,
        workers: int = 1,
        average: Average | None = None,
    ) -> None:
        # Once glibc has freed a block this large, it reuses smaller ones instead of mapping new pages.
        np.empty(30 << 20, np.uint8)
        self.settings, self.steps = settings, 0
        self._seed, self._opponent = (seed, worker), opponent
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            network = start or SlotNetwork(rules, width=settings.width, slot_width=settings.slot_width)
        self.network: Network = network.to(device)
        # A user's module may draw random numbers or keep statistics, which threads would scramble.
        is_shared = device.type == "cpu" and network.shape["kind"] != "own"
        self._threads, self._torch_threads = (Threads(threads), 1) if is_shared else (Threads(1), threads)
        self._optimiser = Optimiser(self.network, average, self._threads)
        shares = self._threads.count
        self._shares = [
            Share(
                network, Rollout(rules, settings, self._stream(share), opponent, shares * workers), settings
            )
            for share in range(shares)
        ]

    def iterate(self, progress: float) -> dict[str, float]:
        before = torch.get_num_threads()
        torch.set_num_threads(self._torch_threads)
        try:
            with torch.random.fork_rng(devices=[]):
                torch.manual_seed(self._stream(0, self.steps + 1).generate_state(1)[0])
                self._update(learning_rate_at(self.settings, progress), entropy_at(self.settings, progress))
        finally:
            torch.set_num_threads(before)
        return {
            name: fmean(share.figures[name] for share in self._shares) for name in self._shares[0].figures
        }

    def _update(self, learning_rate: float, entropy_weight: float) -> None:
        shares, optimiser = self._shares, self._optimiser
        gatherers = Threads(1) if self._opponent else self._threads  # A bot serves one thread at a time.
        minibatches = gatherers.map(
            lambda share: shares[share].gather(np.random.default_rng(self._stream(share, self.steps + 1))),
            range(len(shares)),
        )
        for parts in zip(*minibatches, strict=True):
            gradients = self._threads.map(
                lambda part: part.share.gradient(part.rows, optimiser, entropy_weight), parts
            )
            optimiser.step(torch.stack(gradients).mean(0), learning_rate)
        for share in shares:
            share.rollout.keep_waiting_decisions()
            self.steps += share.steps

    def _stream(self, share: int, step: int = 0) -> np.random.SeedSequence:
        """Every random choice follows from these numbers, so there is no stream to save."""
        return np.random.SeedSequence([*self._seed, step, share])

    def state(self) -> dict[str, Tensor]:
        state = {"steps": torch.tensor(self.steps), **self._live_tensors()}
        for name, rollout in self._rollouts().items():
            state |= {f"{name}.{key}": torch.from_numpy(array) for key, array in rollout.state().items()}
        return {name: tensor.to("cpu", copy=True) for name, tensor in state.items()}

    def restore(self, state: dict[str, Tensor]) -> None:
        """With another number of threads than before, the deals in progress are dropped."""
        self.steps = int(state["steps"])
        for name, tensor in self._live_tensors().items():
            tensor.copy_(state[name])
        stored: dict[str, dict[str, Tensor]] = {}
        for name, tensor in state.items():
            if name.startswith("rollout"):
                rollout, _, key = name.partition(".")
                stored.setdefault(rollout, {})[key] = tensor
        if len(stored) == len(self._shares):
            for name, rollout in self._rollouts().items():
                rollout.restore({key: tensor.numpy() for key, tensor in stored[name].items()})

    def _rollouts(self) -> dict[str, Rollout]:
        return {f"rollout{index or ''}": share.rollout for index, share in enumerate(self._shares)}

    def _live_tensors(self) -> dict[str, Tensor]:
        """The optimiser's, and those of the network that it does not hold, such as running statistics."""
        network = self.network.state_dict(keep_vars=True)
        return {
            **{f"optimiser.{name}": tensor for name, tensor in self._optimiser.state().items()},
            **{
                f"network.{name}": tensor
                for name, tensor in network.items()
                if self.network.shape["kind"] == "own" and not tensor.requires_grad
            },
        }
