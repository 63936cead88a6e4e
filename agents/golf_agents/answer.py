"""What a bot says to a view."""

from dataclasses import dataclass
from typing import Any

from golf_env.arrays import Floats
from golf_env.moves import move_names
from golf_env.views.reading import Reading


@dataclass(frozen=True)
class Answer:
    """A move such as "take 2", its parts, and what the bot thinks of the position."""

    move: str
    verb: str
    slot: int | None
    probabilities: dict[str, float]
    """Of every legal move."""
    margin: float | None
    """The points by which the bot expects to beat its opponents' mean in this deal, if it has an estimate."""

    def as_json(self) -> dict[str, Any]:
        return dict(vars(self))


def write_answer(reading: Reading, action: int, probabilities: Floats, margin: float | None) -> Answer:
    names = move_names(reading.rules)
    if reading.picked_up:
        names = tuple(name.replace("take", "place") for name in names)
    legal = int(reading.sights["legal"][0])
    verb, _, slot = names[action].partition(" ")
    return Answer(
        names[action],
        verb,
        int(slot) if slot else None,
        {
            names[move]: round(chance, 8)
            for move, chance in enumerate(probabilities.tolist())
            if legal >> move & 1
        },
        None if margin is None else round(margin, 3),
    )
