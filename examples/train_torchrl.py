"""TorchRL: PPO in self-play on the PettingZoo environment, with one masked policy in every seat."""

import torch
from measure import report_margin
from tensordict.nn import TensorDictModule
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value.functional import generalized_advantage_estimate

import golf_env

torch.manual_seed(0)
game = golf_env.env("knock4")
env = PettingZooWrapper(game, use_mask=True, group_map={"seats": game.possible_agents}, seed=0)
(inputs,), actions = game.observation_space("player_0")["observation"].shape, game.action_space("player_0").n

SEEN = ("observation", "observation")
network = MLP(inputs, int(actions), num_cells=[64], activation_class=torch.nn.ReLU)
actor = ProbabilisticActor(
    TensorDictModule(network, [SEEN], ["logits"]),
    in_keys={"logits": "logits", "mask": "action_mask"},
    distribution_class=MaskedCategorical,
    return_log_prob=True,
)
critic = ValueOperator(MLP(inputs, 1, num_cells=[64], activation_class=torch.nn.ReLU), [SEEN])
loss = ClipPPOLoss(actor, critic, normalize_advantage=True)
optimiser = torch.optim.Adam(loss.parameters(), 0.003)


def act(tensordict):
    actor(tensordict["seats"])
    return tensordict


for _ in range(10):
    with torch.no_grad():
        steps = env.rollout(512, act, break_when_any_done=False)
        now, then = critic(steps["seats"]), critic(steps["next", "seats"])
        # Every seat is observed and paid at every step, so each has a whole trajectory of its own.
        now["advantage"], now["value_target"] = generalized_advantage_estimate(
            1.0, 0.9, now["state_value"], then["state_value"], then["reward"], then["done"], time_dim=0
        )
    decisions = now[now["mask"]]  # Only the seat to move made one.
    for _ in range(8):
        losses = loss(decisions.clone())
        optimiser.zero_grad()
        (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
        optimiser.step()

report_margin(network, "knock4", "heuristic")
