"""Who proposes the moves that `search` tries, and who plays on after them."""

from typing import Protocol

import numpy as np

from golf_agents.bot import Bot
from golf_agents.bots.champion import champion_for
from golf_agents.bots.heuristic import HeuristicBot, nerve_for
from golf_agents.search.lookahead import HORIZON, ImaginedTables, likeliest, margins_ahead
from golf_agents.search.playouts import play_moves_out
from golf_agents.search.race import Terms
from golf_env import Rules
from golf_env.arrays import Floats, Ints, Records
from golf_env.engine.spec import spec_of
from golf_env.engine.structs import Phase
from golf_env.events import new_logs
from golf_env.moves import legal_masks
from golf_env.tables import Decisions


class Guide(Protocol):
    terms: Terms

    def usual_playouts(self, players: int) -> int: ...

    def candidates(self, decisions: Decisions) -> list[Ints]:
        """For each decision, the actions to try. The guide's own comes first."""

    def margins(self, guesses: Records, actions: Ints) -> Floats:
        """The mover's, by action and imagined table."""


def guide_for(rules: Rules) -> Guide:
    """The champion in an open game. Guesses at secret cards fit the play of the heuristic."""
    champion = champion_for(rules) if is_open(rules) else None
    return ChampionGuide(champion) if champion else HeuristicGuide(rules)


def is_open(rules: Rules) -> bool:
    """Whether no seat ever knows a card in a hand that another does not."""
    has_secrets = rules.opening_peeks or rules.peek_slots or rules.new_cards == "face_down"
    return not (has_secrets or rules.powers or rules.exchange_sets)


class ChampionGuide:
    """Tries the champion's likeliest moves. It plays some rounds on, and then its value is taken."""

    EFFORT = 2400
    """Playouts times players."""
    terms = Terms(heats=3, doubt=1.5)

    def __init__(self, champion: Bot) -> None:
        self._champion = champion

    def usual_playouts(self, players: int) -> int:
        return self.EFFORT // players

    def candidates(self, decisions: Decisions) -> list[Ints]:
        legal = legal_masks(self._champion.rules, decisions.sights["legal"])
        return likeliest(self._champion.judge(decisions).probabilities, legal)

    def margins(self, guesses: Records, actions: Ints) -> Floats:
        tables = ImaginedTables(self._champion.rules, np.tile(guesses, len(actions)))
        margins = margins_ahead(tables, actions.repeat(len(guesses)), self._champion, HORIZON)
        return margins.reshape(len(actions), -1).astype(np.float32)


class HeuristicGuide:
    """Tries every move, except in the opening. The heuristic plays on to the end of the deal."""

    EFFORT = 1_000_000
    """Playouts times the players and the square of the slots, which their cost follows."""
    FEWEST, MOST = 1000, 30_000
    terms = Terms(heats=8, doubt=0.5)

    def __init__(self, rules: Rules) -> None:
        self._rules, self._heuristic = rules, HeuristicBot(rules)

    def usual_playouts(self, players: int) -> int:
        return min(max(self.EFFORT // (players * self._rules.slots**2), self.FEWEST), self.MOST)

    def candidates(self, decisions: Decisions) -> list[Ints]:
        sights, favourites = decisions.sights, self._heuristic.choose(decisions)
        others = legal_masks(self._rules, sights["legal"]) * (sights["phase"] != Phase.OPENING)[:, None]
        others[np.arange(len(sights)), favourites] = 0
        return [np.append(first, np.flatnonzero(row)) for first, row in zip(favourites, others, strict=True)]

    def margins(self, guesses: Records, actions: Ints) -> Floats:
        margins, rules = np.empty((len(actions), len(guesses)), np.float32), self._rules
        play_moves_out(spec_of(rules), nerve_for(rules), guesses, new_logs(1, 0)[0], actions, margins)
        return margins
