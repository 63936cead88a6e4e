"""A deal's log, read in Python."""

from typing import NamedTuple

import numpy as np

from golf_env.arrays import Ints
from golf_env.engine.structs import EVENT, INCIDENTS, NONE, Incident, Log, Verb
from golf_env.limits import MAX_PLAYERS, MAX_SLOTS
from golf_env.moves import name_of
from golf_env.rules import Rules

KINDS = tuple(kind.name.lower() for kind in (*Verb, *Incident))


class Event(NamedTuple):
    """One thing that happened, as a seat saw it."""

    kind: str
    """A move's verb, or `dealt`, `turned`, `restocked`, `shown` or `gone`; see `Incident`."""
    seat: int | None
    slot: int | None
    card: str | None
    """None if there is none, or the seat did not see it."""
    top: str | None
    """The top discard afterwards."""
    move: str | None


def new_logs(tables: int, events: int) -> Log:
    """Empty logs with room for at least that many events each."""
    return np.zeros((tables, 1 << (events - 1).bit_length() if events else 0), EVENT)


def most_events(moves: int) -> int:
    """A bound on the events of that many moves, with their reshuffles, shown cards and cleared slots."""
    return 3 * moves + MAX_PLAYERS * MAX_SLOTS


def as_seen(log: Log, seat: int) -> Ints:
    """A row of kind, seat, slot, card and top for each event, but for the cards dealt unseen."""
    rows = np.stack([log[name] for name in ("kind", "seat", "slot", "card", "top")], axis=1)
    unseen = log["seen_by"] >> seat & 1 == 0
    rows[unseen, 3] = NONE
    return np.asarray(rows[~unseen | (log["kind"] != Incident.DEALT)])


def events_seen(rules: Rules, log: Log, seat: int) -> list[Event]:
    ranks = (*rules.ranks, None)  # NONE is -1, so it finds the last of these.
    return [
        Event(
            KINDS[kind],
            None if owner == NONE else owner,
            None if slot == NONE or kind == Verb.TARGET else slot,
            ranks[card],
            ranks[top],
            name_of(kind, slot) if kind < INCIDENTS else None,
        )
        for kind, owner, slot, card, top in as_seen(log, seat).tolist()
    ]


def moves_made(log: Log) -> list[str]:
    made = log[log["kind"] < INCIDENTS]
    return list(map(name_of, made["kind"].tolist(), made["slot"].tolist()))


def draws(log: Log) -> Ints:
    """The events in which a card left the stock."""
    return np.flatnonzero(log["origin"] == np.arange(len(log)))
