"""`algorithm: sb3`: sb3-contrib's MaskablePPO, against fixed bots and snapshots of itself."""

from collections import Counter
from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from golf_training.learner import Learner, Task
from golf_training.networks import FlatNetwork, Network
from golf_training.networks.snapshots import Snapshots
from golf_training.sb3.policy import NetworkPolicy
from golf_training.sb3.settings import Sb3Settings
from golf_training.sb3.vec_env import GolfVecEnv
from golf_training.torch_settings import drawn_seed

VALUE_WEIGHT = 0.5
"""Of the critic's squared error, in the task's `unit`."""

METRICS = {
    "policy_loss": "train/policy_gradient_loss",
    "kl": "train/approx_kl",
    "explained_variance": "train/explained_variance",
}


class Sb3Learner(Learner):
    """A config's `opponent` takes the place of the settings' whole pool."""

    module: Network

    def __init__(self, task: Task) -> None:
        self.task = task
        self.settings = settings = Sb3Settings(**task.settings)
        rules, device, opponent = task.rules, task.device, task.bots.get("opponent")
        self._batch = settings.tables * settings.n_steps
        network = task.network or FlatNetwork(
            rules, task.observer, actor=settings.layers, critic=settings.layers, points=task.unit
        )
        self.module = network.to(device)
        self._snapshots = Snapshots(self.module, 0 if opponent else settings.snapshots)
        pool = [opponent] if opponent else [*task.bots.values(), *self._snapshots.bots]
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
            vf_coef=VALUE_WEIGHT / task.unit**2,
            policy_kwargs={"network": self.module},
            seed=drawn_seed() % 2**31,  # Table i gets `seed + i`, so close seeds would share their cards.
            device=device,
        )
        self._model.set_logger(Logger(None, []))
        self._model.learn(0)  # Deals the first cards.

    def iterate(self, progress: float) -> dict[str, float]:
        settings, model = self.settings, self._model
        self._env.solo.pool.seed(drawn_seed())
        model.lr_schedule = lambda _: settings.learning_rate_at(progress)
        model.ent_coef = settings.entropy_at(progress)
        ended: Counter[str] = Counter()

        def count_deals(step: dict[str, Any], _globals: dict[str, Any]) -> bool:
            for row in np.flatnonzero(step["dones"]):
                ended["deals"] += 1
                ended["at_limit"] += step["infos"][row]["hit_limit"]
            return True

        model.learn(self._batch, count_deals, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
        self.steps += self._batch
        self._take_snapshot()
        logged = model.logger.name_to_value
        return {
            "round_limit_share": ended["at_limit"] / max(ended["deals"], 1),
            "entropy": -float(logged["train/entropy_loss"]),
            "value_loss": float(logged["train/value_loss"]) / self.task.unit**2,
            **{name: float(logged[key]) for name, key in METRICS.items()},
        }

    def state_dict(self) -> dict[str, Any]:
        moments, snapshots = self._model.policy.optimizer.state_dict()["state"], self._snapshots.state_dict()
        return {"optimizer": moments, "snapshots": snapshots, "tables": self._env.solo.arrays()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        optimizer, solo = self._model.policy.optimizer, self._env.solo
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state["optimizer"]})
        self._snapshots.load_state_dict(state["snapshots"])
        if "tables" in state:
            solo.restore(state["tables"])
            self._model._last_obs = solo.observe(solo.rows)

    def _take_snapshot(self) -> None:
        taken, updates_since = divmod(self.steps // self._batch, self.settings.snapshot_every)
        if self._snapshots and not updates_since:
            self._snapshots.take(self.module, taken)
