"""The loops that write a layout: for some decisions, and for every table of a batch after its move."""

from collections.abc import Callable
from typing import Any, NamedTuple

from golf_env.arrays import Flags, Floats, Ints, Masks, Records
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.intrinsics import each, scratch, spread
from golf_env.engine.sight import fetch_ahead, forget, look
from golf_env.engine.structs import SIGHT, Sight, Spec
from golf_env.engine.turns import play_on
from golf_env.observers.history import write_history


class Kernels(NamedTuple):
    write: Callable[..., None]
    step: Callable[..., None]


def kernels_for(describe: Callable[[Spec, Sight, Floats], Any]) -> Kernels:
    """`describe` is a layout's compiled function from a sight to its numbers."""

    def write(
        specs: Records, tables: Records, rows: Ints, seats: Ints, sights: Records, out: Floats, masks: Masks
    ) -> None:
        """Observes the sights; or, if there are none, those seats of the tables."""
        spec, spare = specs[0], scratch(SIGHT)
        for index in each(len(out)):
            sight = sights[index] if len(sights) else spare
            if not len(sights):
                look(spec, tables[rows[index]], seats[index], spare)
            describe(spec, sight, out[index])
            write_mask(spec, sight, masks[index])

    def step(
        specs: Records,
        reward: int,
        tables: Records,
        logs: Records,
        actions: Ints,
        least: Flags,
        legal: Ints,
        out: Floats,
        masks: Masks,
        seats: Ints,
        rewards: Floats,
        terminated: Flags,
        hit_limit: Flags,
        histories: Ints,
    ) -> None:
        """Plays on at each table and observes it at once, while it is in the processor's cache.

        With no actions it only observes. Where `least`, the seat observes only what a least view holds.
        """
        spec, sight = specs[0], scratch(SIGHT)
        for row in each(len(tables)):
            fetch_ahead(tables, row)
            table = tables[row]
            if len(actions):
                terminated[row], hit_limit[row] = play_on(
                    spec, table, logs[row], actions[row], reward, rewards[row]
                )
            else:
                terminated[row] = hit_limit[row] = False
                rewards[row, :] = 0
            legal[row], seats[row] = table.public.legal, table.public.mover
            look(spec, table, seats[row], sight)
            if least[row]:
                forget(spec, sight)
            describe(spec, sight, out[row])
            write_mask(spec, sight, masks[row])
            write_history(table, logs[row], seats[row], histories[row], least[row])

    for function in (write, step):  # Numba names a cache file after this.
        function.__qualname__ = f"{describe.__module__}.{describe.__name__}.{function.__name__}"
    return Kernels(kernel(write), kernel(step))


@compiled
def write_mask(spec: Spec, sight: Sight, mask: Masks) -> None:
    legal, last = sight.legal, spec.actions - 8  # All rules have more than eight.
    for start in range(0, last, 8):
        spread(mask, start, legal >> start)
    spread(mask, last, legal >> last)
