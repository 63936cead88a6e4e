"""A GRU of your own on the raw history: trained by our PPO loop, exported and evaluated."""

import argparse

import torch
from torch import nn

import golf_agents
import golf_env
import golf_training

OBSERVED = {"observation": "raw", "history_length": 8}


class HistoryNetwork(nn.Module):
    def __init__(self, rules, width=128, memory=32):
        super().__init__()
        games = golf_env.batch(rules, 1, **OBSERVED)
        (size,), events = games.observation_space["observation"].shape, games.observation_space["history"]
        columns, values = events.shape[1], int(events.high.max()) + 1
        self.register_buffer("offsets", torch.arange(columns) * values)  # Each column has its own embeddings.
        self.embedding = nn.Embedding(columns * values, 16)
        self.gru = nn.GRU(16, memory, batch_first=True)
        self.trunk = nn.Sequential(
            nn.Linear(size + memory, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.policy, self.critic = nn.Linear(width, int(games.action_space.n)), nn.Linear(width, 1)

    def forward(self, observation, history):
        _, memory = self.gru(self.embedding(history + self.offsets).mean(2))
        hidden = self.trunk(torch.cat([observation / 5, memory[0]], 1))
        return self.policy(hidden), self.critic(hidden) * 10  # The value is in points.


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_500_000)
    parser.add_argument("--deals", type=int, default=10_000)
    options = parser.parse_args()

    torch.manual_seed(0)
    network = HistoryNetwork("knock4")
    config = {
        "rules": "knock4",
        "steps": options.steps,
        "ppo": {"batch": 16_384, "minibatches": 8},
        **OBSERVED,
    }
    golf_training.train(config, network=lambda _rules: network)

    golf_training.to_bot(network, "knock4", out="gru.onnx", **OBSERVED)
    result = golf_agents.evaluate("gru.onnx", "heuristic", "knock4", deals=options.deals)
    print(f"margin over heuristic: {result.margin:+.2f} ± {result.margin_ci95:.2f}")
