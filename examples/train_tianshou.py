"""Tianshou: masked DQN in one seat, against a bot."""

import gymnasium
import numpy as np
import torch
from measure import report_margin
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import golf_env


def make_env():
    """Tianshou looks for the keys `obs` and `mask`."""
    env = golf_env.gym_env("knock4", opponent="random", illegal="raise")

    def rename(seen):
        return {"obs": seen["observation"], "mask": seen["action_mask"]}

    space = gymnasium.spaces.Dict(rename(env.observation_space))
    return gymnasium.wrappers.TransformObservation(env, rename, space)


np.random.seed(0)  # noqa: NPY002 (Tianshou explores with NumPy's global stream)
torch.manual_seed(0)
env, envs = make_env(), DummyVectorEnv([make_env] * 16)
envs.seed(0)
network = Net(
    state_shape=env.observation_space["obs"].shape, action_shape=env.action_space.n, hidden_sizes=[64]
)
policy = DiscreteQLearningPolicy(model=network, action_space=env.action_space, eps_training=0.2)
dqn = DQN(policy=policy, optim=AdamOptimizerFactory(lr=0.002), gamma=1.0, target_update_freq=100)
dqn.run_training(
    OffPolicyTrainerParams(
        training_collector=Collector(
            dqn, envs, VectorReplayBuffer(20_000, len(envs)), exploration_noise=True
        ),
        max_epochs=1,
        epoch_num_steps=6400,
        collection_step_num_env_steps=64,
        update_step_num_gradient_steps_per_sample=0.1,
        batch_size=128,
        show_progress=False,
    )
)
report_margin(lambda observations: network(observations)[0], "knock4")
