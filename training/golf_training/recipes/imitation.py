"""`ppo.imitation`: `champion` as a teacher."""

from golf_agents.bots.champion import champion_for
from golf_training.export.model import network_of
from golf_training.networks import Network
from golf_training.networks.adapt import adapted

IMITATION_END = 0.8


def imitation_weight(first: float, final: float, progress: float) -> float:
    """It falls before the end, so that the student can outgrow its teacher."""
    return final + (first - final) * max(1 - progress / IMITATION_END, 0) ** 2


def teacher_for(student: Network) -> Network:
    teacher = adapted(network_of(champion_for(student.rules)), student.rules, student.observer)
    return teacher.to(next(student.parameters()).device)
