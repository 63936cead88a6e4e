"""A belief model: from what a seat observes, the chance of each rank in each of the next seat's slots.

The champion plays, and the batch's `hidden_cards()` are the labels. They never reach a player.
"""

import argparse

import numpy as np
import torch
from torch import nn

import golf_agents
import golf_env

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rules", default="knock4")
parser.add_argument("--steps", type=int, default=1000)
options = parser.parse_args()

torch.manual_seed(0)
games, champion = golf_env.batch(options.rules, 512, seed=0), golf_agents.load("champion", options.rules)
names, slots, ranks = golf_env.observation_names(options.rules), games.rules.slots, len(games.rules.ranks)
unseen = [names.index(f"ranks[{rank}].unseen") for rank in range(ranks)]
known = [names.index(f"next[{slot}].known") for slot in range(slots)]
model = nn.Sequential(nn.Linear(len(names), 128), nn.ReLU(), nn.Linear(128, slots * ranks))
optimizer = torch.optim.Adam(model.parameters(), 0.003)

step, losses = games.reset(), []
for _ in range(options.steps):
    seen, cards = torch.as_tensor(step.observation), torch.as_tensor(games.hidden_cards()[:, 1]).long()
    is_secret = (seen[:, known] == 0) & (cards >= 0)
    counting = (seen[:, None, unseen] + 1e-6).log().expand(-1, slots, -1)  # Any unseen card is as likely.
    belief = counting + model(seen).view(-1, slots, ranks)
    if is_secret.any():
        loss, plain = (
            nn.functional.cross_entropy(each[is_secret], cards[is_secret]) for each in (belief, counting)
        )
        losses.append((loss.item(), plain.item()))  # Before it learns from these positions.
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    step = games.step(champion.choose(games.decisions(np.arange(games.tables))))

learned, counted = np.mean(losses[len(losses) * 3 // 4 :], axis=0)
print(f"loss by counting cards: {counted:.3f} nats a card\nloss of the belief: {learned:.3f} nats a card")
