"""The learners and networks that an experiment compares, as `--learner` and `--network` name them."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

from golf_agents.runs.fingerprint import Digests, code_of
from golf_env import GolfError, Rules
from golf_training.config import ALGORITHMS
from golf_training.experiments.points import Point
from golf_training.runs.plan import LearnerLike, NetworkLike, Plan, algorithm_named

BUILT_IN = "default"
"""As a network: the learner's own."""


class Contender(NamedTuple):
    labels: dict[str, str]
    """Those of its `learner` and `network`, which go into its settings' names."""
    algorithm: str | None
    """Where the learner is one of ours."""
    learner: LearnerLike | None
    network: NetworkLike | None

    @property
    def unread(self) -> set[str]:
        """The sections of a config that are for other learners."""
        if "learner" not in self.labels:
            return set()
        return {*ALGORITHMS, "settings"} - {self.algorithm or "settings"}

    def part_of(self, point: Point) -> Point:
        """Its labels, and the values that it reads."""
        return self.labels | {
            k: value for k, value in point.items() if k.partition(".")[0] not in self.unread
        }


def contenders(learners: Sequence[LearnerLike], networks: Sequence[NetworkLike]) -> list[Contender]:
    """Every learner with every network. A lone network needs no label."""
    found, by_learner, by_network = [], _labelled("learner", learners), _labelled("network", networks)
    for (first, learner), (second, network) in product(by_learner.items(), by_network.items()):
        labels = {"learner": first, "network": "" if [*networks] == [network] else second}
        ours = algorithm_named(learner)
        own = None if ours else learner, None if network == BUILT_IN else network
        found.append(Contender({key: label for key, label in labels.items() if label}, ours, *own))
    return found


def code_behind(users: Iterable[Contender | Plan], games: Sequence[Rules] = ()) -> Digests:
    """Of each learner, and of each network under those rules."""
    digests: Digests = {}
    for learner, network in dict.fromkeys((each.learner, each.network) for each in users):
        digests |= code_of(learner) | code_of(network, games)
    return digests


def _labelled(option: str, given: Sequence[Any]) -> dict[str, Any]:
    """Without `LABEL=`, a label is the code's own name."""
    found: dict[str, Any] = {}
    for code in given:
        if not isinstance(code, str):
            label, named = getattr(code, "__name__", option), code
        elif "=" in code.partition(":")[0]:
            label, named = (part.strip() for part in code.split("=", 1))
        else:
            label, named = code.rpartition(":")[2].strip(), code
        if not label or label in found:
            raise GolfError(f"--{option} {code}: each needs a label of its own; write LABEL=py:MODULE:NAME")
        found[label] = named
    return found or {"": None}
