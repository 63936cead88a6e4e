"""`algorithm: sb3`: sb3-contrib's MaskablePPO, against fixed bots and snapshots of itself."""

from collections import Counter
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import set_random_seed
from torch import Tensor

from golf_agents import Bot
from golf_env import Rules
from golf_env.observers import Observer
from golf_env.rules.scoring import points_per_unit
from golf_training.networks import FlatNetwork, Network
from golf_training.networks.bot import NetworkBot
from golf_training.sb3.policy import NetworkPolicy
from golf_training.sb3.settings import Sb3Settings
from golf_training.sb3.vec_env import GolfVecEnv
from golf_training.schedules import entropy_at, learning_rate_at

VALUE_WEIGHT = 0.5
"""Of the critic's squared error, in units of `points_per_unit`."""

FIGURES = {
    "policy_loss": "train/policy_gradient_loss",
    "kl": "train/approx_kl",
    "explained_variance": "train/explained_variance",
}


class Sb3Learner:
    """`start` is a network to go on from. An `opponent` takes the place of the settings' whole pool.

    A new network reads what `observer` gives.
    """

    def __init__(
        self,
        rules: Rules,
        settings: Sb3Settings,
        *,
        seed: int,
        device: torch.device,
        start: Network | None = None,
        opponent: Bot | None = None,
        observer: Observer | None = None,
    ) -> None:
        self.settings, self.steps = settings, 0
        self._seed, self._unit = seed, points_per_unit(rules)
        self._batch = settings.tables * settings.n_steps
        set_random_seed(self._next_seed())
        network = start or FlatNetwork(
            rules, observer, actor=settings.layers, critic=settings.layers, points=self._unit
        )
        self.network: Network = network.to(device)
        self._snapshots = torch.nn.ModuleList(
            deepcopy(self.network) for _ in range(0 if opponent else settings.snapshots)
        )
        pool = [opponent] if opponent else [*settings.opponents, *map(NetworkBot, self._snapshots)]  # type: ignore[arg-type]
        self._env = GolfVecEnv(
            rules,
            settings.tables,
            opponent=pool,
            illegal="raise",
            record_moves=False,
            **network.observer.as_json(),
        )
        self._model = MaskablePPO(
            NetworkPolicy,
            self._env,
            n_steps=settings.n_steps,
            batch_size=self._batch // settings.minibatches,
            n_epochs=settings.epochs,
            gamma=1.0,
            gae_lambda=settings.gae_lambda,
            clip_range=settings.clip,
            vf_coef=VALUE_WEIGHT / self._unit**2,
            policy_kwargs={"network": self.network},
            seed=self._next_seed(),
            device=device,
        )
        self._model.set_logger(Logger(None, []))
        self._model.learn(0)  # Deals the first cards.

    def iterate(self, progress: float) -> dict[str, float]:
        settings, model = self.settings, self._model
        seed = self._next_seed()  # So there is no stream to save.
        set_random_seed(seed)
        self._env.solo.pool.seed(seed)
        model.lr_schedule = lambda _: learning_rate_at(settings, progress)
        model.ent_coef = entropy_at(settings, progress)
        ended: Counter[str] = Counter()

        def count_deals(step: dict[str, Any], _globals: dict[str, Any]) -> bool:
            for row in np.flatnonzero(step["dones"]):
                ended["deals"] += 1
                ended["at_limit"] += step["infos"][row]["hit_limit"]
            return True

        model.learn(self._batch, count_deals, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
        if not all(parameter.isfinite().all() for parameter in self.network.parameters()):
            raise FloatingPointError("the loss is not finite")
        self.steps += self._batch
        self._take_snapshot()
        logged = model.logger.name_to_value
        return {
            "round_limit_share": ended["at_limit"] / max(ended["deals"], 1),
            "entropy": -float(logged["train/entropy_loss"]),
            "value_loss": float(logged["train/value_loss"]) / self._unit**2,
            **{name: float(logged[key]) for name, key in FIGURES.items()},
        }

    def state(self) -> dict[str, Tensor]:
        state = {"steps": torch.tensor(self.steps), **self._live_tensors()}
        state |= {name: torch.from_numpy(array) for name, array in self._env.solo.arrays().items()}
        for index, moments in self._model.policy.optimizer.state_dict()["state"].items():
            state |= {f"optimiser.{index}.{name}": tensor for name, tensor in moments.items()}
        return {name: tensor.to("cpu", copy=True) for name, tensor in state.items()}

    def restore(self, state: dict[str, Tensor]) -> None:
        self.steps = int(state["steps"])
        for name, tensor in self._live_tensors().items():
            tensor.copy_(state[name])
        self._env.solo.restore({name: tensor.numpy() for name, tensor in state.items()})
        optimiser = self._model.policy.optimizer
        moments: dict[int, dict[str, Tensor]] = {}
        for name, tensor in state.items():
            if name.startswith("optimiser."):
                _, index, moment = name.split(".")
                moments.setdefault(int(index), {})[moment] = tensor.clone()
        optimiser.load_state_dict({**optimiser.state_dict(), "state": moments})
        self._model._last_obs = self._env.solo.observe(self._env.solo.rows)

    def _live_tensors(self) -> dict[str, Tensor]:
        """Copy into them to restore."""
        return {
            **self.network.state_dict(prefix="network."),
            **self._snapshots.state_dict(prefix="snapshots."),
        }

    def _next_seed(self) -> int:
        """SB3 seeds table i with `seed + i`, so runs with close seeds would share nearly all their cards."""
        return int(np.random.default_rng([self._seed, self.steps]).integers(2**31))

    def _take_snapshot(self) -> None:
        taken, updates_since = divmod(self.steps // self._batch, self.settings.snapshot_every)
        if self._snapshots and not updates_since:
            self._snapshots[taken % len(self._snapshots)].load_state_dict(self.network.state_dict())
