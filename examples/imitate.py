"""Learns to imitate the moves in recorded deals. Record the champion's first:

golf eval champion --vs champion --rules knock4 --deals 5000 --record games.jsonl
python examples/imitate.py games.jsonl
"""

import argparse
import zlib

import numpy as np
import torch
from torch import nn

import golf_agents
import golf_env
import golf_training

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("records")
parser.add_argument("--epochs", type=int, default=20)
parser.add_argument("--deals", type=int, default=10_000)
options = parser.parse_args()

decisions = []
for record in golf_env.read_records(options.records):
    # The seatings of a deck have the same cards, so they must stay on one side of the split.
    held_out = zlib.crc32(record.deck_id.encode()) % 5 == 0
    for state, move in zip(record.states(), record.moves, strict=False):
        seen = state.observation(state.seat)
        decisions.append((seen["observation"], seen["action_mask"] == 1, state.action_of(move), held_out))
observations, masks, actions, held_out = (
    torch.tensor(np.array(part)) for part in zip(*decisions, strict=True)
)

torch.manual_seed(0)
network = nn.Sequential(nn.Linear(observations.shape[1], 128), nn.ReLU(), nn.Linear(128, masks.shape[1]))
optimiser, training = torch.optim.Adam(network.parameters(), 0.003), (~held_out).nonzero()[:, 0]


def logits(rows):
    return network(observations[rows]).masked_fill(~masks[rows], -1e9)


for _ in range(options.epochs):
    for rows in training[torch.randperm(len(training))].split(256):
        optimiser.zero_grad()
        nn.functional.cross_entropy(logits(rows), actions[rows]).backward()
        optimiser.step()

agreement = (logits(held_out).argmax(1) == actions[held_out]).float().mean()
print(f"agreement on held-out decks: {agreement:.3f}")
bot = golf_training.to_bot(network, record.rules, out="imitator.onnx")
result = golf_agents.evaluate(bot, "heuristic", deals=options.deals)
print(f"margin over heuristic: {result.margin:+.2f} ± {result.margin_ci95:.2f}")
