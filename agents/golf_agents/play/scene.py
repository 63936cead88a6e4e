"""What a frontend is given. All of it follows from the player's own views, so all of it may be shown."""

from dataclasses import dataclass
from enum import StrEnum

from golf_env import Rules
from golf_env.views.writing import View


class Stage(StrEnum):
    YOUR_MOVE = "your_move"
    BOTS_MOVE = "bots_move"
    DEAL_OVER = "deal_over"
    MATCH_OVER = "match_over"


@dataclass(frozen=True)
class Combination:
    """Cards of one rank that score together."""

    slots: list[int]
    points: int


@dataclass(frozen=True)
class Seat:
    name: str
    bot: str | None
    """Which bot sits here; None for the player."""
    known_sum: int
    """Of the cards that the player knows, with their combinations."""
    points: list[int]
    """For each finished deal."""
    total: int
    place: int
    combinations: list[Combination]
    """Among the cards that the player knows."""


@dataclass(frozen=True)
class Event:
    """A move that was made."""

    seat: int
    move: str
    text: str
    slots: list[tuple[int, int]]
    """The seat and the slot of each card that it touched."""


@dataclass(frozen=True)
class Scene:
    stage: Stage
    view: View
    seats: list[Seat]
    mover: int | None
    progress: str
    """How far the match has come."""
    events: list[Event]
    """This deal's moves."""
    notice: str
    """What is special now, if anything: last turns, the stall guard, or how the deal ended."""
    prompt: str
    """What the player can do, who is to move, or the result."""


@dataclass(frozen=True)
class Choice:
    move: str
    text: str
    probability: float


@dataclass(frozen=True)
class Hint:
    move: str
    text: str
    choices: list[Choice]
    """The likeliest moves, if the bot weighs more than one."""


@dataclass(frozen=True)
class Mistake:
    move: str
    best: str
    text: str
    view: View
    """What the player knew before the move."""


@dataclass(frozen=True)
class Review:
    """Of the player's moves in one deal."""

    verdict: str
    mistakes: list[Mistake]
    """The costliest, from the worst on."""


def marks_in(rules: Rules) -> list[str]:
    """The special kinds of slot that these rules can make, for a key to the marks.

    A face-down card is `secret` if only its owner knows it, and `public` if all do.
    """
    looks, hides = bool(rules.opening_peeks or rules.peek_slots), rules.new_cards == "face_down"
    possible = {
        "secret": looks or (hides and rules.stock == "draw"),
        "public": hides or rules.exchange_sets,
        "looked_at": looks and not rules.powers,
        "seen_by": bool(rules.powers),
        "marked": rules.exchange_sets,
        "gone": rules.clear_columns or rules.exchange_sets,
        "combined": rules.combinations.exist,
        "locked": rules.column_locks or rules.replace_once,
    }
    return [mark for mark, occurs in possible.items() if occurs]
