"""The networks for `observation: table`: one that reads the history, and the same one without that."""

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

import golf_env
from golf_env import Rules

HISTORY_LENGTH = 64
VALUES = 21
"""No number in a history reaches this."""


class Memoryless(nn.Module):
    def __init__(self, rules: Rules, remembered: int = 0, width: int = 128) -> None:
        super().__init__()
        names = golf_env.observation_names(rules, "table")
        self.scale = nn.Buffer(torch.tensor([0.2 if name.startswith("deal.") else 1 for name in names]))
        first, second = nn.Linear(len(names) + remembered, width), nn.Linear(width, width)
        self.trunk = nn.Sequential(first, nn.ReLU(), second, nn.ReLU())
        actions = int(golf_env.batch(rules, 1).action_space.n)
        self.policy, self.critic = nn.Linear(width, actions), nn.Linear(width, 1)
        nn.init.orthogonal_(self.policy.weight, 0.03)

    def recall(self, history: Tensor) -> list[Tensor]:
        return []

    def forward(self, observation: Tensor, history: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.trunk(torch.cat([observation * self.scale, *self.recall(history)], 1))
        return self.policy(hidden), self.critic(hidden) * 10  # The value is in points.


class Recurrent(Memoryless):
    """A minimal GRU (Feng et al., 2024) for each slot: `state = (1 - gate) * state + gate * card`.

    It learns the gate from an event's kind and seat, and from whether the event is about that slot. No gate
    depends on the state, so the last state is worked out at once, many times faster than by a loop.
    """

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules, remembered=2 * rules.slots)
        self.ranks, self.slots = len(rules.ranks), nn.Buffer(torch.arange(rules.slots)[:, None] + 1)
        self.is_later = nn.Buffer(torch.ones(HISTORY_LENGTH, HISTORY_LENGTH).tril(-1))
        self.gates = nn.Parameter(torch.tensor([-3.0, 0]).repeat(VALUES**2))

    def recall(self, history: Tensor) -> list[Tensor]:
        kind, seat, slot, card, _ = history[:, None].unbind(3)
        events = (kind * VALUES + seat) * 2 + (slot == self.slots)
        gates = 3 * self.gates.index_select(0, events.flatten()).view_as(events)
        shares = (logsigmoid(gates) + logsigmoid(-gates) @ self.is_later).exp()
        is_seen = (card[:, 0] > 0).float()
        cards = torch.stack([is_seen, is_seen * (4 * card[:, 0] / self.ranks - 2)], 2)
        return [(shares @ cards).flatten(1)]
