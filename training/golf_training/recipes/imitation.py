"""Which champion a network may imitate under some rules."""

from functools import cache

from golf_agents.bots.champion import champion_named
from golf_env import load_rules
from golf_training.export.model import network_of
from golf_training.networks import Network
from golf_training.networks.adapt import adapted

HARMLESS_CHANGES = {
    *("rows", "columns", "deck", "double_deck_from", "values", "combinations"),
    *("start_pile", "opening_flips", "flip_slots", "closer_ties"),
    *("players", "starter", "deals", "points_limit", "time_limit"),
}
"""The features say what these mean for a move, so a champion stays sound under them."""
IMITATION_END = 0.8


def imitation_weight(first: float, progress: float) -> float:
    """It is gone before the end, so that the student can outgrow its teacher."""
    return first * max(1 - progress / IMITATION_END, 0) ** 2


def teacher_for(student: Network) -> Network | None:
    """The champion of the student's base variant, unless its rules change how that is played."""
    rules = student.rules
    options, base = rules.as_file(), load_rules(rules.base).as_file()
    if any(options[key] != base[key] for key in options.keys() - HARMLESS_CHANGES):
        return None
    teacher = adapted(_champion(rules.base), rules, student.observer)
    return teacher.to(next(student.parameters()).device)


@cache
def _champion(variant: str) -> Network:
    return network_of(champion_named(variant, None))
