"""What a bot says to a view."""

from collections.abc import Sequence
from dataclasses import dataclass, field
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
    target: int | None = None
    """For `target n`, the number of that seat."""
    warnings: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        """It has `target` and `warnings` only where there are any."""
        fields = dict(vars(self))
        if self.target is None:
            del fields["target"]
        if not self.warnings:
            del fields["warnings"]
        return fields


def write_answer(
    reading: Reading, action: int, probabilities: Floats, margin: float | None, warnings: Sequence[str]
) -> Answer:
    names = move_names(reading.rules)
    if reading.picked_up:
        names = tuple(name.replace("take", "place") for name in names)
    legal, seat, players = (int(reading.sights[name][0]) for name in ("legal", "seat", "players"))
    verb, _, number = names[action].partition(" ")
    return Answer(
        names[action],
        verb,
        int(number) if number and verb != "target" else None,
        {
            names[move]: round(chance, 8)
            for move, chance in enumerate(probabilities.tolist())
            if legal >> move & 1
        },
        None if margin is None else round(margin, 3),
        (seat + int(number)) % players if verb == "target" else None,
        [*reading.warnings, *warnings],
    )
