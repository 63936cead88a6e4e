"""The match that the page shows, and the ones that follow it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import RLock
from typing import Any

from golf_agents.play.lineup import Lineup
from golf_agents.play.scene import Hint, Scene, marks_in
from golf_agents.words import card_name, position
from golf_env import VARIANTS, GolfError, Rules, load_rules
from golf_env.errors import suggestion
from golf_env.rules.explain import explain

HOUSE_RULES = "house rules"


class StaleError(GolfError):
    """A request about a state that has passed, as after a double click or from a second tab."""


@dataclass(frozen=True)
class State:
    step: int
    """Counts the changes. A request names the step that it answers."""
    scene: Scene
    game: dict[str, Any]
    """What the page needs to know about the rules and the settings."""


class Room:
    """Requests may come from several threads. They can choose only among the rules on the menu."""

    def __init__(self, lineup: Lineup, pace: float) -> None:
        self._first, self._pace = lineup, pace
        self._menu = {name: load_rules(name) for name in VARIANTS}
        self._lock, self._step, self._matches = RLock(), 0, 1
        name = _name_of(lineup.rules)
        self._menu[name] = lineup.rules
        self._game = self._describe(name, lineup)
        self.match = lineup.start()

    def state(self) -> State:
        with self._lock:
            return State(self._step, self.match.scene(), self._game)

    def play(self, step: int, move: str) -> State:
        with self._at(step):
            self.match.play(move)
            return self._changed()

    def advance(self, step: int) -> State:
        with self._at(step):
            self.match.advance()
            return self._changed()

    def hint(self, step: int) -> Hint:
        with self._at(step):
            return self.match.hint()

    def start(self, name: str, players: int, deals: int | None, difficulty: str) -> State:
        """Replaces the match, unless the new one cannot start."""
        if name not in self._menu:
            raise GolfError(f"rules: {name!r} is not on offer; {suggestion(name, self._menu)}")
        rules, first = load_rules(self._menu[name], players=players, deals=deals), self._first
        with self._lock:
            lineup = replace(
                first,
                rules=rules,
                opponents=first.opponents[: players - 1],
                difficulty=difficulty,
                seat=min(first.seat, players - 1),
                seed=None if first.seed is None else first.seed + self._matches,
            )
            previous, self.match = self.match, lineup.start()
            previous.close()
            self._matches += 1
            self._game = self._describe(name, lineup)
            return self._changed()

    def close(self) -> None:
        self.match.close()

    @contextmanager
    def _at(self, step: int) -> Iterator[None]:
        with self._lock:
            if step != self._step:
                raise StaleError("the table has changed since; nothing was played")
            yield

    def _changed(self) -> State:
        self._step += 1
        return self.state()

    def _describe(self, name: str, lineup: Lineup) -> dict[str, Any]:
        rules = lineup.rules
        return {
            "name": name,
            "rows": rules.rows,
            "columns": rules.columns,
            "positions": [position(rules, slot) for slot in range(rules.slots)],
            "cards": {rank: {"name": card_name(rank), "value": rules.values[rank]} for rank in rules.ranks},
            "draws": rules.stock == "draw",
            "marks": marks_in(rules),
            "explanation": explain(rules),
            "deals": rules.deals,
            "difficulty": lineup.difficulty,
            "pace": self._pace,
            "menu": {name: _offer(rules) for name, rules in self._menu.items()},
        }


def _name_of(rules: Rules) -> str:
    variant = load_rules(rules.base).as_file()
    changed = {option for option, value in rules.as_file().items() if value != variant[option]}
    return rules.base if changed <= {"players", "deals"} else HOUSE_RULES


def _offer(rules: Rules) -> dict[str, Any]:
    return {"players": rules.players, "player_counts": list(rules.player_counts), "deals": rules.deals}
