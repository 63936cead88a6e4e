"""Plays a tournament's pairings, in this process or in several."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from golf_agents.arena.outcomes import Outcomes, Samples, per_deal
from golf_agents.arena.seatings import Seatings, sets_at_once
from golf_agents.bot import Bot
from golf_agents.bots.process import ProcessBot
from golf_agents.parallel.jobs import finished
from golf_env import Rules
from golf_env.arrays import Ints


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
    """By set of seatings."""

    leads: Samples
    """The margins of its deals, added up."""
    deals: Ints
    matches_won: Samples
    """Empty without real matches."""

    @classmethod
    def of(cls, outcomes: Outcomes, real_matches: bool) -> Self:
        won = outcomes.matches_won if real_matches else np.empty(0)
        return cls(outcomes.leads, outcomes.deals.sum(axis=1, dtype=np.int32), won)

    @classmethod
    def joined(cls, parts: Sequence[Self], sets: int | None = None) -> Self:
        """The first `sets` of the parts, or all."""
        return cls(*(np.concatenate(field)[:sets] for field in zip(*parts, strict=True)))

    @property
    def margins(self) -> Samples:
        return per_deal(self.leads, self.deals)

    def reversed(self) -> "Played":
        """The opponent's results, if there are two players."""
        return Played(-self.leads, self.deals, 1 - self.matches_won)


def play_pairing(pairing: Pairing) -> Played:
    return Played.joined(list(_batches(pairing)))


def play_pairings(
    pairings: list[Pairing], workers: int | None, address: str | None
) -> Iterator[tuple[int, Played]]:
    """A pairing's place, and its next sets. In this process the pairings take turns, a batch each."""
    if address is not None or (workers or 1) > 1:
        yield from finished(play_pairing, pairings, workers, address)
        return
    going = dict(enumerate(map(_batches, pairings)))
    while going:
        for place, batches in list(going.items()):
            if played := next(batches, None):
                yield place, played
            else:
                del going[place]


def _batches(pairing: Pairing) -> Iterator[Played]:
    """Others use the same bots between two batches, so it keeps their random streams in twins."""
    bots = [pairing.bot, pairing.opponent]
    if pairing.sets > sets_at_once(bots, pairing.rules):
        bots = [bot if isinstance(bot, ProcessBot) else bot.twin() for bot in bots]
    seatings = Seatings(bots[0], bots[1], pairing.rules, pairing.seed)
    for outcomes in seatings.batches(pairing.sets, "match" if pairing.real_matches else "deal"):
        yield Played.of(outcomes, pairing.real_matches)
