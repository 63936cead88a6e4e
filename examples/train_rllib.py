"""RLlib: PPO in self-play on the PettingZoo environment, with one masked policy in every seat."""

import torch
from measure import report_margin
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.columns import Columns
from ray.rllib.core.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env import PettingZooEnv
from ray.tune import register_env

import golf_env
from golf_training.cluster import connect


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    def setup(self):
        (inputs,) = self.observation_space["observation"].shape
        self.actor, self.critic = (
            torch.nn.Sequential(torch.nn.Linear(inputs, 64), torch.nn.ReLU(), torch.nn.Linear(64, outputs))
            for outputs in (self.action_space.n, 1)
        )

    def _forward(self, batch, **kwargs):
        seen = batch[Columns.OBS]
        logits = self.actor(seen["observation"]).masked_fill(seen["action_mask"] == 0, -1e9)
        return {Columns.ACTION_DIST_INPUTS: logits}

    def compute_values(self, batch, embeddings=None):
        return self.critic(batch[Columns.OBS]["observation"]).squeeze(-1)


register_env("golf", lambda options: PettingZooEnv(golf_env.env("knock4", **options)))
config = (
    PPOConfig()
    .environment("golf", env_config={"players": 2}, disable_env_checking=True)  # Its check ignores the mask.
    .env_runners(num_env_runners=0)
    .multi_agent(policies={"shared"}, policy_mapping_fn=lambda agent, episode, **_: "shared")
    .rl_module(rl_module_spec=RLModuleSpec(MaskedModule))
    .training(
        gamma=1.0,
        lambda_=0.8,
        lr=0.003,
        train_batch_size_per_learner=1024,
        minibatch_size=256,
        num_epochs=3,
        vf_clip_param=1e4,
    )
    .debugging(seed=0)
)

with connect():  # Starts Ray on this machine's loopback.
    algorithm = config.build_algo()
    for _ in range(15):
        algorithm.train()
    report_margin(algorithm.get_module("shared").actor, "knock4")
    algorithm.stop()
