"""Golf as a PettingZoo AEC environment."""

import operator
import time
from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Space
from pettingzoo import AECEnv

from golf_env import moves
from golf_env.arrays import Floats
from golf_env.envs import spaces
from golf_env.envs.one_table import observe_seat, play_move, settle_deal
from golf_env.envs.sampling import QuickDiscrete
from golf_env.envs.seat import Observation
from golf_env.errors import GolfError, suggestion
from golf_env.observers.critic import state_space, states
from golf_env.rendering import RENDERING, Camera, Frame
from golf_env.rules import Rules
from golf_env.tables import Tables, places, reward_named
from golf_env.views.writing import Move, View


class GolfEnv(AECEnv):  # type: ignore[misc]
    """One table. Make it with `golf_env.env`."""

    metadata: ClassVar[dict[str, Any]] = {**RENDERING, "name": "golf_v1", "is_parallelizable": False}

    def __init__(
        self,
        rules: Rules,
        *,
        reward: str,
        episode: str,
        render_mode: str | None,
        render_view: int | str | None,
    ) -> None:
        super().__init__()
        self._tables = tables = Tables(rules, 1, episode=episode, record=True)
        self._reward = int(reward_named(reward))
        self._camera = Camera(rules, render_mode, render_view)
        self._seats = {f"player_{seat}": seat for seat in range(rules.players)}
        self._started: float | None = None
        self.rules, self.render_mode = rules, render_mode
        self.possible_agents = list(self._seats)
        self.observation_spaces = {agent: spaces.observation_space(rules) for agent in self._seats}
        self.action_spaces = {agent: QuickDiscrete(tables.actions) for agent in self._seats}
        self.state_space = state_space(rules)
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]
        self.scores: list[int] | None = None
        """The points of the latest finished deal of this episode, by seat."""

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts an episode. `options={"deck": [ranks]}` prepares its first deal."""
        if seed is not None:
            self._tables.seed(seed)
        self._tables.deal(self._tables.rows, deck=(options or {}).get("deck"))
        self._started, self.scores = time.monotonic(), None
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {"points": 0, "total": 0, "place": 1, "hit_limit": 0} for agent in self.agents}
        self._skip_agent_selection = None
        self._open_deal()

    def agent_iter(self, max_iter: int = 2**63) -> Iterable[str]:
        self._check_dealt()
        agents: Iterable[str] = super().agent_iter(max_iter)
        return agents

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise GolfError("no episode is under way; call reset()")
        agent, tables = self.agent_selection, self._tables
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        try:
            action = operator.index(action)  # type: ignore[arg-type]
        except TypeError:
            raise self._illegal(action) from None
        if not 0 <= action < tables.actions:
            raise self._illegal(action)
        legal, top, mover, over = play_move(self._specs, tables.state, action)
        if not legal:
            raise self._illegal(action)
        assert tables.histories is not None
        tables.histories[0].append(Move(self._seats[agent], action, top))
        self.agent_selection = self.possible_agents[mover]
        self._cumulative_rewards[agent] = 0.0
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if self.render_mode == "human":
            self.render()
        if over:
            self._end_deal()

    def observe(self, agent: str) -> Observation:
        tables = self._tables
        observation, mask = np.empty(tables.observation_size, np.float32), np.empty(tables.actions, np.int8)
        observe_seat(self._specs, tables.state, self._seat(agent), observation, mask)
        return {"observation": observation, "action_mask": mask}

    def view(self, agent: str) -> View:
        """All that the agent's seat knows, as bots and frontends exchange it."""
        return self._tables.view(0, self._seat(agent))

    def state(self) -> Floats:
        """The whole table with its secrets, for a centralised critic."""
        self._check_dealt()
        return np.asarray(states(self._tables, np.zeros(1, np.int64))[0])

    def render(self) -> Frame:
        return self._camera.render(self._tables, 0, self._seat(self.agent_selection))

    def close(self) -> None:
        """There is no window or process to release."""

    def action_of(self, move: str) -> int:
        return moves.action_of(self.rules.slots, move)

    def move_of(self, action: int) -> str:
        return moves.move_of(self.rules.slots, action)

    @property
    def totals(self) -> list[int]:
        """The points of the match so far, by seat."""
        return list(self._tables.state["totals"][0, : self.rules.players].tolist())

    @property
    def places(self) -> list[int]:
        """By seat: the lowest total is first, and equal totals share a place."""
        return list(places(self.totals).tolist())

    @property
    def _specs(self) -> Any:
        """The array whose one record is the spec."""
        return self._tables.spec.base

    def _check_dealt(self) -> None:
        if self._started is None:
            raise GolfError("no cards are dealt yet; call reset() first")

    def _seat(self, agent: str) -> int:
        self._check_dealt()
        if agent not in self._seats:
            raise GolfError(f"{agent!r} is not at this table; {suggestion(agent, self.possible_agents)}")
        return self._seats[agent]

    def _illegal(self, action: object) -> GolfError:
        return moves.illegal_move(self.rules.slots, action, int(self._tables.public["legal"][0]))

    def _open_deal(self) -> None:
        self.agent_selection = self.possible_agents[self._tables.public["mover"][0]]
        if self.render_mode == "human":
            self.render()

    def _end_deal(self) -> None:
        tables, rewards = self._tables, np.empty(self.rules.players)
        last_deal = settle_deal(self._specs, tables.state, self._reward, self._time_is_up(), rewards)
        self.rewards = dict(zip(self.agents, rewards.tolist(), strict=True))
        self._accumulate_rewards()
        self.scores = scores = tables.state["scores"][0, : self.rules.players].tolist()
        hit_limit = int(tables.state["hit_limit"][0])
        self.infos = {
            agent: {"points": points, "total": total, "place": place, "hit_limit": hit_limit}
            for agent, points, total, place in zip(self.agents, scores, self.totals, self.places, strict=True)
        }
        if last_deal:
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            tables.deal(tables.rows, new_match=False)
            self._open_deal()

    def _time_is_up(self) -> bool:
        limit = self.rules.time_limit
        return limit is not None and time.monotonic() - (self._started or 0) >= limit
