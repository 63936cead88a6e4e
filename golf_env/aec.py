"""Golf as a PettingZoo AEC environment."""

import operator
import time
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Space
from numpy.typing import NDArray
from pettingzoo import AECEnv

from golf_env import moves, spaces
from golf_env.engine.features import Floats
from golf_env.errors import GolfError, suggestion
from golf_env.rendering import RENDERING, Camera, Frame
from golf_env.rules import Rules
from golf_env.state import state_space, states
from golf_env.tables import Tables, places, reward_named
from golf_env.views import View

Observation = dict[str, NDArray[Any]]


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
        self.rules, self.render_mode = rules, render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(rules.players)]
        self.observation_spaces = {agent: spaces.observation_space(rules) for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.action_space(rules) for agent in self.possible_agents}
        self.state_space = state_space(rules)
        self._camera = Camera(rules, render_mode, render_view)
        self.agents: list[str] = []
        self.scores: list[int] | None = None
        """The points of the latest finished deal of this episode, by seat."""
        self._tables = Tables(rules, 1, episode=episode, record=True)
        self._reward = reward_named(reward)
        self._seats = {agent: np.array([seat], np.int64) for seat, agent in enumerate(self.possible_agents)}
        self._started: float | None = None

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
        self._select_mover()

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise GolfError("no episode is under way; call reset()")
        agent, tables = self.agent_selection, self._tables
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        try:
            actions = np.array([operator.index(action)], np.int64)  # type: ignore[arg-type]
        except (TypeError, OverflowError):
            raise moves.illegal_move(self.rules.slots, action, int(tables.public["legal"][0])) from None
        tables.play(tables.rows, actions)
        self._cumulative_rewards[agent] = 0.0
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if tables.public["over"][0]:
            self._end_deal()
        self._select_mover()

    def observe(self, agent: str) -> Observation:
        observations, masks = self._tables.observe(self._tables.rows, self._seat(agent))
        return {"observation": observations[0], "action_mask": masks[0]}

    def view(self, agent: str) -> View:
        """All that the agent's seat knows, as bots and frontends exchange it."""
        return self._tables.view(0, int(self._seat(agent)[0]))

    def state(self) -> Floats:
        """The whole table with its secrets, for a centralised critic."""
        return np.asarray(states(self._tables, self._seat("player_0"))[0])

    def render(self) -> Frame:
        self._seat("player_0")
        return self._camera.render(self._tables, 0, int(self._tables.public["mover"][0]))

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

    def _seat(self, agent: str) -> NDArray[np.int64]:
        if self._started is None:
            raise GolfError("no cards are dealt yet; call reset() first")
        if agent not in self._seats:
            raise GolfError(f"{agent!r} is not at this table; {suggestion(agent, self.possible_agents)}")
        return self._seats[agent]

    def _select_mover(self) -> None:
        self.agent_selection = self.possible_agents[self._tables.public["mover"][0]]

    def _end_deal(self) -> None:
        tables, table = self._tables, self._tables.state[0]
        last_deal = tables.match_is_over(tables.rows) | self._time_is_up()
        rewards = tables.rewards(tables.rows, self._reward, last_deal)[0].tolist()
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        self._accumulate_rewards()
        self.scores = scores = table["scores"][: self.rules.players].tolist()
        self.infos = {
            agent: {"points": points, "total": total, "place": place, "hit_limit": int(table["hit_limit"])}
            for agent, points, total, place in zip(self.agents, scores, self.totals, self.places, strict=True)
        }
        if last_deal[0]:
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            tables.deal(tables.rows, new_match=False)

    def _time_is_up(self) -> bool:
        limit = self.rules.time_limit
        return limit is not None and time.monotonic() - (self._started or 0) >= limit
