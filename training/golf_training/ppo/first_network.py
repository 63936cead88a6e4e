"""The network that a run begins with."""

from golf_agents.search.guides import is_open
from golf_env import GolfError, Rules
from golf_env.observers import Observer, observer_for
from golf_env.rules.scoring import points_per_unit
from golf_training.networks import FlatNetwork, Network, SlotNetwork
from golf_training.networks.adapt import adapted
from golf_training.ppo.settings import PpoSettings


def first_network(
    rules: Rules, settings: PpoSettings, observer: Observer | None, objective: str, start: Network | None
) -> Network:
    """`start`, or else a new network for `observer`. The slot network gets the inputs that the run needs."""
    observer, widths = observer or observer_for(rules), [settings.width] * 2
    if settings.distil and not isinstance(start, SlotNetwork):
        raise GolfError("ppo.distil: it teaches a trained slot network; add start_from, such as `champion`")
    if settings.distil and not is_open(rules):
        raise GolfError("ppo.distil: it needs rules in which no seat knows a secret card; remove this key")
    if start is None and observer.is_raw:
        start = FlatNetwork(rules, observer, actor=widths, critic=widths, points=points_per_unit(rules))
    if start is not None and not isinstance(start, SlotNetwork):
        if settings.house_rules:
            raise GolfError("ppo.house_rules: only our own network on the features can play other rules")
        if objective == "match":
            start.heed_match()
        return start

    told = {"rules": True, "rule_gates": settings.rule_gates, "rule_terms": settings.rule_terms}
    also_reads = [name for name, is_wanted in told.items() if is_wanted and settings.house_rules]
    if settings.house_rules or objective == "match":
        observer = observer_for(rules, "features-2")
    elif start is not None:
        return start
    if start is not None:
        return adapted(start, rules, observer, also_reads)
    sizes = {"width": settings.width, "slot_width": settings.slot_width}
    return SlotNetwork(rules, observer, **sizes, also_reads=also_reads)
