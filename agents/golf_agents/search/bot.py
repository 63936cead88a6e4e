"""The search bot: guesses the hidden cards many times, and plays each move out on every guess."""

import numpy as np

from golf_agents.bot import Bot, BotError, Judgement
from golf_agents.bots.heuristic import choose_moves, nerve_for
from golf_agents.search.belief import hidden_slots
from golf_agents.search.playouts import imagine_tables, play_moves_out
from golf_agents.search.race import race
from golf_env import Rules
from golf_env.arrays import Floats, Ints
from golf_env.engine.spec import spec_of
from golf_env.engine.structs import TABLE, Phase, Sight
from golf_env.events import new_logs
from golf_env.moves import legal_masks, move_names
from golf_env.tables import Decisions, Seed

MIN_PLAYOUTS, MAX_PLAYOUTS = 100, 200_000
EFFORT = 1_000_000
"""The default budget, as playouts times the players and the square of the slots, which their cost follows."""
USUAL_PLAYOUTS = range(1000, 30_001)


class SearchBot(Bot):
    """Improves on the heuristic's move with at most `playouts` imagined deals. It opens as the heuristic.

    The same view and seed give the same move. Without a seed it behaves as with seed 0.
    """

    def __init__(self, rules: Rules, playouts: int | None = None) -> None:
        if playouts is not None and not MIN_PLAYOUTS <= playouts <= MAX_PLAYOUTS:
            raise BotError(f"playouts: {playouts} is not from {MIN_PLAYOUTS} to {MAX_PLAYOUTS:,}")
        super().__init__("search", rules)
        self.playouts = playouts

    def seed(self, seed: Seed) -> None:
        super().seed(seed or 0)
        self._key = int(self._random.integers(2**63))

    def choose(self, decisions: Decisions) -> Ints:
        actions = self._favourites(decisions)
        for index, sight in enumerate(decisions.sights):
            if len(candidates := self._candidates(sight, actions[index])) > 1:
                actions[index], _ = self._search(sight, candidates)
        return actions

    def judge(self, decisions: Decisions) -> Judgement:
        probabilities = np.zeros((len(decisions), len(move_names(self.rules))), np.float32)
        margins = np.empty(len(decisions), np.float32)
        for index, favourite in enumerate(self._favourites(decisions)):
            sight = decisions.sights[index]
            action, margins[index] = self._search(sight, self._candidates(sight, favourite))
            probabilities[index, action] = 1
        return Judgement(probabilities, margins)

    def budget(self, players: int) -> int:
        """The most playouts for a move at a table of that many."""
        usual = EFFORT // (players * self.rules.slots**2)
        return self.playouts or min(max(usual, USUAL_PLAYOUTS[0]), USUAL_PLAYOUTS[-1])

    def _favourites(self, decisions: Decisions) -> Ints:
        actions = np.empty(len(decisions), np.int64)
        choose_moves(spec_of(self.rules), nerve_for(self.rules), decisions.sights, actions)
        return actions

    def _candidates(self, sight: Sight, favourite: int) -> Ints:
        others = 0 if sight["phase"] == Phase.OPENING else int(sight["legal"]) & ~(1 << int(favourite))
        return np.append(favourite, np.flatnonzero(legal_masks(self.rules, np.array([others]))))

    def _search(self, sight: Sight, candidates: Ints) -> tuple[int, float]:
        spec, nerve = spec_of(self.rules), nerve_for(self.rules)
        hidden = hidden_slots(spec, sight)
        random = np.random.default_rng([self._key, int(sight["legal"]), *sight["unseen"].tolist()])

        def trial(actions: Ints, count: int) -> Floats:
            tables, margins = np.empty(count, TABLE), np.empty((len(actions), count), np.float32)
            imagine_tables(spec, sight, hidden, random.integers(2**64, dtype=np.uint64), tables)
            play_moves_out(spec, nerve, tables, new_logs(1, 0)[0], actions, margins)
            return margins

        return race(trial, candidates, self.budget(int(sight["players"])))
