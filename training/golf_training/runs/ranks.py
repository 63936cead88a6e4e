"""All of a run's workers, which look like one learner to the training loop.

The loop, and so the run's folder, stays in the process that the user started. Workers need none of its files.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from statistics import fmean
from typing import Any

from golf_agents.parallel.cluster import processes_on_ray
from golf_agents.parallel.processes import processes_here
from golf_env import GolfError
from golf_training.networks import Network
from golf_training.parallel.group import Group, OneHere
from golf_training.runs.packing import packed, unpacked
from golf_training.runs.plan import Plan
from golf_training.runs.worker import Update, Worker

MOST_IDLE_CALLS = 1000
MOST_PROCESSES = 8
"""For the `threads` of each worker."""


class Ranks:
    """`own` is in this process. Unless it is the group's one worker, it only mirrors their weights."""

    def __init__(self, own: Worker, group: Group) -> None:
        self.steps, self._own, self._group = 0, own, group
        group.call(Worker.load_weights, own.weights())

    @property
    def network(self) -> Network:
        if not isinstance(self._group, OneHere):
            self._own.load_weights(self._group.call(Worker.weights)[0])
        return self._own.network

    def iterate(self, progress: float) -> Update:
        """Until there are new steps, since a learner may play for a while before it learns."""
        for attempt in range(MOST_IDLE_CALLS):
            updates = self._group.call(Worker.iterate, progress, self.steps, attempt)
            metrics, steps, compiling = zip(*updates, strict=True)
            if sum(steps) > 0:
                break
        else:
            raise GolfError("the learner's `steps` do not rise; have `iterate` add its decisions to them")
        self.steps += sum(steps)
        means = {name: fmean(own[name] for own in metrics if name in own) for name in metrics[0]}
        return Update(means, sum(steps), max(compiling))

    def states(self) -> list[Any]:
        return [*map(unpacked, self._group.call(Worker.state))]

    def restore(self, weights: bytes, states: list[Any], steps: int) -> None:
        """With more ranks than before, some share a state."""
        self.steps = steps
        self._group.call(Worker.load_weights, weights)
        by_rank = islice(cycle(states), self._group.size)
        self._group.call_each(Worker.load_state, [(packed(state), steps) for state in by_rank])


@contextmanager
def ranks_for(plan: Plan) -> Iterator[Ranks]:
    """A data-parallel learner on the CPU has a process for each thread. Any other has torch's own threads."""
    config, threads = plan.config, plan.threads
    own = Worker(plan, "cpu" if config.uses_ray else config.device, threads)
    is_divided = own.learner.data_parallel and config.device.lower() in ("auto", "cpu")
    each, threads = (min(threads, MOST_PROCESSES), 1) if is_divided else (1, threads)
    size, device = config.workers * each, config.device
    if size == 1 and not config.uses_ray:
        yield Ranks(own, OneHere(own))
        return
    on_ray = partial(processes_on_ray, threads=threads, device=device, address=config.address)
    with (on_ray if config.uses_ray else processes_here)(size) as processes:
        yield Ranks(own, Group(processes, partial(Worker, plan, device, threads)))
