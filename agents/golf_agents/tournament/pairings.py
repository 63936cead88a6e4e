"""Plays a tournament's pairings, in this process or on Ray."""

from collections.abc import Iterable
from importlib.metadata import entry_points
from typing import NamedTuple

import numpy as np

from golf_agents.arena.outcomes import Samples
from golf_agents.arena.seatings import Seatings
from golf_agents.bot import Bot
from golf_env import Rules


class Pairing(NamedTuple):
    """All that a worker needs, so that it may be on a machine without the bots' files."""

    bot: Bot
    opponent: Bot
    rules: Rules
    sets: int
    """Of seatings: decks, or else matches for each seat."""
    seed: int
    real_matches: bool = False


class Played(NamedTuple):
    margins: Samples
    matches_won: Samples
    """Empty without real matches."""
    deals: int

    def reversed(self) -> "Played":
        """The opponent's results, if there are two players."""
        return Played(-self.margins, 1 - self.matches_won, self.deals)


def play_pairing(pairing: Pairing) -> Played:
    seatings = Seatings(pairing.bot, pairing.opponent, pairing.rules, pairing.seed)
    if pairing.real_matches:
        outcomes = seatings.play_matches(pairing.sets)
        return Played(outcomes.margins, outcomes.matches_won, int(outcomes.deals.sum()))
    margins, played = np.empty(pairing.sets), 0
    while played < pairing.sets:
        new = seatings.play(pairing.sets - played).margins
        margins[played : played + len(new)] = new
        played += len(new)
    return Played(margins, np.empty(0), pairing.sets * pairing.rules.players)


def play_pairings(pairings: list[Pairing], workers: int | None, address: str | None) -> Iterable[Played]:
    if address is None and (workers or 1) == 1:
        return map(play_pairing, pairings)
    map_on_ray = entry_points(group="golf_agents.maps")["ray"].load()
    return list(map_on_ray(play_pairing, pairings, workers, address))
