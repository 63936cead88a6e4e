"""The network that a run begins with, with the inputs that its recipes need."""

from golf_agents.bot_file.wiring import TOLD
from golf_env import GolfError
from golf_env.observers import observer_for
from golf_training.learner import Task
from golf_training.networks import Network, SlotNetwork
from golf_training.networks.adapt import adapted
from golf_training.recipes.settings import RecipeSettings


def first_network(task: Task, settings: RecipeSettings) -> Network:
    if settings.distil and not isinstance(task.network, SlotNetwork):
        raise GolfError("ppo.distil: it teaches a trained slot network; add start_from, such as `champion`")
    network = task.make_network(settings.width, settings.slot_width).cpu()
    if not isinstance(network, SlotNetwork):
        if settings.house_rules:
            raise GolfError("ppo.house_rules: only our own network on the features can play other rules")
        if settings.refit_values:
            raise GolfError("ppo.refit_values: it needs our own network on the features; remove this key")
        return network

    also_reads = [name for name in TOLD if settings.house_rules and getattr(settings, name, True)]
    if not also_reads and (task.objective != "match" or network.observer.name == "features-2"):
        return network
    observer = observer_for(task.rules, "features-2")
    if task.network:
        return adapted(network, task.rules, observer, also_reads)
    sizes = {"width": settings.width, "slot_width": settings.slot_width}
    return SlotNetwork(task.rules, observer, **sizes, also_reads=also_reads)
