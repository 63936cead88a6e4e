"""Who plays what: all that is needed to start a match."""

from contextlib import ExitStack
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from golf_agents.bot import LEVELS, read_difficulty
from golf_agents.loading import load
from golf_agents.play.ending import check_it_ends
from golf_agents.play.match import Match, Progress
from golf_env import GolfError, Rules
from golf_env.tables import checked_seed


@dataclass(frozen=True)
class Lineup:
    rules: Rules
    opponents: tuple[str, ...] = ("champion",)
    """They take the seats after the player's, and repeat if there are more seats."""
    difficulty: str | float = "hard"
    """It is kept as a level's name, or else as a number."""
    coach: str | None = None
    """Gives the hints, at full strength. By default it is the first opponent."""
    seat: int = 0
    seed: int | None = None

    def __post_init__(self) -> None:
        level = read_difficulty(self.difficulty)
        object.__setattr__(
            self, "difficulty", next((name for name in LEVELS if LEVELS[name] == level), level)
        )

    @property
    def bots(self) -> set[str]:
        return {*self.opponents, self.coach or self.opponents[0]}

    def start(self, progress: Progress | None = None) -> Match:
        """Loads the bots and deals, or goes on from `progress`. Close the match to release the bots."""
        rules, others = self.rules, self.rules.players - 1
        if not 0 <= self.seat <= others:
            raise GolfError(f"seat: {rules.players} players have seats 0 to {others}, not {self.seat}")
        if len(self.opponents) > others:
            raise GolfError(
                f"{len(self.opponents)} opponents need {len(self.opponents) + 1} players,"
                f" not {rules.players}; name fewer, or raise --players"
            )
        checked_seed(self.seed)
        coach_seed, *seeds = np.random.SeedSequence(self.seed).spawn(rules.players)
        with ExitStack() as loaded:
            opponents = [
                loaded.enter_context(load(name, rules, seed=seed, difficulty=self.difficulty))
                for name, seed in zip(islice(cycle(self.opponents), others), seeds, strict=True)
            ]
            coach = loaded.enter_context(load(self.coach or self.opponents[0], rules, seed=coach_seed))
            match = Match(rules, opponents, coach, seat=self.seat, seed=(progress or self).seed)
            if progress:
                match.catch_up(progress)
            else:
                check_it_ends(rules, opponents[0])
            loaded.pop_all()
        return match
