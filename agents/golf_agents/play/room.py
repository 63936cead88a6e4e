"""The match that the page shows, and the ones that follow it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import RLock
from typing import Any

from pydantic import BaseModel

from golf_agents.play.scene import Hint, Review, Scene, marks_in
from golf_agents.play.sitting import Sitting
from golf_env import VARIANTS, GolfError, Rules, load_rules
from golf_env.errors import suggestion
from golf_env.limits import MAX_DEALS
from golf_env.rules.explain import explain, summary
from golf_env.rules.words import card_name, position

HOUSE_RULES = "house rules"


class StaleError(GolfError):
    """A request about a state that has passed, as after a double click or from a second tab."""


class Place(BaseModel):
    """The state that a request answers. What it leaves out is not checked."""

    match: str | None = None
    step: int | None = None


@dataclass(frozen=True)
class State:
    match: str
    step: int
    scene: Scene
    game: dict[str, Any]
    """What the page needs to know about the rules and the settings."""
    news: str


class Room:
    """Requests may come from several threads. They can choose only among the rules on the menu."""

    def __init__(self, sitting: Sitting, pace: float, *, reviews: bool = True) -> None:
        self.sitting, self._first = sitting, sitting.lineup
        self._lock, self._matches = RLock(), 1
        own = {_name_of(lineup.rules): lineup.rules for lineup in (sitting.command, sitting.lineup)}
        self._menu = {name: load_rules(name) for name in VARIANTS} | own
        offers = {name: _offer(rules) for name, rules in self._menu.items()}
        self._settings = {"pace": pace, "reviews": reviews, "menu": offers, "most_deals": MAX_DEALS}
        self._game = self._describe(_name_of(sitting.lineup.rules))
        if sitting.resumed:
            sitting.news.append("Your match goes on where you left it.")

    def state(self) -> State:
        with self._lock:
            match = self.sitting.match
            return State(match.id, match.step, match.scene(), self._game, " ".join(self.sitting.news))

    def play(self, place: Place, move: str) -> State:
        with self._at(place):
            self.sitting.play(move)
            return self.state()

    def advance(self, place: Place) -> State:
        with self._at(place):
            self.sitting.advance()
            return self.state()

    def hint(self, place: Place) -> Hint:
        with self._at(place):
            return self.sitting.match.hint()

    def review(self, place: Place) -> Review:
        with self._at(place):
            reviewer = self.sitting.match.reviewer()
        return reviewer()

    def record(self, place: Place) -> tuple[str, bytes]:
        """A name for the file, and its content."""
        with self._at(place):
            return self.sitting.match.record_name, self.sitting.match.record_file()

    def start(
        self, place: Place, name: str, players: int, deals: int | None, difficulty: str | float
    ) -> State:
        """Replaces the match, unless the new one cannot start."""
        if name not in self._menu:
            raise GolfError(f"rules: {name!r} is not on offer; {suggestion(name, self._menu)}")
        rules, first = load_rules(self._menu[name], players=players, deals=deals), self._first
        with self._at(place):
            lineup = replace(
                first,
                rules=rules,
                opponents=first.opponents[: players - 1],
                difficulty=difficulty,
                seat=min(first.seat, players - 1),
                seed=None if first.seed is None else first.seed + self._matches,
            )
            self.sitting.start(lineup)
            self.sitting.save()
            self._matches += 1
            self._game = self._describe(name)
            return self.state()

    @contextmanager
    def _at(self, place: Place) -> Iterator[None]:
        with self._lock:
            match = self.sitting.match
            if place.match not in (None, match.id) or place.step not in (None, match.step):
                raise StaleError("the table has changed since; nothing was played")
            yield

    def _describe(self, name: str) -> dict[str, Any]:
        rules = self.sitting.lineup.rules
        return self._settings | {
            "name": name,
            "rows": rules.rows,
            "columns": rules.columns,
            "positions": [position(rules, slot) for slot in range(rules.slots)],
            "cards": {
                rank: {"name": card_name(rank), "value": rules.values[rank], "power": rules.powers.get(rank)}
                for rank in rules.ranks
            },
            "draws": rules.stock == "draw",
            "marks": marks_in(rules),
            "explanation": explain(rules),
            "deals": rules.deals,
            "difficulty": self.sitting.lineup.difficulty,
        }


def _name_of(rules: Rules) -> str:
    variant = load_rules(rules.base).as_file()
    changed = {option for option, value in rules.as_file().items() if value != variant[option]}
    return rules.base if changed <= {"players", "deals"} else HOUSE_RULES


def _offer(rules: Rules) -> dict[str, Any]:
    counts = list(rules.player_counts)
    return {
        "summary": summary(rules),
        "players": rules.players,
        "player_counts": counts,
        "deals": rules.deals,
    }
