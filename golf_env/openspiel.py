"""Golf as the OpenSpiel game `python_golf`. Importing this module registers it.

Every card that leaves the stock is a chance node, whose outcomes are positions in `rules.ranks`.
"""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import numpy as np

from golf_env.envs.illegal import reward_span
from golf_env.errors import GolfError
from golf_env.limits import MAX_PLAYERS
from golf_env.moves import move_names
from golf_env.observers import Observer, observer_for
from golf_env.observers.observer import HISTORY_LENGTH
from golf_env.rules import VARIANTS, Rules, load_rules
from golf_env.state import State

try:
    import pyspiel
except ModuleNotFoundError as error:
    error.add_note("Install golf-env's `openspiel` extra: pip install '.[openspiel]'")
    raise

PARAMETERS = {"rules": "knock4", "players": 0, "observation": "features", "history_length": HISTORY_LENGTH}
"""No `players` means the rules' own number. The other two shape the observation and information tensors."""

_MISREAD = re.compile(r"[^\w./\\:~-]|^([-.0-9]+|[tT]rue|[fF]alse)$")
"""Paths that go as URLs, since OpenSpiel serialises a game as `python_golf(name=value,...)` unquoted."""

GAME_TYPE = pyspiel.GameType(
    short_name="python_golf",
    long_name="Python Golf",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=MAX_PLAYERS,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=PARAMETERS,
)


class GolfGame(pyspiel.Game):  # type: ignore[misc]
    """One deal. Its returns are the margins. `rules` replace those in `params`, and are not serialised."""

    def __init__(self, params: Mapping[str, Any] | None = None, rules: Rules | None = None) -> None:
        params = {**PARAMETERS, **(params or {})}
        players = {"players": params["players"]} if params["players"] else {}
        source = params["rules"]
        if source.startswith("file://"):
            source = url2pathname(urlsplit(source).path)
        self.rules = rules = rules or load_rules(source, **players)
        if (
            source not in VARIANTS
            and _MISREAD.search(source)
            and (path := Path(source).expanduser()).exists()
        ):
            params["rules"] = path.absolute().as_uri()
        self.moves = move_names(rules)
        self.dealt = rules.players * rules.slots + rules.start_pile
        self._present = observer_for(rules, params["observation"])
        self._recall = observer_for(rules, "raw", params["history_length"])
        longest_turn, bound = rules.slots + 5, reward_span(rules, "margin") / 2
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self.moves),
            max_chance_outcomes=len(rules.ranks),
            num_players=rules.players,
            min_utility=-bound,
            max_utility=bound,
            utility_sum=0.0,
            max_game_length=rules.players * longest_turn * (rules.max_rounds + 2),  # The opening is one.
        )
        super().__init__(GAME_TYPE, info, params)

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own pickle of a game would lose its attributes."""
        return GolfGame, (self.get_parameters(),)

    def new_initial_state(self) -> "GolfState":
        return GolfState(self)

    def make_py_observer(
        self, kind: Any = None, params: Mapping[str, Any] | None = None
    ) -> "GolfObserver | None":
        """An observer shows all that one seat knows. For any other kind, OpenSpiel expects None."""
        if params:
            raise GolfError("python_golf's observers take no parameters; give them to load_game")
        if kind and not (kind.public_info and kind.private_info.name == "SINGLE_PLAYER"):
            return None
        recalls = bool(kind and kind.perfect_recall)
        return GolfObserver(self._recall if recalls else self._present, recalls)


class GolfState(pyspiel.State):  # type: ignore[misc]
    """`deal` is a `golf_env.State`, or None while the hands are dealt."""

    def __init__(self, game: GolfGame) -> None:
        super().__init__(game)
        self.deal: State | None = None
        self.waiting = ""
        """A move that is chosen, and needs a card from the stock."""

    def current_player(self) -> Any:
        if self.deal is None or self.waiting:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.deal.is_over else self.deal.seat

    def is_terminal(self) -> bool:
        return self.deal is not None and self.deal.is_over

    def returns(self) -> list[float]:
        return (self.deal and self.deal.margins) or [0.0] * self.num_players()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        rules = self.get_game().rules
        if self.deal is None:
            dealt = self.history()
            left = [copies - dealt.count(rank) for rank, copies in enumerate(rules.copies(rules.players))]
        else:
            cards = self.deal.next_cards
            left = [cards.get(rank, 0) for rank in rules.ranks]
        total = sum(left)
        return [(rank, copies / total) for rank, copies in enumerate(left) if copies]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "GolfState":
        """A state with a history of its own that the player cannot tell from this one."""
        game, seed = self.get_game(), int(sampler() * 2**53)
        if self.deal is None:
            cards, moves = State.replay(game.rules, [], seed=seed).cards[: self.move_number()], []
        else:
            deal = self.deal.resample(player, seed)
            cards, moves = deal.cards, deal.moves + [self.waiting] * bool(self.waiting)
        state: GolfState = game.new_initial_state()
        outcomes, actions = map(game.rules.ranks.index, cards), map(game.moves.index, moves)
        for _ in range(self.move_number()):
            state.apply_action(next(outcomes if state.is_chance_node() else actions))
        return state

    def _legal_actions(self, _player: int) -> list[int]:
        return [] if self.deal is None else list(map(self.get_game().moves.index, self.deal.legal))

    def _apply_action(self, action: int) -> None:
        game = self.get_game()
        if self.deal is None:
            if self.move_number() + 1 == game.dealt:
                cards = [game.rules.ranks[rank] for rank in (*self.history(), action)]
                self.deal = State.replay(game.rules, cards)
        elif self.waiting:
            self.deal.play(self.waiting, card=game.rules.ranks[action])
            self.waiting = ""
        elif (move := self.deal.move_of(action)) in ("draw", "pass") and move in self.deal.legal:
            self.waiting = move
        else:
            self.deal.play(move)

    def _action_to_string(self, player: int, action: int) -> str:
        game = self.get_game()
        return str(f"card {game.rules.ranks[action]}" if player < 0 else game.moves[action])

    def __str__(self) -> str:
        return ", ".join(self._action_to_string(made.player, made.action) for made in self.full_history())


class GolfObserver:
    """With `recalls`, its string is the information state, and otherwise the seat's view of the table."""

    def __init__(self, observer: Observer, recalls: bool) -> None:
        self._observer, self._recalls = observer, recalls
        shapes = {key: array[0] for key, array in observer.empty(1).items() if key != "action_mask"}
        sizes = [array.size for array in shapes.values()]
        self.tensor = np.zeros(sum(sizes), np.float32)
        parts = zip(shapes.items(), np.split(self.tensor, np.cumsum(sizes)[:-1]), strict=True)
        self.dict = {key: part.reshape(array.shape) for (key, array), part in parts}

    def set_from(self, state: GolfState, player: int) -> None:
        self.tensor.fill(0)
        if state.deal is not None:
            seen = state.deal.observation(player, **self._observer.as_json())
            for key, part in self.dict.items():
                part[...] = seen[key]

    def string_from(self, state: GolfState, player: int) -> str:
        if state.deal is None:
            return f"{player}:dealing card {state.move_number()}"
        if self._recalls:
            return f"{state.deal.key(player)} {state.waiting}".rstrip()
        view = state.deal.view(player)
        return json.dumps({name: view[name] for name in view if name not in ("rules", "history")})


pyspiel.register_game(GAME_TYPE, GolfGame)
