"""Golf as a PettingZoo AEC environment."""

import operator
from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Space
from pettingzoo import AECEnv

from golf_env import moves
from golf_env.arrays import Floats
from golf_env.envs import spaces
from golf_env.envs.options import read_options
from golf_env.envs.sampling import QuickDiscrete
from golf_env.errors import GolfError, suggestion
from golf_env.match import Matches
from golf_env.observers import Observation, observer_for
from golf_env.observers.critic import critic_states
from golf_env.rendering import RENDERING, Camera, Frame
from golf_env.rules import Rules
from golf_env.state import State
from golf_env.views.writing import View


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
        observation: str = "features",
        history_length: int | None = None,
    ) -> None:
        super().__init__()
        self._tables = tables = Matches(rules, 1, episode=episode, reward=reward, record=True)
        self.observer = observer_for(rules, observation, history_length)
        Camera(rules, render_mode, render_view)  # Refuses wrong ones.
        self._seats = {f"player_{seat}": seat for seat in range(rules.players)}
        self._dealt = self._seeded = False
        self.render_mode, self._render_view = render_mode, render_view
        self.possible_agents = list(self._seats)
        self.observation_spaces = {agent: spaces.observation_space(self.observer) for agent in self._seats}
        self.action_spaces = {agent: QuickDiscrete(tables.actions) for agent in self._seats}
        self.state_space = spaces.state_space(self.observer)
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
        deck = read_options(options).get("deck")
        if seed is not None or not self._seeded:  # Until it has a seed, its copies deal other cards.
            self._tables.seed(seed)
            self._seeded = seed is not None
        self._tables.start(self._tables.rows, deck)
        self._dealt, self.scores = True, None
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
        mover, over = tables.play_one(0, action)
        self.agent_selection = self.possible_agents[mover]
        self._cumulative_rewards[agent] = 0.0
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if self.render_mode == "human":
            self.render()
        if over:
            self._end_deal()

    def observe(self, agent: str) -> Observation:
        return self.observer.of_seat(self._tables, 0, self._seat(agent))

    def view(self, agent: str) -> View:
        """All that the agent's seat knows, as bots and frontends exchange it."""
        return self._tables.view(0, self._seat(agent))

    def snapshot(self) -> State:
        """The deal under way, as a state of its own."""
        self._check_dealt()
        return State(self._tables)

    def state(self) -> Floats:
        """The whole table with its secrets, for a centralised critic."""
        self._check_dealt()
        return np.asarray(critic_states(self.observer, self._tables, np.zeros(1, np.int64))[0])

    def render(self) -> Frame:
        camera = Camera(self.rules, self.render_mode, self._render_view)
        return camera.render(self._tables, 0, self._seat(self.agent_selection))

    def close(self) -> None:
        """There is no window or process to release."""

    def action_of(self, move: str) -> int:
        return moves.action_of(self.rules, move)

    def move_of(self, action: int) -> str:
        return moves.move_of(self.rules, action)

    @property
    def rules(self) -> Rules:
        return self._tables.rules

    @property
    def totals(self) -> list[int]:
        """The points of the match so far, by seat."""
        return list(self._tables.match["totals"][0, : self.rules.players].tolist())

    @property
    def places(self) -> list[int]:
        """By seat: the lowest total is first, and equal totals share a place."""
        return _places(self.totals)

    def _check_dealt(self) -> None:
        if not self._dealt:
            raise GolfError("no cards are dealt yet; call reset() first")

    def _seat(self, agent: str) -> int:
        if not self._dealt or agent not in self._seats:
            self._check_dealt()
            raise GolfError(f"{agent!r} is not at this table; {suggestion(agent, self.possible_agents)}")
        return self._seats[agent]

    def _illegal(self, action: object) -> GolfError:
        return moves.illegal_move(self.rules, action, int(self._tables.public["legal"][0]))

    def _open_deal(self) -> None:
        self.agent_selection = self.possible_agents[self._tables.public["mover"][0]]
        if self.render_mode == "human":
            self.render()

    def _end_deal(self) -> None:
        results = self._tables.settle(self._tables.rows)
        self.rewards = dict(zip(self.agents, results.rewards[0].tolist(), strict=True))
        self._accumulate_rewards()
        self.scores = scores = results.scores[0].tolist()
        hit_limit, totals = int(results.hit_limit[0]), results.totals[0].tolist()
        self.infos = {
            agent: {"points": points, "total": total, "place": place, "hit_limit": hit_limit}
            for agent, points, total, place in zip(self.agents, scores, totals, _places(totals), strict=True)
        }
        if results.over[0]:
            self.terminations = dict.fromkeys(self.agents, True)
        else:
            self._tables.go_on(self._tables.rows)
            self._open_deal()


def _places(totals: list[int]) -> list[int]:
    """As `golf_env.match.places`, whose NumPy would take as long as a whole move."""
    in_order = sorted(totals)
    return [in_order.index(total) + 1 for total in totals]
