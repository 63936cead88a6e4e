"""Plays a batch with a policy, and links each decision to the same seat's next one.

Seats take turns at a table, so what follows a decision is not the table's next step, and a deal's rewards
belong to each seat's last decision. Self-play stays on the batch's device, and nothing is read back a move.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from golf_agents import Bot
from golf_env import Batch, Step
from golf_training.torch_settings import drawn_seed

Columns = dict[str, Tensor]
"""Tensors by name, with a row for each decision."""
Policy = Callable[[Columns], Mapping[str, Tensor]]
"""From what seats see, to their `action` and whatever else is to be kept, such as a `value`. It is also told
each decision's `table` and `seat`, and whether it is that seat's `first` in the episode."""

NONE = -1
"""In place of a row. As an index it is a spare last row, which takes the writes that are meant for none."""


@dataclass(frozen=True)
class Rollout:
    """Decisions in the order made. The collector's next call overwrites them."""

    columns: Columns
    """What the seat saw, what the policy returned, the `reward` until the seat's next decision, that
    decision's row as `next`, and whether the episode ended first as `terminated`."""
    whole_episodes: bool = False

    def __getitem__(self, name: str) -> Tensor:
        return self.columns[name]

    @property
    def has_target(self) -> Tensor:
        """Whether a decision's outcome is known. If not, it is in the next rollout again."""
        if self.whole_episodes:
            return self.discounted_sums(self["terminated"].long(), 1) > 0
        return (self["next"] != NONE) | self["terminated"]

    def minibatches(self, count: int, **further: Tensor) -> Iterator[Columns]:
        """Deals out the decisions that have a target, with any further columns, in at most `count` parts."""
        rows, columns = self.has_target.nonzero()[:, 0], self.columns | further
        for part in filter(len, rows[torch.randperm(len(rows), device=rows.device)].tensor_split(count)):
            yield {name: column.index_select(0, part) for name, column in columns.items()}

    def at_next(self, values: Tensor) -> Tensor:
        """For each decision, the value of the same seat's next one, or 0 if it has none."""
        return _looked_up(values, self["next"], 0)

    def discounted_sums(self, values: Tensor, discount: float) -> Tensor:
        """For each decision, its value plus the discounted ones of the seat's later decisions."""
        ahead = self["next"]
        while (ahead != NONE).any():  # Each pass doubles how far the sums reach.
            values = values + discount * _looked_up(values, ahead, 0)
            ahead, discount = _looked_up(ahead, ahead, NONE), discount * discount
        return values


class Collector:
    """The policy plays every seat; or, given an `opponent`, one seat at each table.

    From a list of opponents each table draws one for each episode, and None stands for the policy itself.
    With `whole_episodes`, a decision has its target only when its episode has ended.
    """

    def __init__(
        self,
        games: Batch,
        device: torch.device | str = "cpu",
        opponent: Bot | Sequence[Bot | None] | None = None,
        *,
        whole_episodes: bool = False,
    ) -> None:
        self.games, self.device, self.whole_episodes = games, device, whole_episodes
        self.opponents = list(opponent) if isinstance(opponent, Sequence) else [opponent]
        self.show(games.reset())
        self._tables = torch.arange(games.tables, device=device)
        self._own_seat = self._tables % self.on_device(games.table_sizes)
        self._drawn = self._draw_opponents() if len(self.opponents) > 1 else torch.zeros_like(self._tables)
        self._waiting = torch.full(self.step["rewards"].shape, NONE, device=device)
        """By table and seat, the row of the decision whose outcome is still open."""
        self._columns: Columns = {}
        self._size = self._capacity = 0

    @torch.no_grad()
    def collect(self, policy: Policy, decisions: int) -> Rollout:
        """The decisions that had no target yet, and at least that many new ones."""
        self._keep_open(room=decisions + self.games.tables + 1)
        for bot in filter(None, self.opponents):
            bot.seed(drawn_seed())
        goal = self._size + decisions
        while self._size < goal:
            self.play(self._actions(policy))
            self.credit("reward", self.step["rewards"])
            ended = self.step["terminated"][:, None].expand_as(self._waiting)
            self.credit("terminated", ended)
            self._waiting.masked_fill_(ended, NONE)
            if len(self.opponents) > 1:
                self._drawn = torch.where(self.step["terminated"], self._draw_opponents(), self._drawn)
        return self._rollout()

    def play(self, actions: Tensor) -> None:
        """Makes a move at every table."""
        self.show(self.games.step(actions.to(self.games.device)))

    def show(self, step: Step) -> None:
        """Keeps what the batch returned in `self.step`, as tensors by name."""
        names = {*step._fields, *self.games.observation_space}
        self.step = {name: self.on_device(getattr(step, name)) for name in names}

    def on_device(self, array: Any) -> Tensor:
        """With no copy, if it is there already."""
        return torch.as_tensor(array, device=self.device)

    def credit(self, name: str, amounts: Tensor) -> None:
        """Adds amounts, by table and seat, to that column of each seat's latest decision."""
        if name in self._columns:
            self._columns[name][self._waiting] += amounts

    def state_dict(self) -> dict[str, Any]:
        """The deals in progress, and their decisions that have no target yet."""
        games, (waiting, columns) = self.games.state_dict(), self._open_alone()
        return {"games": games, "waiting": waiting, "columns": columns, "drawn": self._drawn}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.games.load_state_dict(state["games"])
        self.show(self.games.observe())
        self._waiting = state["waiting"].to(self.device, copy=True)
        self._columns = {name: column.to(self.device) for name, column in state["columns"].items()}
        self._drawn = state.get("drawn", self._drawn).to(self.device)
        self._size, self._capacity = len(self._columns.get("next", ())), 0

    def _rollout(self) -> Rollout:
        return Rollout(
            {name: each[: self._size] for name, each in self._columns.items()}, self.whole_episodes
        )

    def _draw_opponents(self) -> Tensor:
        return torch.randint_like(self._tables, len(self.opponents))

    def _actions(self, policy: Policy) -> Tensor:
        if not any(self.opponents):
            return self._decide(policy, slice(None))
        is_own, actions = self.step["seat"] == self._own_seat, torch.empty_like(self._tables)
        for place, bot in enumerate(self.opponents):
            if bot is None:
                is_own |= self._drawn == place
            elif len(rows := self._tables[(self._drawn == place) & ~is_own]):
                actions[rows] = self.on_device(bot.choose(self.games.decisions(rows.cpu().numpy()))).long()
        if len(rows := self._tables[is_own]):
            actions[rows] = self._decide(policy, rows)
        return actions

    def _decide(self, policy: Policy, tables: Tensor | slice) -> Tensor:
        """Keeps a decision at each of those tables, and links the seat's one before to it."""
        seen = {name: self.step[name][tables] for name in self.games.observation_space}
        places = self._tables[tables], self.step["seat"][tables]
        rows = torch.arange(self._size, self._size + len(places[0]), device=self.device)
        outcome = {
            "next": torch.full_like(rows, NONE),
            "reward": torch.zeros_like(rows, dtype=torch.float32),
            "terminated": torch.zeros_like(rows, dtype=torch.bool),
        }
        before = self._waiting[places]
        where = {"table": places[0], "seat": places[1], "first": before == NONE}
        self._append(columns := {**seen, **policy(seen | where), **outcome})
        self._columns["next"][before] = rows
        self._waiting[places] = rows
        return columns["action"]

    def _append(self, columns: Columns) -> None:
        start = self._size
        for name, new in columns.items():
            if name not in self._columns:
                self._columns[name] = new.new_zeros((self._capacity, *new.shape[1:]))
            self._size = start + len(new)
            self._columns[name][start : self._size] = new

    def _keep_open(self, room: int) -> None:
        """Drops the decisions that have a target. The tensors stay, if they have that much more room."""
        self._waiting, kept = self._open_alone()
        if (rows := room + len(kept.get("next", ()))) > self._capacity:
            self._columns, self._capacity = {}, rows + rows // 8
        self._size = 0
        self._append(kept)

    def _open_alone(self) -> tuple[Tensor, Columns]:
        """`_waiting` and the columns, as they would be with only the decisions that have no target."""
        if not self._size:
            return self._waiting.clone(), {}
        is_open = ~self._rollout().has_target
        rows, new_rows = is_open.nonzero()[:, 0], is_open.cumsum(0) - 1
        kept = {name: column[rows] for name, column in self._columns.items()}
        kept["next"] = _looked_up(new_rows, kept["next"], NONE)
        return _looked_up(new_rows, self._waiting, NONE), kept


def _looked_up(values: Tensor, rows: Tensor, missing: int) -> Tensor:
    return values[rows].masked_fill(rows == NONE, missing)
