"""Proximal policy optimisation: gather a batch, estimate advantages, take some clipped steps."""

from random import Random
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from golf_agents import Bot
from golf_env import Rules
from golf_env.observers import Observer
from golf_training.learner import Average
from golf_training.networks import Network, SlotNetwork
from golf_training.networks.adapt import tied
from golf_training.ppo.first_network import first_network
from golf_training.ppo.house_rules import draw_like
from golf_training.ppo.optimiser import Optimiser
from golf_training.ppo.rollout import Rollout
from golf_training.ppo.settings import PpoSettings
from golf_training.ppo.share import Share
from golf_training.ppo.teachers import teacher_for
from golf_training.ppo.threads import Threads, torch_seeded, torch_threads
from golf_training.schedules import learning_rate_at


class PpoLearner:
    """One worker's part of a run.

    `start` is a network to go on from. With an `opponent`, the learner plays against that bot and
    not itself. Worker number `worker` of `workers` plays its part of the tables, and `average`
    keeps all their weights equal. That part has a share for each thread, or for each set of house rules.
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
        observer: Observer | None = None,
        objective: str = "margin",
        threads: int = 1,
        worker: int = 0,
        workers: int = 1,
        average: Average | None = None,
    ) -> None:
        # Once glibc has freed a block this large, it reuses smaller ones instead of mapping new pages.
        np.empty(30 << 20, np.uint8)
        self.settings, self.steps = settings, 0
        self._seed, self._workers, self._opponent, self._objective = (
            (seed, worker),
            workers,
            opponent,
            objective,
        )
        with torch_seeded(seed):
            self.network = first_network(rules, settings, observer, objective, start).to(device)
        # A user's module may draw random numbers or keep statistics, which our threads would scramble.
        is_divisible = device.type == "cpu" and self.network.shape["kind"] != "own"
        self._threads, self._torch_threads = (Threads(threads), 1) if is_divisible else (Threads(1), threads)
        self._optimiser = Optimiser(self.network, average, self._threads)
        self._numbers = range(settings.house_rules or self._threads.count)
        """Of the shares in play. Under house rules, each update retires the oldest and adds the next."""
        self._shares = [self._new_share(number) for number in self._numbers]

    def iterate(self, progress: float) -> dict[str, float]:
        streams = [self._stream(place, self.steps + 1) for place in range(len(self._shares))]
        with torch_threads(self._torch_threads), torch_seeded(int(streams[0].generate_state(1)[0])):
            gatherers = Threads(1) if self._opponent else self._threads  # A bot serves one thread at a time.
            minibatches = gatherers.map(Share.gather, self._shares, [*map(np.random.default_rng, streams)])
            for rows in zip(*minibatches, strict=True):
                gradients = torch.stack(
                    self._threads.map(Share.gradient, self._shares, rows, [progress] * len(rows))
                )
                if self.settings.house_rules:  # Rules with large scores would drown the others.
                    gradients = torch.nn.functional.normalize(gradients)
                self._optimiser.step(gradients.mean(0), learning_rate_at(self.settings, progress))

        figures = {
            name: fmean(share.figures[name] for share in self._shares) for name in self._shares[0].figures
        }
        for share in self._shares:
            self.steps += share.rollout.experience.judged
            share.rollout.experience.keep_waiting_decisions()
        if self.settings.house_rules:
            self._numbers = range(self._numbers.start + 1, self._numbers.stop + 1)
            self._shares = [*self._shares[1:], self._new_share(self._numbers[-1])]
        return figures

    def state(self) -> dict[str, Tensor]:
        state = {"steps": torch.tensor(self.steps), **self._live_tensors()}
        if self.settings.house_rules:
            state["first_share"] = torch.tensor(self._numbers.start)
        for name, rollout in self._rollouts().items():
            state |= {f"{name}.{key}": torch.from_numpy(array) for key, array in rollout.state().items()}
        return {name: tensor.to("cpu", copy=True) for name, tensor in state.items()}

    def restore(self, state: dict[str, Tensor]) -> None:
        """With another number of shares than before, the deals in progress are dropped."""
        self.steps = int(state["steps"])
        for name, tensor in self._live_tensors().items():
            tensor.copy_(state[name])
        if self.settings.house_rules:
            first = int(state["first_share"])
            self._numbers = range(first, first + len(self._shares))
            self._shares = [self._new_share(number) for number in self._numbers]
        stored: dict[str, dict[str, Tensor]] = {}
        for name, tensor in state.items():
            if name.startswith("rollout"):
                rollout_name, _, key = name.partition(".")
                stored.setdefault(rollout_name, {})[key] = tensor
        if not stored or len(stored) == len(self._shares):
            for name, rollout in self._rollouts().items():
                rollout.restore({key: tensor.numpy() for key, tensor in stored[name].items()})

    def _new_share(self, number: int) -> Share:
        settings, network = self.settings, self.network
        if settings.house_rules:
            assert isinstance(network, SlotNetwork)
            network = tied(network, draw_like(network.rules, Random(str((*self._seed, number)))))
        rollout = Rollout(
            network,
            settings,
            self._stream(number),
            opponent=self._opponent,
            objective=self._objective,
            shares=len(self._numbers) * self._workers,
        )
        return Share(rollout, settings, self._optimiser, teacher_for(network) if settings.imitation else None)

    def _stream(self, share: int, step: int = 0) -> np.random.SeedSequence:
        """Every random choice follows from these numbers, so there is no stream to save."""
        return np.random.SeedSequence([*self._seed, step, share])

    def _rollouts(self) -> dict[str, Rollout]:
        return {f"rollout{place or ''}": share.rollout for place, share in enumerate(self._shares)}

    def _live_tensors(self) -> dict[str, Tensor]:
        """The optimiser's, and what else a user's module holds, such as running statistics."""
        tensors = {f"optimiser.{name}": tensor for name, tensor in self._optimiser.state().items()}
        if self.network.shape["kind"] == "own":
            held = self.network.state_dict(keep_vars=True)
            tensors |= {
                f"network.{name}": tensor for name, tensor in held.items() if not tensor.requires_grad
            }
        return tensors
